#!/usr/bin/env bats
# rg-plot track, through the real gnuplot.

load helpers
load pictures

@test "a table with no predictions is drawn in every format, under its whole headers" {
    sed '1s/GR/GR[API]/' wells.csv >file
    for format in text png pdf svg; do
        rg-plot track -x DEPTH --track FACIES --track GR --track RT:log --format $format file >picture
    done
    gives "grep -cF '>GR[API]<' picture" 4
    gives "grep -c '>B-2<' picture" 1
    ends 1 'rg-plot track -x DEPTH file' --track
}

@test "a scale is round, or logarithmic, or as given" {
    table file d,a 1,3 2,47 3,-1
    while read -r track ends; do
        gives "rg-plot track -x d --track $track --format gnuplot file | ranges x" "$ends"
    done <<'TRACKS'
a -5 50
a:log 1 100
a:0.45:-0.15 0.45 -0.15
a:log:0.2:2000 0.2 2000
TRACKS
    says 'leaves out 1 value of a'
    ends 2 'rg-plot track -x d --track a:log:0:9 file' 'above 0'
    ends 2 'rg-plot track -x d --track a:1:1 file' differ
}

@test "a spike runs off the scale, and a note says how to see it" {
    awk 'BEGIN { print "d,a"; for (i = 0; i < 500; i++) print i "," (i == 77 ? 900 : i % 11) }' >file
    gives 'rg-plot track -x d --track a --format gnuplot file | ranges x' '0 10'
    says "'a:0:900'"
}

@test "core plugs are markers, beside their log" {
    table file d,log,core 1,5,6 2,6, 3,7,8 4,8,7 5,9,
    gives 'rg-plot track -x d --track log,core --format gnuplot file | drawn points' '1 6 3 8 4 7'
    gives 'rg-plot track -x d --track log,core --format gnuplot file | drawn lines' '1 5 2 6 3 7 4 8 5 9'
}

@test "a lone value in a curve is a marker" {
    table file d,a 1,1 2,2 3,1 4,2 5,1 6,2 7, 8,9 9,
    gives 'rg-plot track -x d --track a --format gnuplot file | drawn points' '8 9'
}

@test "an interval is a band, within the target's own scale" {
    table file 'd,y,pred(y),low(y),high(y)' 1,5,5,-4,6 2,6,7,6,800
    gives 'rg-plot track -x d --format gnuplot file | drawn filledcurves' '1 -4 2 6 2 800 1 6'
    gives 'rg-plot track -x d --track y:log:1:100 --format gnuplot file | drawn filledcurves' '1 1 2 6 2 100 1 6'
}

@test "filled stretches are told from measured ones, and meet them" {
    table file 'd,y,pred(y),filled(y)' 1,5,4,5 2,,4,6 3,,4,7 4,,4,8 5,9,4,9
    gives 'rg-plot track -x d --format gnuplot file | drawn 009e73' '1 5 2 6 3 7 4 8 5 9'
    gives 'rg-plot track -x d --format svg file | grep -c ">filled<"' 1
}

@test "a class has one colour in both strips, and beds meet halfway" {
    table file 'd,y,pred(y)' 10,a,c 20,a,b 30,b,b 40,c,a
    rg-plot track -x d --format gnuplot file | drawn boxxyerror >strips
    read -r _ first a _ second b _ _ c <strips
    assert_equal "$first $second" '25 35'
    gives 'tail -n 1 strips | cut -d" " -f2,3,5,6,9' "15 $c 35 $b $a"
    [[ $a != "$b" && $b != "$c" ]]
}

@test "a well that lacks the target still shows its prediction" {
    table file 'd,pred(y)' 1,4 2,5
    gives 'rg-plot track -x d --format gnuplot file | drawn lines' '1 4 2 5'
    table file 'd,pred(y)' 1,a 2,b
    gives 'rg-plot track -x d --format svg file | grep -cE ">(actual|predicted)<"' 1
}

@test "wells far apart each start at their own top" {
    table file WELL,d,a A,0,1 A,200,2 B,5000,1 B,5100,2
    gives "rg-plot track -x d --track a --format gnuplot file | ranges y" '201 -1' '5201 4999'
}

@test "a track with nothing in it, or a single row, is drawn all the same" {
    table file WELL,d,a,b,z A,1,5,,x B,1,,,
    gives 'rg-plot track -x d --track a --track b:log --track z --format svg file | grep -c ">b<"' 2
}

@test "labels that make no strip are refused" {
    ends 1 "rg-plot track -x DEPTH --track 'cat(GR)' wells.csv" 'GR has over 60'
    ends 2 'rg-plot track -x DEPTH --track GR,FACIES wells.csv' 'a track of its own'
}

@test "the names of wells, curves and beds stay text" {
    # shellcheck disable=SC2016
    printf '%s\n' 'WELL,d,@x%d' '`touch ran`,1,`touch ran`%s' '`touch ran`,2,b' >file
    rg-plot track -x d --track '@x%d' -o a.svg file
    [[ ! -e ran ]]
    grep -cF 'ran`%s<' a.svg
    grep -cF '>@x%d<' a.svg
}

@test "curves on one scale are in one unit, where they measure one thing" {
    table file 'd,core[%],log[v/v],RHOB[g/cc]' 1,20,0.25,2 2,30,0.5,3
    gives 'rg-plot track -x d --track core,log,RHOB --format gnuplot file | drawn lines' '1 20 2 30' '1 25 2 50' '1 2 2 3'
    gives 'rg-plot track -x d --track core,log --format svg file | grep -cF ">log[%]<"' 1
    table file 'd,y[cm],pred(y)[m],filled(y)[m]' 1,100,1,1 2,,2,2 3,,2,3 4,,2,4 5,500,5,5
    gives 'rg-plot track -x d --format gnuplot file | drawn 009e73' '1 100 2 200 3 300 4 400 5 500'
}

@test "logs, windows, ties and new LAS files know a column of wells by its other usual names" {
    table rows A,1,1,2 A,2,2,3 A,3,3, B,1,1,101 B,2,2,102 B,3,3,103
    table line x,y 0,0 9,9 20,20
    rg-design line | rg-linfit >m
    for name in 'Well Name' well_id WELLBORE UWI; do
        { echo "$name,d,x,y" && cat rows; } >file
        gives 'rg-plot track -x d --track x --format svg file | grep -c ">[AB]<"' 2
        ends 1 "rg-design -y y -x 'lag(x,1)' file" file:5 'another well' "$name"
        gives 'rg-predict --fill --tie m file | sed -n 4p' A,3,3,,3,4
        gives 'head -n 3 file | rg-las --create | grep -c "^ WELL *\. *A "' 1
    done
}

@test "density and neutron share a track, each on its own scale" {
    table file d,RHOB,NPHI,GR,z 1,2.2,0.3,50,a 2,2.6,0.1,70,b
    rg-plot track -x d --track RHOB:1.95:2.95,NPHI:0.45:-0.15 --track GR:0:150 --format gnuplot file >script
    gives 'ranges x <script' '1.95 2.95' '0.45 -0.15' '0 150'
    gives 'grep "^set lmargin" script | uniq -c | awk "{ print \$1 }"' 2 1
    ends 2 'rg-plot track -x d --track RHOB:2:3,z file' 'a track of its own'
    ends 2 'rg-plot track -x d --track RHOB:2:3,NPHI:0:1,GR file' 'two scales'
}

@test "the middle of a scale is left unnumbered where that would touch an end" {
    table file d,RT 1,1 2,10
    track='--track RT:log:0.1:10000'
    gives "rg-plot track -x d $track --format svg file | grep -c '>100<'" 1
    gives "rg-plot track -x d $track $track $track $track $track $track --format svg file | sed -n '/>100</p'"
}

@test "wells that no column tells apart are not drawn over each other in silence" {
    cut -d, -f2- wells.csv >nameless
    ends 0 'rg-plot track -x DEPTH --track GR:0:150 nameless' 'the depth starts again 3 times' --by
    { head -n 1 nameless && sed -n 2,200p nameless | sort -t, -k4; } >unsorted
    for file in wells.csv unsorted; do
        gives "rg-plot track -x DEPTH --track GR:0:150 $file 2>&1 >picture"
    done
}

@test "a strip is narrow whatever its column's name, which the key does not repeat" {
    table short d,Z 1,1 2,2
    table long 'd,Lithofacies described in core' 1,1 2,2
    rg-plot track -x d --track 'cat(Z)' -o short.svg short
    rg-plot track -x d --track 'cat({Lithofacies described in core})' -o long.svg long
    same "grep -o '^ *width=.[0-9]*' short.svg" "grep -o '^ *width=.[0-9]*' long.svg"
    gives 'grep -oE ">(Litho|descr|in ).*<" long.svg | cut -d"<" -f1' '>Lithofacies' '>described' '>in core'
}

@test "--where gives a log its depth range" {
    gives "rg-plot track -x d --track a --where 'd>=100 and d<=300' --format gnuplot <(echo d,a; seq 500 | sed 's/$/,1/') | ranges y" '301 99'
}
