#!/usr/bin/env bats
# Each export equals rg-predict, on SQLite, DuckDB, PostgreSQL and the rows of pandas.
# `make test-engines` installs those, and runs this.

load ../helpers

# PostgreSQL will not run as root.
as_server() {
    if ((EUID == 0)); then runuser -u nobody -- "$@"; else "$@"; fi
}

# The server has only a socket, in a folder of its own. Each of its processes has 2 GB at most.
setup_file() {
    PGHOST=$(mktemp -d)
    export PGHOST PGUSER=tester PGPORT=5432 PATH=${RG_ENGINES:?}/bin:$PATH
    ((EUID != 0)) || chown nobody "$PGHOST"
    cd "$PGHOST" || return
    as_server "$RG_ENGINES/bin/initdb" --no-sync --auth=trust --username=tester --encoding=UTF8 --locale=C data >/dev/null
    (ulimit -v 2000000 && as_server "$RG_ENGINES/bin/pg_ctl" start --silent --wait -D data -l log \
        -o "-k '$PGHOST' -c listen_addresses= -c fsync=off -c statement_timeout=30s" 3>&-)
}

teardown_file() {
    cd "$PGHOST" || return
    as_server "$RG_ENGINES/bin/pg_ctl" stop --silent -D data -m immediate
    rm -rf "$PGHOST"
}

# replays TABLE COLUMN [COLUMN=TYPE...]: the exports of `model`, with the options in $EXPORT, give
# that column of rg-predict's.
replays() {
    rg-predict -q --trust --unseen missing model "$1" | python3 -c '
import csv, sys
for row in csv.DictReader(sys.stdin):
    print(row[sys.argv[1]] or "none")' "$2" >wanted
    grep -qv none wanted
    for engine in sqlite duckdb postgresql pandas; do
        rg-summary -q --export "$([[ $engine == pandas ]] && echo python || echo sql)" ${EXPORT:+"$EXPORT"} model >exported
        timeout 60 python3 -B "$ROOT/tests/engines/run_engine.py" $engine exported "$1" "${@:3}" >"by_$engine"
        alike "by_$engine" wanted "${TOLERANCE:-1e-9}"
    done
}

# linear TABLE TERMS [COLUMN=TYPE...]
linear() {
    rg-design -q --trust -y y -x "$2" "$1" | rg-linfit -q >model
    replays "$1" 'pred(y)' "${@:3}"
}

# Gaps, marks, an unseen level, and values that are out of range or undefined.
make_tables() {
    many 300 | awk -F, -v OFS=, 'NR % 23 == 0 { $2 = "" } NR % 29 == 0 { $1 = "" } 1' >train
    { head -n 30 train && table /dev/stdout new,1,1010,0,0 G1,1,1010,0,0 g1,NA,1010,0,0 g2,-999.25,1020,0,0 \
        g3,-4,900,0,0 g4,0,1100,0,0 g5,40,,0,0 NA,3,1020,0,0 g1,7,-1,0,0; } | cat >new
}

@test "each kind of term, with missing values and unseen levels" {
    make_tables
    for terms in 'a,b,g' 'log(a),sqrt(a),1/a,a^0.5,exp(a/9),log2(b),log10(a+1),poly(a,3),hit/2' \
        'g*spline(a,3),winsor(b)' 'impute(a),impute(g)' 'lump(g,42),cat(floor(a/4))*cat(b>1025),bins(b,5)' \
        'min(a,5,b),max(a,3),abs(a-5),sin(a*pi()),cos(-a),if(a>5 and not b<1020 or hit=1,a,2)' \
        "coalesce(a,b/500),g!=g2,cat(if(a<=5,'low',g)),cat(hit)" 'a,abs(a),b,(a+b)'; do
        rg-design -q -y y -x "$terms" train | rg-linfit -q >model
        replays new 'pred(y)'
    done
    rg-design -q -y y --one-hot --let a=a/10 --na b=-1 -x 'g,spline(a,3),b' --offset a train | rg-linfit -q >model
    replays new 'pred(y)'
}

@test "probabilities, classes and counts" {
    make_tables
    rg-design -q -y hit -x a,g train | rg-logfit -q >model
    replays new 'prob(hit=1)'
    rg-design -q -y hit -x a,g --offset 'log(b)' train | rg-poisfit -q >model
    replays new 'pred(hit)'
    rg-design -q -y 'cat(floor(y/3))' -x 'spline(a,4),spline(winsor(b),4),g' train | rg-logfit -q --l2 0.01 >model
    (($(grep -c '^# class' model) >= 9))
    replays new 'pred(floor(y/3))'
    EXPORT=--class=-31 replays new 'prob(floor(y/3)=-31)'
}

@test "booleans, in any letter case" {
    table flags f,x,y true,1,1 false,2,4 TRUE,3,2 False,5,9 true,6,3 ,1,1 false,4,5
    for terms in f f=TRUE 'f!=false' 'f*x' 'x,f/2' 'if(f,x,0)' 'impute(f)' 'lump(f,2)'; do
        linear flags "$terms"
    done
}

@test "a real is not above itself, and a value that is a bin's limit stays in its bin" {
    table reals x,y 0.1,1 0.2,2 0.2,3 0.3,7 0.7,9 1.1,4
    for terms in 'x>0.2' 'x=0.2' 'cat(x)' 'cut(x,0.2,0.7)' 'floor(x*10)'; do
        linear reals "$terms" x=real
    done
    TOLERANCE=1e-6 linear reals 'log(x),x' x=real
    awk 'BEGIN { print "x,y"; for (i = 1; i <= 41; i++) printf "%.17g,%d\n", sqrt(i + 0.5), i * i % 11 }' >long
    linear long 'bins(x,10)'
}

@test "whole numbers neither overflow nor divide as integers" {
    table counts a,b,y 100000,300000,1 200000,100000,4 700000,900000,2 400000,200000,8 300000,800000,3
    linear counts '(a*b),a/b'
    linear counts 'a^2,(a>b)/2' a=bigint 'b=numeric(9,2)'
}

@test "codes and numbers that are stored as text" {
    table zips zip,size,y 02134,1,1 10001,2,3 02134,3-5,2 94110,0,7 10001,3-5,4 94110,1,9 00501,2.50,5 00501,0,1
    for terms in 'cat(zip)' 'cat(size)' zip=10001 'lump(size,2)'; do
        linear zips "$terms" zip=text
    done
    table marked x,y 1,1 NA,4 3,2 '?,6' 7,9
    linear marked 'impute(x)' x=text
}

@test "what is too small for a double is 0" {
    table far x,y 0,5 1,3 2,1 800,1
    linear far 'exp(-x)'
    table odds x,hit 0,0 0,1 1,1 1,1 1,0 0,0
    table new x 0.5 -30 -900 900
    rg-design odds | rg-logfit -q >model
    rg-summary --export sql model >exported
    for engine in sqlite duckdb postgresql; do
        python3 -B "$ROOT/tests/engines/run_engine.py" $engine exported new >got
        near "$(sed -n 2p got)" 4.3368086899e-19 1e-6 # 1 / (1 + 2 * 4^30)
        awk 'NR == 3 && $1 > 1e-300 || NR == 4 && $1 != 1 { exit 1 }' got
    done
}

@test "dates, months, times and timestamps" {
    table dated day,month,at,stamp,y '2024-02-29,2024-01,18:05,2024-02-29 23:59:59,1' \
        '1969-12-31,2024-02,06:30:10,1969-12-31 06:15:00,4' '1900-03-01,2023-12,00:10,2000-01-01 00:00:07.25,2' \
        '2000-12-31,2024-05,23:59,2023-07-04 12:00:00,7' ',2024-07,12:00,,3' '2023-01-01,2025-01,09:00,2021-03-01 01:00:00,9' \
        '2100-02-28,2022-11,,2024-12-31 17:30:00,5' '1999-07-04,2024-03,10:00,1999-11-30 08:00:00,6'
    for terms in day,month,stamp 'year(day),month(day),day(day)' 'weekday(day),yearday(day),month(month)' \
        'hour(at),hour(stamp),weekday(stamp)' 'impute(day),stamp>2000-01-01' 'cat(day)'; do
        linear dated "$terms"
    done
}

@test "the parts of a zoned time are as written, whatever the connection's zone" {
    for zone in Z +02:00 -09:30; do
        table zoned t,y "2024-03-01T00:30:00$zone,1" "2023-12-31T23:00:00$zone,4" "2024-02-29T12:00:00$zone,2" \
            "2025-01-01T01:00:00$zone,7" "2000-03-01T03:59:59$zone,3" "2024-07-31T22:15:00$zone,9" "2024-10-06T05:00:00$zone,5"
        TZ=America/New_York linear zoned 'hour(t),day(t),month(t),year(t)'
        TZ=Asia/Kolkata linear zoned 'weekday(t),yearday(t),t'
    done
}

@test "a wide model and one of many levels stay within each engine's limits" {
    awk 'BEGIN { s = 1; for (j = 1; j <= 450; j++) printf "x%d,", j; print "y"
        for (i = 0; i < 40; i++) { for (j = 0; j <= 450; j++) { s = s * 16807 % 2147483647
            printf "%s%s", j < 450 && s % 9 == 0 ? "" : s % 1000 / 100, j < 450 ? "," : "\n" } } }' >wide
    rg-design -q --trust -y y -x 'impute(.)' wide | rg-linfit -q --l2 1 >model
    replays wide 'pred(y)'
    awk 'BEGIN { print "g,y"; for (i = 0; i < 6000; i++) print "g" i % 3000 "," i % 17 + 1 }' >levels
    rg-design -q -y y -x g levels | rg-linfit -q >model
    head -n 50 levels >some
    replays some 'pred(y)'
}

@test "names and labels stay text" {
    table odd "\"z\"\"); --\",a]'b,y" "it's,1,1" "it's,2,3" '"q""=1",1,6' '"q""=1",3,8' $'"two\nlines",1,2' \
        $'"two\nlines",5,1' ':x\y,2,9' ':x\y,4,7' 'rg_1,1,4' 'é,1,5'
    rg-design -q --trust odd | rg-linfit -q >model
    replays odd 'pred(y)'
}

@test "real tables" {
    needs_data
    rg-design -q -y Survived -x 'impute(Age),Sex*cat(Pclass),lump(Embarked,100),log(Fare+1),SibSp>2' \
        data/classic/titanic_train.csv | rg-logfit -q >model
    replays data/classic/titanic_train.csv 'prob(Survived=1)'
    head -n 600 data/wells/panoma.csv >some
    rg-design -q -y Facies -x 'spline(GR,3),winsor(PHIND),Formation' data/wells/panoma.csv | rg-logfit -q --l2 0.01 >model
    replays some 'pred(Facies)'
}
