#!/usr/bin/env bats
# rg-logfit. Reference values are closed forms.

load helpers

log() {
    awk "BEGIN { printf \"%.17g\", log($1) }"
}

@test "two groups give their log-odds ratio and Woolf's error" {
    table file x,n,y 0,30,no 0,10,yes 1,5,no 1,20,yes
    rg-design --count n file | rg-logfit >model
    near "$(cell model x estimate)" "$(log 12)" 1e-14
    near "$(cell model x std_error)" 0.6191391873668903 1e-9
    near "$(cell <(rg-design --count n file | rg-logfit --positive no) x estimate)" "$(log 1/12)" 1e-14
    near "$(cell <(rg-design --count n file | rg-logfit --balanced) bias estimate)" "$(log '10 / 30 * 35 / 30')" 1e-14
}

@test "the positive label is the later by letter, whatever its case" {
    table file x,y 1,no 2,Yes 3,no 4,Yes 1,Yes
    assert_equal "$(key <(rg-design file | rg-logfit) positive)" Yes
}

@test "Firth's fit adds a half to each cell, and names a pure reference level" {
    table file z,n,y a,7,1 b,3,0 b,4,1 c,2,0 c,1,1
    ends 0 'rg-design --count n file | rg-logfit' 'separated by z=a,'
    rg-design --count n file | rg-logfit --firth >model
    near "$(cell model bias estimate)" "$(log 7.5/0.5)" 1e-9
    near "$(cell model z=c estimate)" "$(log '1.5 / 2.5 / 15')" 1e-9
}

@test "one rare pure level is found among many rows" {
    (many 150000 && echo rare,1,1001,1,1) >file
    ends 0 'rg-design --drop y file | rg-logfit >model' 'separated by g=rare,'
    assert_equal "$(key model method) $(key model converged)" 'shrunk-levels yes'
}

@test "separation along a diagonal is found, ties and all" {
    table file a,b,y 1,1,0 1,1,1 2,2,0 2,2,1 3,3,1 3,3,0 1,2,1 2,5,1 3,1,0 4,2,0
    ends 1 'rg-design file | rg-logfit --separation fail' 'separated by a, b,'
}

@test "one vast outlier is not separation" {
    table file x,y 1,0 2,1 3,0 4,1 5,1
    rg-design file | rg-logfit >without
    echo 1e12,1 >>file
    rg-design file | rg-logfit >with
    assert_equal "$(key with method)" maximum-likelihood
    alike with without 1e-8 1,2
}

@test "a rare level in a rare class does not throw the fit" {
    table file z,n,y a,1000000,0 a,10,1 b,1,0 b,9,1
    near "$(cell <(rg-design --count n file | rg-logfit) z=b estimate)" "$(log 900000)" 1e-12
}

@test "an offset of a billion changes no slope, error or interval" {
    rg-design -x 'floor(GR),RHOB' logs.csv | rg-logfit >near.model
    rg-design -x 'floor(GR)+1e9,RHOB' logs.csv | rg-logfit >far.model
    near "$(cell far.model @1 estimate)" "$(cell near.model @1 estimate)" 1e-9
    near "$(cell far.model @1 std_error)" "$(cell near.model @1 std_error)" 1e-7
    alike 'rg-predict --interval far.model logs.csv' 'rg-predict --interval near.model logs.csv' 1e-6
}

@test "a wide table's secant start ends where Newton's own does" {
    awk 'BEGIN { s = 1; for (j = 1; j <= 110; j++) printf "x%d,", j; print "y"
        for (i = 0; i < 2000; i++) { for (j = 1; j <= 110; j++) { s = s * 16807 % 2147483647; printf "%d,", s % 10 } print (s % 10 + s % 17 > 12) } }' >file
    rg-design file >design
    alike 'rg-logfit design' 'rg-logfit --l2 1e-300 design' 1e-9 1,2
}

@test "a count is so many rows, with categories, Firth, penalties and many classes" {
    awk -F, -v OFS=, 'NR == 1 { print $0, "n"; next } { print $0, NR % 4 }' wells.csv >counted
    awk -F, '{ for (i = 0; i < (NR == 1 ? 1 : $NF); i++) print }' counted >repeated
    for case in 'FACIES=sand --firth' 'FACIES=sand --errors hc3' 'FACIES=sand --balanced --l1 0.01' 'FACIES --errors hc1' 'FACIES --l2 0.01'; do
        read -ra case <<<"$case"
        rg-design -y "${case[0]}" -x 'GR,WELL' --count n counted | rg-logfit "${case[@]:1}" >a
        rg-design -y "${case[0]}" -x 'GR,WELL' repeated | rg-logfit "${case[@]:1}" >b
        alike a b 1e-7 1-3
    done
}

@test "many classes give each its log-odds against the first" {
    table file n,y 2,a 6,b 8,c
    rg-design --count n file | rg-logfit >model
    near "$(cell model @2 estimate)" "$(log 4)" 1e-14
    near "$(cell model @1 std_error)" 0.816496580927726 1e-9
    assert_equal "$(cell model @2 class)" c
}

@test "a penalised fit of many classes does not depend on their names" {
    sed 's/,sand,/,zand,/' wells.csv >renamed
    for file in wells.csv renamed; do
        rg-design -y FACIES -x GR,NPHI $file | rg-logfit --l2 0.1 | rg-predict - $file >scored
        cell scored @5 'prob(FACIES=silt)'
    done >both
    near "$(head -n 1 both)" "$(tail -n 1 both)" 1e-9
}

@test "the null deviance with an offset is that of the bias and the offset" {
    rg-design -x GR --offset RHOB logs.csv | rg-logfit >full
    rg-design --drop GR,NPHI,DT,RT --offset RHOB logs.csv | rg-logfit >null
    near "$(key full null_deviance)" "$(key null deviance)"
}

@test "descent converges by itself" {
    rg-design -x GR,RHOB logs.csv >design
    alike 'rg-logfit --solver gd design' 'rg-logfit design' 1e-7 1,2
}

@test "a fit that has not converged is no model" {
    ends 1 'rg-design logs.csv | rg-logfit --iters 2' 'not converged'
    assert_output '#rg-failed: rg-logfit'
}

@test "what does not combine is refused by name" {
    ends 2 'rg-design logs.csv | rg-logfit --firth --l2 1' '--l2 cannot be combined with --firth'
    ends 2 'rg-design -y FACIES -x GR wells.csv | rg-logfit --firth' 'more than two classes'
    ends 1 'rg-design heights.csv | rg-logfit --errors hc1' separated --errors
    ends 1 'rg-design logs.csv | rg-logfit --positive yes' 'the classes are 0 and 1'
    ends 1 'rg-design -y GR logs.csv | rg-logfit' rg-linfit
}

@test "a penalised fit of many classes is the same on a column with a vast mean" {
    for mean in 0 1700000000; do
        awk -v m=$mean 'BEGIN { print "t,bias,y"; for (i = 0; i < 12; i++) printf "%.0f,1,%d\n", m + i, i % 2 + (i >= 6) }' >design
        rg-logfit --l2 0.01 design | grep ^t, | sed -n '1p;3p' >"slopes-$mean"
        rg-logfit --l1 0.01 design | grep ^t, | sed -n '1p;3p' >>"slopes-$mean"
    done
    alike slopes-0 slopes-1700000000 1e-6
}

@test "separation is found where no single step shows it" {
    table design 'a,b,cat(g),bias,y' -1,-1,0,1,0 1,0,2,1,1 -2,0,0,1,0 2,0,3,1,1 1,-1,2,1,0 0,-1,1,1,0 0,1,2,1,1 1,0,2,1,0 0,-1,3,1,0 0,-1,0,1,0
    alike 'rg-logfit design | grep -v separated_by' 'rg-logfit --firth design'
}

@test "an offset hides no separation, and a large one only moves the bias" {
    rg-design -x height --offset 'height/7-64' heights.csv | rg-logfit >model
    assert_equal "$(key model method)" firth
    near "$(cell model height estimate)" "$(awk 'BEGIN { printf "%.12f", 0.209436183484 - 1 / 7 }')" 1e-7
}

@test "Firth's intervals are profiled up to 20,000 observations, and are Wald's past that" {
    table file x,n,y 0,19990,0 0,5,1 1,5,1
    pinned 'rg-design --count n file | rg-logfit --firth' <<<'# intervals: profile'
    echo 1,1,1 >>file
    rg-design --count n file | rg-logfit --firth >model
    assert_equal "$(key model intervals)" wald
    near "$(cell model x ci_high)" "$(awk -F, '$1 == "x" { printf "%.12f", $2 + 1.959963984540 * $3 }' model)"
}

@test "they are profiled up to 50 coefficients" {
    for levels in 50:profile 51:wald; do
        awk -v levels="${levels%:*}" 'BEGIN { print "g,y"; for (i = 0; i < 3 * levels; i++) print "g" int(i / 3) "," i % 2 }' >file
        pinned 'rg-design file | rg-logfit --firth' <<<"# intervals: ${levels#*:}"
    done
}

@test "they are Wald's with sampling weights, and on shards" {
    pinned 'rg-design -y male -x height --weight height heights.csv | rg-logfit' <<<$'# intervals: wald\n# errors: expected'
    # shellcheck disable=SC2016
    rg-logfit --map 'rg-design heights.csv | rg-logfit --partial --at "$RG_MODEL"' >model
    pinned model 1e-7 <<<$'# intervals: wald\nterm,estimate,ci_high\nheight,0.2094361835,0.4316591924'
}

@test "odds ratios take the profile's limits, and no other level can be had" {
    rg-design heights.csv | rg-logfit >model
    near "$(cell <(rg-summary --ratios model) height ci_high)" "$(awk 'BEGIN { printf "%.12f", exp(0.661632543) }')" 1e-7
    run --separate-stderr rg-summary --level 0.9 model
    assert_failure
    says profile
}
