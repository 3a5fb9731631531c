#!/usr/bin/env bats
# Functions of a row's neighbours.
load helpers

@test "windows are shorter at a group's ends, and pass over gaps" {
    table t g,x,y a,1,0 a,2,0 a,,0 a,6,0 b,10,0 b,20,0
    gives "rg-design --group g -x 'lag(x,1),lag(x,-1),smooth(x,3),trail(x,3)' t | tail -n +2 | cut -d, -f 2-5" \
        ,2,1.5,1 1,,1.5,1.5 2,6,, ,,6,4 ,20,15,10 10,,15,15
}

@test "rescale maps each group's 5th and 95th percentiles to 0 and 1" {
    (echo g,x,y; seq 0 100 | sed 's/.*/a,&,0/'; seq 0 2 200 | sed 's/.*/b,&,0/') >t
    gives "rg-design --group g -x 'rescale(x)' t | sed -n '7p; 52p; 97p; 108p; 198p'" a,0,1,0 a,0.5,1,0 a,1,1,0 b,0,1,0 b,1,1,0
}

@test "windows see the rows that a filter leaves out, and a filter may use them" {
    table t x,y 1,0 2,0 3,0 4,0
    gives "rg-design -x 'lag(x,1)' --where 'x!=2' t | tail -n +2" ,1,0 2,1,0 3,1,0
    gives "rg-design -x x --where 'lag(x,-1)>2' t | tail -n +2" 2,1,0 3,1,0
}

@test "a window does not run across wells unless it is told to" {
    ends 1 "rg-design -y DTS -x 'smooth(GR,5)' wells.csv" 'wells.csv:' 'another well starts here' '--group WELL'
    ends 0 "rg-design -y DTS -x 'smooth(GR,5)' --trust=window wells.csv"
}

@test "rg-predict stops at the model's group, or at the one that it is given" {
    rg-design -y DTS -x 'DT,smooth(GR,5)' --group WELL wells.csv | rg-linfit >model
    rg-predict model wells.csv | tail -n +2 >wanted
    sed '1s/WELL/NAME/' wells.csv >renamed
    same wanted 'rg-predict --group NAME model renamed | tail -n +2'
    ends 0 'rg-predict model renamed' 'lacks WELL' '--group'
}

# The same windows in awk, which holds the whole table.
plain_windows() {
    awk -F, 'NR > 1 { n++; g[n] = $1; x[n] = $2 }
        function mean(i, from, to,   j, sum, count) {
            if (x[i] == "") return ""
            for (j = from; j <= to; j++) if (g[j] == g[i] && x[j] != "") { sum += x[j]; count++ }
            return sprintf("%.17g", sum / count)
        }
        END {
            print "smooth,trail,lag"
            for (i = 1; i <= n; i++) print mean(i, i - 4, i + 4) "," mean(i, i - 2, i) "," (g[i + 3] == g[i] ? x[i + 3] : "")
        }' "$1"
}

# Groups of 1 to 40,000 rows, with gaps.
uneven_groups() {
    awk 'BEGIN {
        print "g,x,y"
        split("1 2 40000 3 7 25000 9 30000", sizes)
        for (g = 1; g <= 8; g++) for (i = 0; i < sizes[g]; i++) print "g" g "," (++n % 11 ? n * 37 % 1009 + 1 : "") ",0"
    }'
}

@test "windows across blocks are those of the whole table" {
    uneven_groups >t
    plain_windows t >wanted
    alike wanted "rg-design --group g -x 'smooth(x,9),trail(x,3),lag(x,-3)' t | cut -d, -f 2-4 | sed '1c smooth,trail,lag'" 1e-13
}

@test "windows of windows give the same bytes at any thread count, and from a pipe" {
    uneven_groups >t
    local terms='smooth(rescale(x),101),lag(smooth(x,9999),-10000),trail(log(lag(x,2)),50)'
    rg-design --threads 1 --group g -x "$terms" t >wanted
    same wanted "rg-design --threads 5 --group g -x '$terms' t"
    same wanted "dd bs=1021 status=none if=t | rg-design --threads 2 --group g -x '$terms'"
}

@test "a fault among waiting rows is reported at its line" {
    uneven_groups | sed '50000s/.*/g6,oops,0/' >t
    ends 1 "rg-design --threads 4 --group g -x 'rescale(x)' t >/dev/null" 't:50000:' oops
}

@test "on a live stream trail answers at once, and smooth when the next row has come" {
    table t x,y 1,2 2,3 4,6 8,12 16,24
    rg-design -x 'trail(x,2)' t | rg-linfit >trailing
    rg-design -x 'smooth(x,3)' t | rg-linfit >centred
    local line
    for model in trailing centred; do
        coproc PREDICTOR { rg-predict --threads 3 $model; }
        local in=${PREDICTOR[1]} out=${PREDICTOR[0]}
        printf 'x\n1\n2\n' >&"$in"
        read -r -t 20 line <&"$out"
        assert_equal "$line" 'x,pred(y)'
        [[ $model == trailing ]] || echo 4 >&"$in"
        read -r -t 20 line <&"$out"
        read -r -t 20 line <&"$out"
        assert_equal "${line%%,*}" 2
        exec {in}>&-
        wait
    done
}

@test "a window finds the wells of later files after another term has learnt" {
    table one x,WELL,y 1,a,1 2,a,2
    table two x,y,WELL 3,3,a 4,4,a
    table other x,y,WELL 5,3,b 5,4,b
    table nameless x,y 3,3 4,4
    ends 0 'rg-design -y y -x "impute(x),lag(x,1)" one two >design'
    ends 1 'rg-design -y y -x "impute(x),lag(x,1)" one other' other:2 'another well'
    ends 1 'rg-design -y y -x "impute(x),lag(x,1)" one nameless' 'nameless: no column is named WELL'
}

@test "a group that windows stop at is not called idle" {
    ends 0 'rg-design -y DTS -x GR --group WELL wells.csv | rg-linfit --partial' 'the group has no effect'
    rg-design -y DTS -x 'smooth(GR,3)^2' --group WELL wells.csv | rg-linfit --partial >m 2>notes
    gives 'sed -n /group/p notes'
}

# well NAME DEPTH-HEADER TOP STEP
well() {
    awk -v OFS=, "BEGIN { print \"WELL,$2,x,y\"; for (i = 0; i < 40; i++) print \"$1\", $3 + i * $4, sin(i), cos(i / 3) }" >"$1"
}

@test "a model's windows are held to the depth step and direction of training" {
    well down 'DEPTH[m]' 1000 0.1524
    well feet 'DEPT[ft]' 3000 0.5
    well bare MD 3000 0.5
    well up 'DEPTH[m]' 1000 -0.1524
    well fine 'DEPTH[m]' 1000 0.1
    well coarse 'DEPTH[m]' 1000 0.5
    cut -d, -f1,3,4 coarse >depthless
    for window in 'lag(x,1)' 'trail(x,3)' 'smooth(x,3)' 'rescale(x)'; do
        rg-design -y y -x "$window" down | rg-linfit >"${window%(*}"
    done
    assert_equal "$(key lag spacing)" '0.152 m'
    for pair in 'lag '{down,feet,bare,depthless} 'smooth up' 'rescale '{up,coarse}; do
        gives "rg-predict $pair 2>&1 >predicted | sed -n /window/p"
    done
    ends 1 'rg-predict lag up' up:3 'runs upwards here, but not in the model'
    ends 1 'rg-predict trail up' 'runs upwards'
    ends 1 'rg-predict smooth coarse' 'step is 0.5 m here, but 0.152 m in the model'
    ends 0 'rg-predict smooth fine' '0.1 m apart, against 0.152 m'
    gives 'rg-predict --trust=window lag up | wc -l' 41
    gives '(sed -u 1q; tac) <up | rg-predict lag | wc -l' 41
}

@test "the wells and shards of one fit are held to one depth step and direction" {
    well down DEPTH 1000 0.1
    well up DEPTH 1000 -0.1
    well coarse DEPTH 1000 1
    design="rg-design -y y --group WELL -x 'lag(x,1)'"
    ends 1 "{ cat down; sed 1d up; } | $design" stdin:43 'runs upwards here, but not in the first rows'
    ends 1 "$design down coarse" coarse:3 'step is 1 here, but 0.1'
    ends 1 "for f in down up; do $design \$f | rg-linfit --partial --shard \$f; done | rg-linfit --merge" 'runs upwards'
    gives "$design --trust=window down up coarse | wc -l" 121
    gives "for f in down up; do ${design/lag/smooth} \$f | rg-linfit --partial --shard \$f; done | rg-linfit --merge | grep '^# rows:'" '# rows: 80'
}

@test "lag and trail follow groups that take turns" {
    table t id,x,y a,1,0 b,100,0 a,3,0 b,300,0 a,5,0 ,7,0 b,500,0 ,9,0
    gives "rg-design --group id -x 'lag(x,1),trail(x,2)' t | tail -n +2 | cut -d, -f 2,3" \
        ,1 ,100 1,2 100,200 3,4 ,7 300,400 ,9
    many 60000 >mixed
    local design="rg-design --group g --keep b -y y -x 'lag(a,3),trail(a,40),trail(log(lag(a,1)),7)'"
    same "$design mixed | tail -n +2 | sort -s -t, -k1,1" "(sed -u 1q; sort -s -t, -k1,1) <mixed | $design | tail -n +2"
}

@test "a window that looks ahead refuses a group that comes back" {
    table t id,x,y a,1,0 a,2,0 b,100,0 a,6,0
    for window in 'smooth(x,3)' 'lag(x,-1)' 'rescale(x)'; do
        ends 1 "rg-design --group id -x '$window' t" t:5: '"a" comes back' "$window" sort
    done
    gives "rg-design --trust=window --group id -x 'smooth(x,3)' t | cut -d, -f 2 | tail -n +2" 1.5 1.5 100 6
}

# at DEPTH...: a log whose x is the number of its row.
at() {
    printf '%s\n' "$@" | awk 'BEGIN { print "DEPTH,x,y" } { print $0 "," NR ",0" }'
}

@test "windows stop where the depth jumps or turns, but not at a repeat or one lost row" {
    at 10 50 51 52 52 53 55 56 '' 58 61 62 63 64 1 2 >t
    gives "rg-design -x 'lag(x,1)' t | tail -n +2 | cut -d, -f 1 | paste -sd," ,,2,3,4,5,6,7,8,9,,11,12,13,,15
    says 'stop at 3 breaks'
    gives "rg-design -x 'smooth(x,3)' t | tail -n +2 | cut -d, -f 1 | paste -sd," 1,2.5,3,4,5,6,7,8,9,9.5,11.5,12,13,13.5,15.5,15.5
    gives "rg-design -x 'rescale(x)' t | sed -n 2p" "$(cut -d, -f 2- t | rg-design -x 'rescale(x)' | sed -n 2p)"
}

@test "depths are known however their numbers are written" {
    for last in '"2,000.5"' '2 000.5'; do
        gives "printf '%s\n' DEPTH,x,y {1..9}.5,1,0 '$last,2,0' | rg-design -x 'lag(x,1)' | tail -n 1" ,1,0
    done
    gives "printf '%s\n' DEPTH,x,y {1..9}' m,1,0' '90 m,2,0' | rg-design -x 'lag(x,1)' | tail -n 1" ,1,0
}

@test "depths with few decimals have no breaks" {
    awk 'BEGIN { print "DEPTH,x,y"; for (i = 0; i < 300; i++) printf "%.1f,%d,0\n", 900 + 0.1524 * i, i }' >t
    same "cut -d, -f 2- t | rg-design -x 'lag(x,1)' | tail -n +2" "rg-design -x 'lag(x,1)' t | tail -n +2"
    near "$(rg-design -x 'lag(x,1)' t | sed -n '1s/.*spacing \([0-9.]*\).*/\1/p')" 0.1524 0.01
}

@test "a log that was shuffled, thinned or split by row is refused" {
    awk 'BEGIN { print "DEPTH,x,y"; for (i = 0; i < 1000; i++) print 2000 + i / 2 "," sin(i) "," cos(i / 3) }' >t
    rg-design -x 'smooth(x,9)' t | rg-linfit >model
    for seed in 1 2 3 4 5; do
        ends 1 "rg-split --seed $seed --part test t | rg-predict model" --trust=window
        ends 1 "rg-split --seed $seed --part test t | rg-design -x 'smooth(x,9)'" 'split by well'
    done
    ends 1 "awk 'NR % 5 == 1' t | rg-predict model" 'step is 2.5 here, but 0.5'
    (sed -u 1q; sort -t, -k2,2) <t >shuffled
    ends 1 'rg-predict model shuffled' 'DEPTH jumps or turns back' 'of the 999 steps'
    same "cut -d, -f 2- shuffled | rg-predict model" "rg-predict --trust=window model shuffled | cut -d, -f 2-"
}

@test "wells that take turns each have their own step and breaks" {
    awk 'BEGIN { print "WELL,DEPTH,x,y"; for (i = 0; i < 9000; i++) for (w = 1; w <= 9; w++)
        if (w > 1 || i < 5) print "w" w "," 1000 * w + i / 2 + 40 * (i > w) "," i + w ",0" }' >t
    local design="rg-design --group WELL -x 'trail(x,5)'"
    same "$design --threads 3 t | (sed -u 1q; sort -s -t, -k1,1)" "(sed -u 1q; sort -s -t, -k1,1) <t | $design"
    ends 0 "$design t >/dev/null" 'stop at 9 breaks'
}

@test "on a live stream of depths, trail does not wait to learn the step" {
    at $(seq 20) | sed '2,$s/\(.*\),0$/\1,1/; 5s/1$/2/' | rg-design -x 'trail(x,2)' | rg-linfit >model
    coproc PREDICTOR { rg-predict --threads 3 model; }
    local in=${PREDICTOR[1]} out=${PREDICTOR[0]} line
    echo DEPTH,x >&"$in"
    read -r -t 20 line <&"$out"
    for depth in 1 2 3; do
        echo $depth,1 >&"$in"
        read -r -t 20 line <&"$out"
        assert_equal "${line%%,*}" $depth
    done
    exec {in}>&-
    wait
}

@test "dates that run from the newest are refused, and repeats and weekends are not" {
    (echo day,x,y; seq -f '2024-03-%02g,1,0' 28 -1 10) >t
    ends 1 "rg-design -x 'lag(x,1)' t" t:12: 'day has the newest date first'
    ends 1 "sed '1!p' t | rg-design -x 'trail(x,2)'" newest
    ends 0 "rg-design -x 'smooth(x,3)' t && rg-design --trust=window -x 'lag(x,1)' t"
    table panel day,id,x,y 2024-02-01,a,1,0 2024-02-01,b,1,0 2024-01-01,a,1,0 2024-01-01,b,1,0
    ends 1 "rg-design --group id -x 'lag(x,1)' panel" 'newest date first in a'
    ends 0 "rg-design -x 'lag(x,1)' panel"
    (echo day,x,y; printf '2024-03-%s,1,0\n' 07 07 08 11 12) >week
    gives "rg-design -x 'lag(x,1)' week | tail -n 2" 1,1,0 1,1,0
}

@test "in a tool without --group, windows stop at each well" {
    gives "rg-describe --where 'missing(lag(DEPTH,1))' wells.csv | awk -F, '\$1 == \"WELL\" { print \$4 - \$6, (\$4 > 1) }'" '0 1'
}

@test "partial fits that share a window's group are refused, however they are merged" {
    table a id,x,y a,1,0 a,3,1 a,9,1 a,2,0 7,8,0 7,4,1
    table b id,x,y b,1,1 b,3,0 b,2,0 b,7,1
    table c id,x,y c,1,1 c,5,0 7,2,0 7,4,1
    for terms in "-x 'trail(x,2)'" "--let 'T=trail(x,2)' -x T" '-x x'; do
        for file in a b c; do
            sh -c "rg-design -y y --group id $terms $file" | rg-linfit -q --partial >$file.sums
        done
        ends 0 'rg-linfit --merge a.sums b.sums && rg-linfit --trust=window --merge [abc].sums'
        [[ $terms == '-x x' ]] || ends 1 'rg-linfit --merge --partial a.sums b.sums | rg-linfit --merge - c.sums' \
            'c.sums:' 'the group "7" is in an earlier shard'
    done
    ends 0 'rg-linfit --merge [abc].sums'
}
