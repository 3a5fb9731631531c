#!/usr/bin/env bats
# rg-linfit. Reference values are from R 4.2 (lm, sandwich), or worked by hand where they are round.

load helpers

@test "the table and the statistics are R's" {
    table file x,y 1,1 2,3 3,2 4,5
    rg-design file | rg-linfit >model
    near "$(cell model x estimate)" 1.1 1e-15
    near "$(cell model x std_error)" 0.5196152422706632
    near "$(cell model x p_value)" 0.1684781593797
    near "$(cell model x ci_high)" 3.335723940575
    near "$(key model r2)" 0.6914285714285714
    near "$(key model aic)" 15.77933791320
}

@test "through the origin, r2 stays centred and a category has no reference" {
    table file z,y a,1 a,3 b,6 b,8
    rg-design file | rg-linfit --no-bias >model
    assert_equal "$(cell model z=a estimate) $(cell model z=b estimate) $(cell model bias estimate)" '2 7 absent'
    near "$(key model r2)" "$(awk 'BEGIN { printf "%.15f", 25 / 29 }')"
    near "$(key model r2_uncentred)" "$(awk 'BEGIN { printf "%.15f", 106 / 110 }')"
}

@test "the later of two aliases is named, on many rows and among levels" {
    many 50000 >file
    ends 0 "rg-design -y y --let 'k=0*a+0.1' -x 'a,k,b,(a/3+b),g=g3,g' file | rg-linfit >model" 'no estimate for k, a/3+b, g=g3:'
    assert_equal "$(key model df_residual)" 49991
}

@test "a wide table's fit is exact, and its alias is found" {
    awk 'BEGIN { s = 1; for (j = 1; j <= 80; j++) printf "x%d,", j; print "y"
        for (i = 0; i < 1500; i++) { y = i % 2 * 40; for (j = 1; j <= 80; j++) { s = s * 16807 % 2147483647; y += s % 10; printf "%d,", 1e6 + s % 10 } print y } }' >file
    columns=$(head -n 1 file | sed 's/,y$//')
    rg-design file | rg-linfit >wide
    # A category of one level changes nothing, but takes the exact sums.
    rg-design -x "$columns,cat(x1>0)" file | rg-linfit | grep -v '^(x1' >exact
    alike wide exact 1e-12 1-3
    ends 0 "rg-design -x '$columns,x1-x2' file | rg-linfit" 'no estimate for x1-x2:'
}

@test "a count of 3 is three rows, and a weight of 0 is none" {
    awk -F, -v OFS=, 'NR == 1 { print $0, "n"; next } { print $0, NR % 4 }' wells.csv >counted
    awk -F, '{ for (i = 0; i < (NR == 1 ? 1 : $NF); i++) print }' counted >repeated
    for options in '' '--errors hc1' '--errors hc3' '--errors cluster' '--l1 0.3 --l2 0.1'; do
        read -ra options <<<"$options"
        rg-design -y DTS -x 'GR,ZONE*DT' --group WELL --weight RHOB --count n counted | rg-linfit "${options[@]}" >a
        rg-design -y DTS -x 'GR,ZONE*DT' --group WELL --weight RHOB repeated | rg-linfit "${options[@]}" >b
        sed -i '/^# rows_/d; /^# missing/d; /as_count/d' a b
        alike a b 1e-9
    done
}

@test "cat() fits as --one-hot does, and row order does not matter" {
    terms=(-y DTS -x 'FACIES,WELL*poly(DT,2)')
    rg-design "${terms[@]}" wells.csv | rg-linfit --errors hc3 | grep -v ',0,,' >coded
    rg-design "${terms[@]}" --one-hot wells.csv | rg-linfit --errors hc3 >expanded
    alike coded expanded 1e-9 1-
    (head -n 1 wells.csv && tail -n +2 wells.csv | sort -t, -k5) | rg-design "${terms[@]}" | rg-linfit --errors hc3 | grep -v ',0,,' >sorted
    alike coded sorted 1e-9
}

@test "an offset is taken off the target" {
    rg-design -y DTS -x GR,RHOB --offset '1.7*DT' wells.csv | rg-linfit --l2 0.1 >offset
    rg-design -y 'DTS-1.7*DT' -x GR,RHOB wells.csv | rg-linfit --l2 0.1 >moved
    alike offset moved 1e-10 1-
}

@test "levels sort by value or letter, and equal labels are one" {
    table file z,y 10,1 9,2 9.0,4 1e1,3
    gives "rg-design -x 'cat(z)' file | rg-linfit | grep ^z | cut -d, -f1,2" z=9,0 z=10,-1
    printf 'z,y\n\303\251,1\ne\314\201,3\nB,1\na,1\nA,1\n' >file
    gives 'rg-design file | rg-linfit | grep -c ^z' 4
    says 'differ only in case'
    table file z,y 100091604920300001,1 100091604920300002,2
    gives "rg-design -x 'cat(z)' file | rg-linfit | grep -c ^z" 2
}

@test "the lasso on one column is the soft threshold, down to an exact zero" {
    table file x,y -2,1 2,7 -2,3 2,9
    near "$(cell <(rg-design file | rg-linfit --l1 1 --l2 1) x estimate)" 0.5 1e-14
    assert_equal "$(cell <(rg-design file | rg-linfit --l1 3.01) x estimate)" 0
    assert_equal "$(cell <(rg-design file | rg-linfit --l2 1) x p_value)" ''
}

@test "a tiny lasso on a category settles on the median level" {
    table file z,y a,1 b,5 c,100
    rg-design -x z file | rg-linfit --l1 1e-9 >model
    assert_equal "$(cell model z=b estimate)" 0
    near "$(cell model bias estimate)" 5 1e-8
}

@test "the reduced major axis is the same line both ways" {
    rg-design -y PHI -x PHI_LOG cores.csv | rg-linfit --rma >forth
    rg-design -y PHI_LOG -x PHI cores.csv | rg-linfit --rma >back
    near "$(awk -v a="$(cell forth PHI_LOG estimate)" -v b="$(cell back PHI estimate)" 'BEGIN { printf "%.17g", a * b }')" 1 1e-14
}

@test "descent converges by itself, and its trace has each step" {
    rg-design -x GR,RHOB,DT,ZONE wells.csv >design
    rg-linfit --solver gd design >descended
    alike descended 'rg-linfit design' 1e-8 1,2
    assert_equal "$(key descended converged)" yes
    table file x,y 1,2
    ends 0 'rg-design file | rg-linfit --solver gd --rate 0.125 --iters 2 --trace trace' 'not converged'
    gives 'cat trace' iteration,loss 0,4 1,1 2,0.25
}

@test "sizes that the sums cannot hold are refused" {
    table file x,y 1e200,1 2e200,2
    ends 1 'rg-design file | rg-linfit' 'column x' 1e+100
    table file x,y 1e-200,1 2e-200,2
    ends 1 'rg-design file | rg-linfit' 'column x' 1e-100
}

@test "options that do not combine are refused by name" {
    rg-design -x GR,DT wells.csv >design
    ends 2 'rg-linfit --l2 1 --errors hc1 design' '--l2 cannot be combined with --errors'
    ends 2 'rg-linfit --rma design' --rma 'one numeric predictor'
    ends 2 'rg-linfit --rate 1 design' '--solver gd'
    ends 2 'rg-linfit --errors cluster design' --group
    ends 2 'rg-linfit --errors hac design' hac:LAGS
}

@test "descent reaches the slope of a target with a vast mean, and a diverged one leaves its trace" {
    rg-design -y 'DTS+1.7e9' -x GR wells.csv >design
    near "$(cell <(rg-linfit --solver gd design) GR estimate)" "$(cell <(rg-linfit design) GR estimate)" 1e-6
    ends 1 'rg-linfit --solver gd --rate 10 --trace trace design' diverged
    (($(wc -l <trace) > 10))
}

@test "descent that raises the loss blames the rate, and slow descent does not" {
    ends 0 'rg-design heights.csv | rg-linfit --solver gd --rate 7.5e-5 --iters 100' 'lower --rate'
    ends 0 'rg-design heights.csv | rg-logfit --solver gd --rate 0.1' 'lower --rate'
    ends 0 'rg-design heights.csv | rg-linfit --solver gd --rate 1e-5' 'not converged'
    [[ ${stderr?} != *--rate* ]]
}
