#!/usr/bin/env bats
# rg-summary --export. SQL and Python are run, and held to rg-predict.

load helpers

# predicted TABLE COLUMN: that column of rg-predict's, with "none" where it is empty.
predicted() {
    rg-predict -q --trust --unseen missing model "$1" | python3 -c '
import csv, sys
for row in csv.DictReader(sys.stdin):
    print(row[sys.argv[1]] or "none")' "$2"
}

# runs_alike TABLE COLUMN [OPTION...]
runs_alike() {
    predicted "$1" "$2" >wanted
    grep -qv none wanted
    for language in sql python; do
        rg-summary --export "$language" "${@:3}" model >exported
        python3 "$ROOT/tests/run_export.py" "$language" exported "$1" >"by_$language"
        alike "by_$language" wanted 1e-9
    done
}

# Gaps, marks, an unseen level, and values that are out of range or undefined.
make_tables() {
    many 300 | awk -F, -v OFS=, 'NR % 23 == 0 { $2 = "" } NR % 29 == 0 { $1 = "" } 1' >train
    { head -n 30 train && table /dev/stdout new,1,1010,0,0 g1,NA,1010,0,0 g2,-999.25,1020,0,0 g3,-4,900,0,0 \
        g4,0,1100,0,0 g5,40,,0,0 NA,3,1020,0,0 g1,7,-1,0,0; } | cat >new
}

@test "each kind of term is exported, with its missing values" {
    make_tables
    for terms in 'a,b,g' 'log(a),sqrt(a),1/a,a^0.5,exp(a/9),log2(b),log10(a+1)' 'g*spline(a,3),winsor(b)' \
        'impute(a),impute(g)' 'lump(g,42),cat(floor(a/4))*cat(b>1025)' \
        'min(a,5,b),max(a,3),abs(a-5),sin(a*pi()),cos(-a),if(a>5 and not b<1020 or g=g1,a,2)' \
        "coalesce(a,b/500),g!=g2,cat(if(a<=5,'low',g))"; do
        rg-design -q -y y -x "$terms" train | rg-linfit -q >model
        runs_alike new 'pred(y)'
        grep -q none wanted || [[ $terms == impute* ]]
    done
}

@test "an export replays --let, --na, an offset, --one-hot and the test for aliases" {
    make_tables
    rg-design -q -y y --let a=a/10 --let 'c=a*b' --na b=-1 -x a,c,b --offset a train | rg-linfit -q >model
    runs_alike new 'pred(y)'
    rg-design -q -y y --one-hot -x 'g,spline(a,3)' train | rg-linfit -q >model
    runs_alike new 'pred(y)'
    rg-design -q -y y -x 'a,abs(a)' train | rg-linfit -q >model
    runs_alike new 'pred(y)'
    assert_equal "$(sed -n 33p wanted)" none
}

@test "a logistic model exports a probability, or the likeliest of many classes" {
    make_tables
    rg-design -q -y hit -x a,g train | rg-logfit -q >model
    runs_alike new 'prob(hit=1)'
    for penalty in 0 0.01; do
        rg-design -q -y g -x a,b train | rg-logfit -q --l2 "$penalty" >model
        runs_alike new 'pred(g)'
        runs_alike new 'prob(g=g3)' --class g3
    done
    ends 1 'rg-summary --export sql --class g9 model' 'no class "g9"'
}

@test "names and labels stay text" {
    table odd "\"z\"\"); --\",a]'b,y" "it's,1,1" "it's,2,3" '"q""=1",1,6' '"q""=1",3,8' $'"two\nlines",1,2' \
        $'"two\nlines",5,1' '=1+1,2,9' '=1+1,4,7' 'c:\n{0}%s,1,4' 'é,1,5'
    rg-design -q --trust odd | rg-linfit -q >model
    runs_alike odd 'pred(y)'
    run rg-summary --export excel model
    assert_output --partial '"q""=1"'
    assert_output --partial '"=1+1"'
    assert_output --partial "[@[a']''b]]"
}

@test "a spreadsheet's empty cell is no 0" {
    table line x,y 0,1 1,3 2,5
    gives 'rg-design line | rg-linfit -q | rg-summary --export excel' \
        '=(1 + 2*IF(AND(ISNUMBER([@[x]]),[@[x]]<>-999.25),[@[x]],NA()))'
}

@test "what cannot be exported is refused by name" {
    many 900 >train
    ends 1 "rg-design -y y -x 'smooth(a,3)' train | rg-linfit | rg-summary --export sql" 'smooth(a,3)' 'other rows'
    table dated day,y 2024-01-05,1 2024-02-05,3 2024-04-05,4
    ends 1 "rg-design -y y -x 'month(day+30)' dated | rg-linfit | rg-summary --export python" 'month(day+30)'
    ends 1 "rg-design -y y -x 'cat(floor(a*50))' train | rg-linfit | rg-summary --export excel" 8,192
}

@test "models of format 1 are exported" {
    head -n 9 wells.csv >rows
    cp "$ROOT/tests/format-1/linear.model" model
    runs_alike rows "pred($(key model target))"
}

@test "codes that differ only as text stay apart" {
    table codes c,y 038,1 38,2 V1,5 038,2 38,4 V1,6 250.1,3 250.10,9 V1,7 V2,1 V3,2 V2,4 V3,5 V4,2 V4,3 V5,1 V5,8
    for terms in 'cat(c)' 'c=038,c=38' 'lump(c,2)'; do
        rg-design -q --trust -y y -x "$terms" codes | rg-linfit -q >model
        runs_alike codes 'pred(y)'
    done
}

@test "dates are exported, as days and in parts" {
    table dated t,at,y 2024-02-29,18:05,1 2024-03-01T23:30:00+02:00,06:30:10,4 '1969-12-31 06:15,00:10,2' \
        1900-03-01,23:59,7 2000-12-31T12:00:07.25Z,12:00,3 2023-01-01T01:00-05:30,09:00,9 2100-02-28,,5 ,10:00,6 \
        1999-07-04,11:00,2 2024-12-31,01:00,8
    for terms in t 'spline(t,2)' 'impute(t)' 'year(t),month(t),day(t)' 'weekday(t)/2,1/yearday(t),hour(t)' \
        'cat(year(t)>2000),hour(at)' "t>2000-01-01,t=2024-02-29,t!='1999-07-04'"; do
        rg-design -q --trust -y y -x "$terms" dated | rg-linfit -q >model
        runs_alike dated 'pred(y)'
    done
    rg-design -q --trust -y y --let 'age=(t - 2000-01-01)/365' -x age dated | rg-linfit -q >model
    runs_alike dated 'pred(y)'
    ends 0 'rg-summary --export excel model' 'takes t as a date'
    assert_output --partial '-25569)'
}

@test "a column with a unit goes by its whole name" {
    table logs 'DT[us/ft],GR,DTS[us/ft]' 60,10,120 80,40,150 70,20,141 ,5,100 90,25,170
    rg-design -q --let 'V=1e6/DT' -y DTS -x DT,V logs | rg-linfit -q >model
    runs_alike logs 'pred(DTS)[us/ft]'
    ends 0 'rg-summary --export excel model' 'plain numbers in DT[us/ft]' 'prediction is in us/ft'
    assert_output --partial "[@[DT'[us/ft']]]"
    table metres 'DT[us/m]' 200
    rg-summary -q --export python model >exported
    ends 1 "python3 '$ROOT/tests/run_export.py' python exported metres" KeyError

    table loans rate,y 8.9%,1 12%,3 5.5%,2 ,4
    rg-design -q loans | rg-linfit -q >model
    rg-summary -q --export python model >exported
    predicted loans 'pred(y)' >wanted
    alike "python3 '$ROOT/tests/run_export.py' python exported loans" wanted
}

@test "true and false count as 1 and 0 in arithmetic" {
    table flags f,x,y true,1,1 false,2,4 TRUE,3,2 false,5,9 true,6,3 ,1,1
    rg-design -q -y y -x 'x,f/2' flags | rg-linfit -q >model
    runs_alike flags 'pred(y)'
}

@test "a column goes by the header that the training table had" {
    table plain 'price,z,DT [us/ft],y' 1200,1,60,1 30,4,70,3 500,2,90,2 70,8,65,7 900,5,80,4 40,3,85,9
    sed '2,$s/^/$/' plain >money
    sed '1aUSD,m,us/ft,-' plain >units_row
    for training in money units_row; do
        rg-design -q "$training" | rg-linfit -q >model
        runs_alike plain 'pred(y)'
    done
}

@test "Excel holds a cell that shows 8.9% as 0.089" {
    table loans 'rate,share[%],y' 8.9%,5,1 12%,7,3 5.5%,1,2 3%,9,4
    ends 0 'rg-design loans | rg-linfit | rg-summary --export excel'
    assert_output --partial ',[@[rate]]*100,NA())'
    assert_output --partial ",[@[share'[%']]],NA())"
}

@test "a model of dates in any spelling is exported, and takes ISO 8601" {
    table dated day,y 25/01/2024,1 05/02/2024,3 05/04/2024,4
    table iso day 2024-01-25 2024-06-05
    rg-design dated | rg-linfit >model
    runs_alike iso 'pred(y)'
}

@test "a cell that cannot be read, or an absent column, never passes for a gap" {
    table train x,day,g,y 1,2024-01-25,a,1 4,2024-03-01,b,3 ,,a,2 9,2024-07-09,c,8 3,2024-05-02,b,5 7,2024-02-02,a,4
    table dressed x,day,other '"$1,200",25/01/2024,a'
    for terms in 'impute(x)' 'coalesce(log(x),0)' 'missing(x/2)' 'impute(day)' 'coalesce(month(day),6)' \
        'lump(g,2)' g=a; do
        rg-design -q -y y -x "$terms" train | rg-linfit -q >model
        runs_alike train 'pred(y)'
        rg-summary -q --export sql model >exported
        gives "python3 '$ROOT/tests/run_export.py' sql exported dressed" none
    done
    table named fraud,y fraud,5 fair,1 fraud,7 fair,2
    rg-design -q -y y -x "fraud='fraud'" named | rg-linfit -q >model
    runs_alike named 'pred(y)'
}

@test "a model without a recipe is one plain formula" {
    table t x,g,y 0,a,1 1,a,3 0,b,0.5 1,b,2.5
    rg-design t | rg-linfit -q >model
    gives 'rg-summary --export sql model' '((1' '  + 2*NULLIF(POWER("x", 1), -999.25)' \
        "  + CASE TRIM(CAST(\"g\" AS TEXT)) WHEN 'a' THEN 0 WHEN 'b' THEN (-0.5e0) END))"
    run rg-summary --export python model
    assert_line --regexp '^_TABLE_[0-9] = \{"a": 0, "b": -0.5\}$'
    refute_output --partial datetime
}

@test "a new spelling of a level that was kept is not lumped" {
    table t g,y Web,1 Web,2 Shop,5 Shop,6 Fax,20 Post,21
    table new g WEB Shop. Shop Phone
    rg-design -x 'lump(g,2)' t | rg-linfit -q >model
    runs_alike new 'pred(y)'
    gives 'cat by_sql' none none 5.5 20.5
}

@test "bins, months and a Poisson model's mean are exported" {
    table t month,x,y 2024-01,1,0 2024-02,2,3 2024-03,3,1 2024-05,4,7 2024-06,5,4 2024-09,6,9
    rg-design -y y -x 'month,bins(x,2)' t | rg-poisfit -q >model
    runs_alike t 'pred(y)'
}

@test "what would pass a database's limits is refused" {
    awk 'BEGIN { for (i = 0; i < 5; i++) for (j = 0; j <= 900; j++)
        printf "%s%s", i ? (i * j * j) % 7 : "x" j, j < 900 ? "," : "\n" }' >wide
    rg-design -q --trust -y x900 -x 'impute(.)' wide | rg-linfit -q --l2 1 >model
    ends 1 'rg-summary --export sql model' 1,600 'Export to python'
    table t rg_1,y 1,1 2,3 4,2
    ends 1 "rg-design -y y -x 'rg_1>1' t | rg-linfit | rg-summary --export sql" 'the column rg_1'
}
