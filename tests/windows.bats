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
    ends 0 'rg-design -y DTS -x GR --group WELL wells.csv | rg-linfit' 'the group has no effect'
    rg-design -y DTS -x 'smooth(GR,3)^2' --group WELL wells.csv | rg-linfit >m 2>notes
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
    ends 1 'rg-predict lag up' up:12 'runs upwards here, but not in the model'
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
    ends 1 "{ cat down; sed 1d up; } | $design" stdin:52 'runs upwards here, but not in the first rows'
    ends 1 "$design down coarse" coarse:12 'step is 1 here, but 0.1'
    ends 1 "for f in down up; do $design \$f | rg-linfit --partial --shard \$f; done | rg-linfit --merge" 'runs upwards'
    gives "$design --trust=window down up coarse | wc -l" 121
    gives "for f in down up; do ${design/lag/smooth} \$f | rg-linfit --partial --shard \$f; done | rg-linfit --merge | grep '^# rows:'" '# rows: 80'
}
