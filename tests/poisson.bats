#!/usr/bin/env bats
# rg-poisfit. crosscheck/figures.R prints the pinned values. Never paste in our own.

load helpers
load panel

RATES="rg-design -q -y claims -x x,v --offset 'log(span)'"

@test "a fit with an exposure is glm's" {
    panel >t
    pinned "$RATES t | rg-poisfit --errors classical" <<'R'
# rows: 120
# df_residual: 117
# deviance: 539.2110531
# null_deviance: 673.8517617
# log_likelihood: -410.1477293
# aic: 826.2954587
# bic: 834.6579339
term,estimate,std_error,statistic,p_value,ci_low,ci_high
bias,0.612013477,0.1663079871,3.680000509,0.0002332334883,0.286055812,0.937971142
x,0.5338326613,0.07355013659,7.258078448,3.926278363e-13,0.3896770425,0.6779882801
v,-1.0659961,0.1201695523,-8.870767006,7.264380254e-19,-1.301524094,-0.8304681051
R
}

@test "two groups give their rate ratio and its textbook error" {
    table t exposed,years,cases 0,200,16 1,50,9
    rg-design -y cases -x exposed --offset 'log(years)' t | rg-poisfit | rg-summary --ratios >ratios
    near "$(cell ratios exposed ratio)" 2.25
    near "$(cell ratios exposed ci_high)" "$(awk 'BEGIN { printf "%.12f", 2.25 * exp(1.959963984540 * 5 / 12) }')"
}

@test "the errors are hc1 by default" {
    panel >t
    pinned "$RATES t | rg-poisfit" <<'R'
# errors: hc1
term,std_error
bias,0.3618623507
x,0.2866504088
v,0.3140556036
R
}

@test "hc3 errors are sandwich's" {
    panel >t
    pinned "$RATES t | rg-poisfit --errors hc3" <<'R'
term,std_error
bias,0.3778715406
x,0.3037847372
v,0.3292010556
R
}

@test "hac errors are sandwich's" {
    panel >t
    pinned "$RATES t | rg-poisfit --errors hac:3" <<'R'
term,std_error
bias,0.3638367534
x,0.2843008531
v,0.325801199
R
}

@test "errors clustered one way and two are sandwich's" {
    panel >t
    pinned "$RATES --cluster firm t | rg-poisfit" <<'R'
term,std_error
bias,0.3668636969
x,0.2922479313
v,0.3182399846
R
    pinned "$RATES --cluster firm,year t | rg-poisfit" <<'R'
term,std_error
bias,0.3762305035
x,0.2888491999
v,0.2190283356
R
}

@test "a weight is a sampling weight, whatever its scale" {
    panel >t
    for weight in w 1000*w; do
        pinned "$RATES --weight '$weight' t | rg-poisfit" <<'R'
term,estimate,std_error
bias,0.6882084448,0.3565397229
x,0.4192806216,0.2497171717
v,-0.9428409603,0.2908623845
R
    done
}

@test "sampling weights have no classical errors" {
    panel >t
    run --separate-stderr bash -o pipefail -c "$RATES --weight w t | rg-poisfit --errors classical"
    assert_failure
    says 'sampling weights' --offset
}

@test "a count is so many rows" {
    panel >t
    awk -F, '{ for (i = 0; i < (NR == 1 ? 1 : $8); i++) print }' t >repeated
    for options in '' '--errors classical' '--errors hc3' --firth '--l1 0.2'; do
        alike "$RATES --count n t | rg-poisfit $options" "$RATES repeated | rg-poisfit $options" 1e-7 1-
    done
}

@test "ridge, the lasso and the elastic net are glmnet's" {
    panel | rg-design -y claims -x x,v,w --offset 'log(span)' >design
    pinned 'rg-poisfit --l2 0.5 design' <<'R'
term,estimate
bias,0.6594096428
x,0.4619625445
v,-0.9264452304
w,-0.06763909499
R
    pinned 'rg-poisfit --l1 0.6 design' <<'R'
term,estimate
bias,0.6668583482
x,0.274599501
v,-0.6445866577
w,0
R
    pinned 'rg-poisfit --l1 0.2 --l2 0.5 design' <<'R'
term,estimate
bias,0.628190006
x,0.3885809688
v,-0.8063066708
w,0
R
}

@test "a penalty is chosen by half of cv.glmnet's deviance" {
    panel | rg-design -y claims -x x,v,w --group year | rg-poisfit --l1 cv --path path >model
    pinned path 1e-4 <<'R'
penalty,loss
0.5,2.853303632
0.1,2.804015348
R
    assert_equal "$(key model l1)" "$(sed 1d path | sort -t, -gk2 | sed -n '1s/,.*//p')"
}

@test "descent reaches Newton's answer" {
    panel >t
    alike "$RATES t | rg-poisfit --solver gd" "$RATES t | rg-poisfit" 1e-6 1,2
}

@test "a prediction is the expected count, and its interval bounds that mean" {
    panel >t
    pinned "$RATES t | rg-poisfit --errors classical | rg-predict --interval - t" <<'R'
row,pred(claims),low(claims),high(claims)
@1,2.822427223,2.306336614,3.454003801
@50,4.585856319,4.15581956,5.060392511
R
}

@test "influence is R's" {
    panel >t
    pinned "$RATES t | rg-poisfit --errors classical | rg-predict --influence - t" <<'R'
row,residual(claims),leverage(claims),studentized(claims),cooks(claims)
@1,-0.8224272231,0.0299610974,-0.5238855773,0.002543491912
@50,13.41414368,0.01157463812,4.780942556,0.1549543848
R
}

@test "rate ratios are the exponentials of the estimates and their limits" {
    panel >t
    pinned "$RATES t | rg-poisfit --errors classical | rg-summary --ratios" <<'R'
term,ratio,ci_low
x,1.705456235,1.476503869
v,0.3443846424,0.2721167453
R
}

@test "nested models are tested by their deviances, and terms by car's Wald test" {
    panel >t
    rg-design -y claims -x x,v --offset 'log(span)' t | rg-poisfit --errors classical >small
    rg-design -y claims -x x,v,kind --offset 'log(span)' t >design
    rg-poisfit --errors classical design >large
    pinned 'rg-summary --anova small large' <<'R'
row,df,statistic,p_value
@2,2,4.027541012,0.1334844208
R
    pinned 'rg-poisfit design | rg-summary --anova' <<'R'
row,df,statistic,p_value
@1,1,3.527009939,0.06037657834
@2,1,11.40705284,0.0007316580761
@3,2,0.4254139684,0.8083929744
R
}

@test "shards give the whole fit, with robust errors and levels of zeros" {
    (panel && pure_rows) >t
    for terms in x,v 'x,cat(firm)'; do
        design="rg-design -q -y claims -x '$terms' --offset 'log(span)'"
        # shellcheck disable=SC2016
        rg-poisfit --map "for w in 'x<1' 'x>=1'; do $design"' --where $w t | rg-poisfit --partial --at "$RG_MODEL"; done' >merged
        alike merged "$design t | rg-poisfit" 1e-6 1-3
    done
}

@test "beside levels of zeros the slope is fixest's, and the predictions add up to the total" {
    (panel && pure_rows) >t
    for category in 'cat(firm)' 'absorb(firm)'; do
        ends 0 "rg-design -y claims -x 'x,v,$category' t | rg-poisfit >model" firm=f00 shrunk
        pinned model 1e-6 <<<$'# method: shrunk-levels\nterm,estimate,std_error\nx,0.2664522485,0.2754678912'
        near "$(rg-predict model t | awk -F, 'NR > 1 { mean += $NF; count += $12 } END { print mean / count }')" 1 1e-5
    done
}

@test "one cell of 0 leaves large counts near what was observed" {
    table t a,b,y p,u,500 p,v,20 p,w,300 q,u,30 q,v,400 q,w,0
    rg-design -x 'a*b' t | rg-poisfit | rg-predict - t >predicted
    near "$(cell predicted @1 'pred(y)')" 500 0.01
    near "$(cell predicted @2 'pred(y)')" 20 0.1
    near "$(cell predicted @6 'pred(y)')" 0 2
}

@test "a level without a claim stays near the overall rate only if its exposure is short" {
    table t g,years,y a,1000,500 b,1000,20 long,1000,0 short,0.1,0
    rg-design -y y -x g --offset 'log(years)' t | rg-poisfit | rg-predict - t >predicted
    near "$(cell predicted long 'pred(y)')" 0 1
    near "$(cell predicted short 'pred(y)')" 0.01733 0.6
}

flagged() {
    panel | awk -F, '{ print $0 "," (NR == 1 ? "flag" : !$12 && $2 == "y6") }' | rg-design -y claims -x x,flag >design
}

@test "a flag that separates zeros is named, and refused with robust errors" {
    flagged
    ends 1 'rg-poisfit design' flag separated
    ends 1 'rg-poisfit --errors classical --separation fail design' flag 'no maximum'
}

@test "with classical errors that flag gets Firth's fit and its profile" {
    flagged
    pinned 'rg-poisfit --errors classical design' 1e-5 <<'R'
# method: firth
# intervals: profile
term,estimate,ci_low,ci_high,p_value
flag,-4.063636455,-8.897666988,-2.150842956,7.371574571e-13
R
}

@test "Firth's fit adds a half to each level's count" {
    table t g,y a,0 a,0 b,3 b,4
    rg-design t | rg-poisfit --firth | rg-predict - t >predicted
    near "$(cell predicted a 'pred(y)')" 0.25 1e-8
    near "$(cell predicted b 'pred(y)')" 3.75 1e-8
}

@test "a huge or tiny target moves only the bias" {
    panel >t
    for power in -30 -6 9 30; do
        rg-design -y "claims*1e$power" -x x,v --offset 'log(span)' t | rg-poisfit >model
        pinned model <<<$'term,estimate,std_error\nx,0.5338326613,0.2866504088'
        near "$(cell model bias estimate)" "$(awk -v p="$power" 'BEGIN { printf "%.12f", 0.612013477 + p * log(10) }')" 1e-8
    done
}

@test "counts that grow over twelve powers of ten are fitted from a cold start" {
    awk 'BEGIN { print "t,y"; for (i = 0; i <= 40; i++) printf "%d,%.0f\n", 1700000000 + i, 2 ^ i }' >t
    near "$(cell <(rg-design -y y -x t t | rg-poisfit --errors classical) t estimate)" 0.69314718056
}

@test "what has no meaning for counts is refused by name" {
    panel >t
    ends 1 'rg-design -y y -x x t | rg-poisfit' negative
    ends 1 "rg-design -y 'claims*0' -x x t | rg-poisfit" 'every row'
    ends 2 "$RATES t | rg-poisfit --balanced" --balanced
    ends 2 "$RATES t | rg-poisfit --positive 1" --positive
    ends 1 'rg-design -y hit -x x --trials n t | rg-poisfit' --trials
}

@test "a lasso that is flat to within rounding converges" {
    table t x,a,b,y \
        -1.018,a0,b0,0 10.436,a7,b1,1 19.624,a9,b1,0 0.055,a0,b0,0 18.507,a14,b0,0 11.241,a2,b0,78 \
        -0.683,a10,b0,0 -1.102,a0,b0,0 -0.763,a0,b0,0 4.841,a6,b0,0 0.547,a5,b1,41 0.032,a10,b0,0 \
        -0.156,a5,b1,1 19.011,a14,b0,0 5.439,a6,b0,2 4.687,a1,b1,0 4.315,a11,b1,0 4.555,a1,b1,0 \
        13.575,a8,b0,0 10.260,a2,b0,2 -0.431,a10,b0,0 20.256,a4,b0,3 4.822,a11,b1,0 -0.896,a5,b1,0 \
        11.267,a7,b1,127 11.565,a2,b0,195 14.977,a13,b1,0 14.823,a8,b0,0 7.477,a1,b1,18697 20.359,a4,b0,0
    rg-design -q t | rg-poisfit --l1 1e-3 >model
    near "$(rg-predict model t | awk -F, 'NR > 1 { total += $NF } END { printf "%.12g", total }')" 19147 1e-7 # the sum of the counts
}
