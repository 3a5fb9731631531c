#!/usr/bin/env bats
# Trials, sampling weights, clusters and rare levels. Pinned values are those of R and sandwich.
load helpers

@test "successes out of trials fit as glm's cbind does" {
    table t x,s,n 1,1,10 2,3,12 3,4,9 4,8,11 5,9,10
    pinned 'rg-design -y s --trials n t | rg-logfit' 1e-7 <<'END'
# df_residual: 3
# deviance: 0.068532422413
# null_deviance: 20.254736336885
# aic: 15.942110583967
term,estimate,std_error
x,1.0774534264,0.29112564751
bias,-3.3214385151,0.94708960880
END
}

@test "shares are never classes, and successes never pass their trials" {
    table t x,y 1,0.2 2,0.8 3,0.2 4,0.8
    ends 1 'rg-design t | rg-logfit' --trials
    table t x,s,n 1,1,10 2,13,12
    ends 1 'rg-design -y s --trials n t | rg-logfit' 'cannot be 13 successes in 12 trials'
}

@test "a logistic weight is a sampling weight, whatever its scale" {
    rg-design -y pay -x GR --weight RT logs.csv | rg-logfit >model
    pinned model 1e-7 <<<$'# errors: hc1\nterm,estimate,std_error\nGR,-0.18094964049,0.014103446178'
    rg-design -y pay -x GR --weight '1000*RT' logs.csv | rg-logfit >scaled
    alike model scaled 1e-8 1-
    near "$(key scaled deviance)" "$(key model deviance)" 1e-9
}

@test "clustered tests have one degree of freedom less than there are clusters" {
    pinned 'rg-design -y DTS -x GR,DT --group WELL wells.csv | rg-linfit --errors cluster' <<'END'
# clusters: 4
# f_statistic: 812.92771852
# f_p_value: 7.9042027054e-05
term,std_error,p_value,ci_low
GR,0.015224751807,0.00081355694864,0.16251614928
END
}

@test "with robust errors the F test is Wald's" {
    pinned 'rg-design -y DTS -x GR,DT wells.csv | rg-linfit --errors hc1' <<<'# f_statistic: 1541.9645235'
}

@test "an error that the clusters cannot determine is empty" {
    rg-design -y DTS -x WELL --group WELL wells.csv | rg-linfit --errors cluster >model
    assert_equal "$(cell model "WELL='B-2'" std_error)" ''
}

# A rare event, 4 levels of 500 rows, and 150 pure levels of 3 rows.
rare_levels() {
    awk 'BEGIN {
        print "z,y"
        for (level = 1; level <= 4; level++) for (i = 0; i < 500; i++) print "big" level "," (i < 10 * level)
        for (level = 1; level <= 150; level++) for (i = 0; i < 3; i++) print "rare" level ",0"
    }'
}

@test "pure rare levels leave the fit calibrated, and the others at their likelihood estimates" {
    rare_levels >t
    rg-design t | rg-logfit >model
    assert_equal "$(key model method)" shrunk-levels
    rg-predict model t >predicted
    near "$(awk -F, 'NR > 1 { sum += $3 } END { print sum }' predicted)" 100 0.02
    near "$(cell predicted big4 'prob(y=1)')" 0.08 0.03
    }

@test "one pure level of three rows lands near the base rate" {
    rare_levels | sed -n 1,2004p >t
    rg-design t | rg-logfit | rg-predict - t >predicted
    near "$(cell predicted rare1 'prob(y=1)')" 0.05 0.5
}

@test "--firth stays Firth's on pure levels" {
    rare_levels >t
    rg-design t | rg-logfit --firth | rg-predict - t >predicted
    near "$(cell predicted rare7 'prob(y=1)')" 0.125 1e-6
}

@test "a pure cell of a product of categories is shrunk too" {
    awk 'BEGIN { print "a,b,y"; for (i = 0; i < 900; i++) print "p," (i % 2 ? "u" : "v") "," (i % 9 < 2)
        for (i = 0; i < 450; i++) print "q,u," (i % 9 < 2); for (i = 0; i < 3; i++) print "q,v,0" }' >t
    rg-design -x 'a*b' t | rg-logfit | rg-predict - t >predicted
    near "$(awk -F, 'NR > 1 { sum += $4 } END { print sum }' predicted)" 300 0.02
}

@test "rg-cv shares a rare class out among its folds" {
    awk 'BEGIN { print "x,y"; for (i = 0; i < 200; i++) print i * 7 % 23 "," (i % 40 == 0) }' >t
    rg-design t | rg-cv logfit --folds 5 >held_out
    gives "awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[\$i] = i } \$at[\"y\"] == 1 { print \$at[\"fold\"] }' held_out | sort" 1 2 3 4 5
}

@test "a class that lies in one group has probability 0 when that is held out" {
    table t g,x,y a,1,p a,2,q a,3,p b,1,q b,2,p b,3,q c,1,r c,2,p c,3,q
    ends 0 'rg-design --group g t | rg-cv logfit --l2 0.1 >held_out' 'probability 0'
    assert_equal "$(cell held_out @7 'prob(y=r)')" 0
}

@test "counts reach the cross-validated score" {
    table t x,y,n 0,0,90 0,1,10 1,0,10 1,1,90
    near "$(rg-design -y y -x x --count n t | rg-cv logfit | rg-metrics -m accuracy)" 0.9
}

@test "--partial keeps --no-bias" {
    rg-design -y DTS -x DT wells.csv >d
    alike 'rg-linfit --partial --no-bias d | rg-linfit --merge' 'rg-linfit --no-bias d' 1e-12 1-
}

@test "a tiny p-value keeps its exponent, and an exact 0 is no reference level" {
    many 3000 | rg-design -y y -x a,b,g | rg-linfit >model
    [[ $(cell model a p_value) =~ ^[1-9].*e-[0-9]{4}$ ]]
    table t x,y -1,1 0,2 1,1
    run rg-summary <(rg-design t | rg-linfit)
    assert_success
    refute_output --partial reference
}
