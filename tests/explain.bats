#!/usr/bin/env bats
# rg-predict's --explain, --influence and intervals of the mean. The long figures are R 4.2's
# residuals, hatvalues, rstudent, cooks.distance and predict.

load helpers
load pictures

rows() {
    table file x,g,w,k,o,n,s,b,y 1,a,1,2,0.1,4,1,0,2.5 2,b,2,1,0.4,5,1,0,3 3,a,0.5,1,-0.2,3,2,1,6.5 \
        4,b,1,3,0,6,2,1,5 5,a,3,1,0.3,4,3,0,8 6,b,1,1,0.2,2,1,0,11 7,a,2,2,-0.5,5,4,1,9.5 12,b,1,1,0,7,6,1,14
}

# influence_is TARGET ROW RESIDUAL LEVERAGE STUDENTIZED COOKS: of ./model on ./file.
influence_is() {
    rg-predict --influence model file >out
    near "$(cell out "$2" "residual($1)")" "$3" 1e-7
    near "$(cell out "$2" "leverage($1)")" "$4" 1e-7
    near "$(cell out "$2" "studentized($1)")" "$5" 1e-7
    near "$(cell out "$2" "cooks($1)")" "$6" 1e-7
}

@test "influence on a linear fit is R's, whatever its errors" {
    rows
    for errors in '' hc1 hc3 hac:1 cluster; do
        [[ $errors == hac:1 ]] && group=-q || group=--group=k
        rg-design -y y -x x,g "$group" file | rg-linfit ${errors:+--errors "$errors"} >model
        influence_is y @8 -0.921052631579 0.723684210526 -1.17357358658 1.11802252307
    done
}

@test "influence with weights, counts, an offset, an alias and a spline" {
    rows
    rg-design -y y -x x,g --weight w file | rg-linfit >model
    influence_is y @8 -0.945058517555 0.68855656697 -1.1046582658 0.861335075836
    rg-design -y y -x x,g --count k file | rg-linfit >model
    influence_is y @1 -0.468680089485 0.257270693512 -0.418160783243 0.0222273337959
    rg-design -y y -x x,g --offset o file | rg-linfit >model
    influence_is y @8 -1 0.723684210526 -1.32779300901 1.33537025217
    rg-design -y y -x 'x,g,3*x' file | rg-linfit >model
    influence_is y @8 -0.921052631579 0.723684210526 -1.17357358658 1.11802252307
    rg-design -y y -x 'spline(x,2)' file | rg-linfit >model
    influence_is y @8 -0.0306530437842 0.972404248484 -0.123784977089 0.224113901712
}

@test "influence on a logistic fit, with trials, and with weights of any scale" {
    rows
    rg-design -y b -x x,g file | rg-logfit >model
    influence_is b @8 0.0683683284334 0.453366922874 0.450000078694 0.0371148302759
    rg-design -y s --trials n -x x,g file | rg-logfit >model
    influence_is s @8 -0.01875003379 0.727580909113 -0.28669484699 0.0739842798009
    for weight in w 'w*1000'; do
        rg-design -y b -x x,g --weight "$weight" file | rg-logfit >model
        influence_is b @8 0.0161273229847 0.211279398535 0.160235708167 0.00129093702815
    done
}

@test "a row that is alone in its level has only a leverage, and one left out has nothing" {
    table file g,y a,1 a,2 a,6 b,5 c,
    gives 'rg-design file | rg-linfit | rg-predict --influence - file | tail -2 | cut -d, -f1,5-' b,1,, c,,,
}

@test "influence is refused for other rows than the fit's" {
    rows
    rg-design -y y -x x,g file | rg-linfit >model
    ends 1 'head -5 file | rg-predict --influence model' '4 complete rows, not 8' --trust=training
    ends 1 'rg-predict --influence model file file' 'more than those 8'
    ends 1 'sed s/,14$/,15/ file | rg-predict --influence model' deviance
    ends 1 'cut -d, -f1,2 file | rg-predict --influence model' 'needs y'
    same 'head -5 file | rg-predict --influence --trust=training model' 'rg-predict --influence model file | sed -n 1,5p'
}

@test "what a model cannot answer is refused with the reason" {
    rows
    rg-design -y y -x x,g file | rg-linfit --l2 0.1 >model
    ends 1 'rg-predict --influence model file' ridge
    ends 1 'rg-predict --interval=mean model file' Penalised
    rg-design -y 'cat(k)' -x x file | rg-logfit --l2 0.1 >model
    ends 1 'rg-predict --influence model file' 'more than two classes'
    ends 1 'head -3 file | rg-design -y y -x x | rg-linfit | rg-predict --influence - file' exact
}

@test "intervals of the mean, and at other levels" {
    rows
    rg-design -y y -x x,g file | rg-linfit >model
    rg-predict --interval=mean --level 0.9 model file >out
    near "$(cell out @8 'low(y)')" 12.2668907046
    near "$(cell out @8 'high(y)')" 17.5752145585
    rg-predict --interval --level 0.5 model file >out
    near "$(cell out @8 'low(y)')" 13.4438382079
    ends 2 'rg-predict --level 0.9 model file' --interval
    ends 2 'rg-predict --interval --level 90 model file' '0.9 does for 90%'
    rg-design -y b -x x,g file | rg-logfit | rg-predict --interval --level 0.8 - file >out
    near "$(cell out @8 'low(b)')" 0.308515434406 1e-7
}

@test "an effect is a coefficient times its column, and a reference level's is 0" {
    rows
    rg-design -y y -x x,g file | rg-linfit | rg-predict --explain - file >out
    near "$(cell out @8 'effect(x)')" 13.342105263158
    near "$(cell out @8 'effect(cat(g))')" -0.598684210526
    near "$(cell out @8 'effect(bias)')" 2.177631578947
    assert_equal "$(cell out @1 'effect(cat(g))')" 0
}

# adds_up COLUMN: whether ./out has rows, and in each the effects, which end it, give that column.
adds_up() {
    sed -E '1s/"effect[^"]*"/effect/g' out | awk -F, -v total="$1" '
        NR == 1 { for (i = NF; i; i--) { if ($i ~ /^effect/) first = i; if ($i == total) at = i }; next }
        { gap = $at; for (i = first; i <= NF; i++) gap -= $i; if (gap * gap > 1e-18) wrong = 1 }
        END { exit wrong || !first || !at || NR < 100 }'
}

@test "effects add up, with any terms, an offset and a penalty" {
    for penalty in '' '--l1=0.01'; do
        rg-design -y DTS -x 'cat(ZONE)*spline(GR,3),winsor(RHOB),impute(NPHI),smooth(DT,5)' --offset DT --group WELL wells.csv |
            rg-linfit ${penalty:+"$penalty"} | rg-predict --explain - wells.csv >out
        adds_up 'pred(DTS)'
    done
    rg-design -y 'DTS>150' -x GR,ZONE wells.csv | rg-logfit --l2 0.01 | rg-predict --odds --explain - wells.csv >out
    adds_up 'logit(DTS>150)'
}

@test "absorbed levels have effects, but neither influence nor intervals" {
    (echo u,x,y && seq 18000 | awk '{ print "u" $1 % 6000 "," $1 % 7 "," $1 % 11 }') >file
    rg-design -y y -x 'cat(u),x' file | rg-linfit >model
    rg-predict --explain model file >out
    adds_up 'pred(y)'
    ends 1 'rg-predict --influence model file' 'cat(u) were absorbed'
    ends 1 'rg-predict --interval=mean model file' 'cat(u) were absorbed'
}

@test "the effects of many classes give each one's log-odds against the first" {
    table file g,y a,p a,q a,r b,p b,q b,q b,r b,r b,r
    rg-design file | rg-logfit | rg-predict --explain - file >out
    assert_regex "$(head -1 out)" ',"effect\(cat\(g\),y=r\)","effect\(bias,y=r\)"$'
    near "$(tail -1 out | cut -d, -f7)" 0.693147180559945 1e-8
    near "$(tail -1 out | cut -d, -f9)" 1.09861228866811 1e-8
}

@test "a model of format 1 is explained, and gives influence" {
    ln -s "$ROOT/tests/format-1" old
    rg-predict --explain old/linear.model wells.csv >out
    near "$(cell out @1 'effect(DT)')" 137.160064586838
    rg-predict --influence old/linear.model wells.csv >out
    near "$(awk -F, '{ rank += $(NF - 2) } END { print rank }' out)" 5 # the leverages' sum
}

@test "an earlier prediction's effects and influence are left out" {
    rows
    rg-design -y y -x x,g file | rg-linfit | rg-predict --explain --influence - file >first
    rg-design -y y -x w file | rg-linfit >model
    same 'rg-predict model first' 'rg-predict model file'
    same 'rg-predict --explain model first' 'rg-predict --explain model file'
}

@test "rg-plot draws what rg-predict writes" {
    rows
    rg-design -y y -x 'spline(x,2),g' file | rg-linfit | rg-predict --explain --influence - file >out
    gives "rg-plot qq --format gnuplot out | drawn rows | wc -w" 16
    gives "rg-plot influence --format gnuplot out | grep -c '^set label'" 5
    gives "rg-plot effect -x x --format gnuplot out | drawn with.points | wc -w" 16
    ends 1 "rg-design -y 'cat(k)' -x x file | rg-logfit --l2 1 | rg-predict --explain - file | rg-plot effect -x x" \
        'or for two classes'
}

@test "effects are drawn with their own model's prediction, not with a later one's" {
    rows
    rg-design -y y -x x,g file | rg-linfit | rg-predict --explain - file >first
    rg-design -y b -x w file | rg-logfit | rg-predict - first >both
    same 'rg-plot effect -x x --format gnuplot first | drawn lines' 'rg-plot effect -x x --format gnuplot both | drawn lines'
    gives 'rg-plot effect -x x --format gnuplot both | drawn with.points'
    says 'an earlier model'
}

@test "a column that --let defines stands beside its effect, and can be drawn along" {
    table t a,b,y 5,1,1 7,2,4 9,6,2 4,3,8 12,2,3 8,1,6
    rg-design -y y --let 'gap=a-b' --let 'b=b*2' --let "size=if(a>7,'large','small')" -x 'log(gap),b,size' t |
        rg-linfit >model
    rg-predict --explain model t >explained
    gives 'head -n 3 explained | cut -d, -f1-5' a,b,y,gap,size 5,1,1,4,small 7,2,4,5,small
    gives 'rg-predict --explain model explained | cmp - explained'
    gives 'rg-predict model t | head -n 1' 'a,b,y,gap,size,pred(y)'
    command -v gnuplot >/dev/null || skip 'gnuplot is not installed'
    rg-plot effect -x gap explained | grep -c gap
    rg-plot effect -x size explained | grep -c large
}
