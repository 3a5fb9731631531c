#!/usr/bin/env bats
# A penalty chosen by cross-validation, and the path that it was chosen on.

load helpers

# agrees FITTER PENALTY [OPTION...]: on the design d, the path's loss is that of rg-cv at its best
# point and at two others, and the model is the one that the best penalty gives.
agrees() {
    local fitter=$1 name=$2 metric=log_loss best penalty
    [[ $fitter == logfit ]] || metric=mse
    "rg-$fitter" "--$name" cv --path p "${@:3}" d >m
    best=$(key m "$name")
    assert_equal "$(tail -n +2 p | sort -s -t, -g -k2,2 | awk -F, 'NR == 1 { print $1 }')" "$best"
    for penalty in "$best" "$(cell p @4 penalty)" "$(cell p @22 penalty)"; do
        rg-cv "$fitter" "--$name" "$penalty" "${@:3}" d >blind
        near "$(cell p "$penalty" loss)" "$(rg-metrics -m $metric blind)" 1e-5
    done
}

# The table t, with a weight, a count, trials, a third class and a level of one row.
make_table() {
    many 600 | awk -F, -v OFS=, '
        NR == 1 { print $0, "w,n,s,kind,rare"; next }
        { print $0, 1 + NR % 5 / 2, 2 + NR % 3, $5 + NR % 2, $5 ? "p" : NR % 3 ? "q" : "r", NR == 9 ? "z" : "k" NR % 2 }' >t
}

@test "a linear path has the losses of rg-cv, for the lasso and for ridge" {
    rg-design -y DTS -x GR,RHOB,DT,NPHI,ZONE wells.csv >d
    agrees linfit l1
    agrees linfit l2 --folds 3 --seed 4
    agrees linfit l1 --l2 0.1 --contiguous
    agrees linfit l2 --l1 0.1 --no-bias
}

@test "a linear path has the losses of rg-cv with each role" {
    make_table
    for roles in '--weight w' '--count n' '--weight w --count n --offset a' '--group g'; do
        # shellcheck disable=SC2086
        rg-design -y y -x 'a,b,rare,cat(kind)*a' $roles t >d
        agrees linfit l1
    done
}

@test "a logistic path has the losses of rg-cv" {
    make_table
    rg-design -y hit -x g,a,b,rare t >d
    agrees logfit l1
    agrees logfit l2 --balanced
    agrees logfit l1 --l2 0.01 --no-bias
    agrees logfit l2 --l1 0.01 --positive 0
}

@test "a logistic path has the losses of rg-cv with each role" {
    make_table
    for roles in '--weight w' '--count n' '--offset w' '--group g'; do
        # shellcheck disable=SC2086
        rg-design -y hit -x a,b,rare $roles t >d
        agrees logfit l1
    done
    rg-design -y s --trials n -x g,a,b t >d
    agrees logfit l2
    agrees logfit l1 --balanced
}

@test "a path for many classes has the losses of rg-cv" {
    make_table
    rg-design -y kind -x g,a,b t >d
    agrees logfit l1
    agrees logfit l2 --balanced
}

@test "a column with a vast offset leaves the path as it is" {
    many 500 >t
    rg-design -y hit -x a,b t | rg-logfit --l1 cv --path p >m
    rg-design -y hit -x a+1e8,b t | rg-logfit --l1 cv --path q >m
    alike p q 1e-5 1,2,4
}

@test "the model is the one that its penalty gives, and has the path's count of coefficients" {
    rg-design -y DTS -x GR,RHOB,DT,NPHI wells.csv >d
    rg-linfit --l1 cv --path p d >m
    alike m "rg-linfit --l1 $(key m l1) d" 1e-10 1-
    assert_equal "$(cell p @1 nonzero)" 0
    assert_equal "$(cell p "$(key m l1)" nonzero)" "$(grep -v '^#' m | awk -F, 'NR > 1 && $2 != 0' | grep -vc ^bias)"
}

@test "a path's standard error is that of the folds' mean losses" {
    many 500 | rg-design -y y -x a,b >d
    rg-linfit --l2 cv --path p d >m
    wanted=$(rg-cv linfit --l2 1 d | rg-metrics --by fold -m mse |
        awk -F, 'NR > 1 { s += $2; q += $2 * $2 } END { printf "%.12g", sqrt((q - s * s / 5) / 20) }')
    near "$(cell p 1 std_error)" "$wanted" 1e-8
}

@test "inside rg-cv a fold chooses from its own training rows only" {
    many 200 >t
    for job in 'y linfit' 'hit logfit'; do
        read -r target fitter <<<"$job"
        rg-design -y "$target" -x g,a,b t >d
        rg-cv "$fitter" --l1 cv --folds 4 --contiguous d | head -51 | awk -F, '{ print $3 }' >got
        sed 2,51d d | "rg-$fitter" --l1 cv --folds 4 --contiguous >m
        rg-cv "$fitter" --l1 "$(key m l1)" --folds 4 --contiguous d | head -51 | awk -F, '{ print $3 }' >wanted
        alike got wanted
    done
}

@test "inside rg-cv a choice needs two groups besides the one left out" {
    many 200 | rg-design -y y -x a,b --group 'a>5' >d
    ends 1 'rg-cv linfit --l2 cv d' 'needs 2 groups' 'not cv'
}

@test "a path is the same at any thread count, and from the disk" {
    many 40000 | rg-design -y hit -x g,a,b >d
    same 'rg-logfit --l1 cv --threads 1 --path p d; cat p' \
        'rg-logfit --l1 cv --threads 3 --memory 100K --path p d; cat p'
}

@test "what cannot choose a penalty is refused by name" {
    ends 2 'rg-linfit --l1 cv --l2 cv </dev/null' '--l1 cv cannot be combined with --l2 cv'
    ends 2 'rg-linfit --l1 cv --merge </dev/null' '--merge' 'no folds'
    ends 2 'rg-logfit --l2 cv --map true' '--map' 'no folds'
    ends 2 'rg-linfit --l2 cv --errors hc1 </dev/null' '--l2 cannot be combined with --errors'
    ends 2 'rg-linfit --l1 1 --path p </dev/null' '--path needs --l1 cv'
    ends 2 'rg-logfit --folds 3 </dev/null' '--folds needs --l1 cv'
}

@test "a choice in which no held-out row can be predicted is an error" {
    many 200 | rg-design -y y -x g,a --group g >d
    ends 1 'rg-linfit --l1 cv d' 'no held-out row can be predicted'
}

@test "a lasso whose minimum is not unique has exact zeros" {
    rg-design -y DTS -x GR,ZONE wells.csv | rg-linfit --l1 0.1 >m
    gives "grep -v '^#' m | awk -F, 'NR > 1 && \$2 != 0 && \$2 * \$2 < 1e-12' | wc -l" 0
}

@test "of two levels the lasso leaves the lower at 0, in any order of the rows" {
    table t g,y a,1 a,3 b,7 b,9
    for order in cat tac; do
        { head -1 t && tail -n +2 t | $order; } | rg-design | rg-linfit --l1 0.25 >m
        assert_equal "$(cell m g=a estimate)" 0
        near "$(cell m g=b estimate)" 5
        near "$(cell m bias estimate)" 2.5
    done
}

@test "a lasso on four classes is the same in any order of the rows" {
    many 400 | awk -F, -v OFS=, '{ print $2, $3, NR == 1 ? "kind" : "k" $5 int($4 > -90) }' | rg-design >d
    alike 'rg-logfit --l1 0.001 d' '{ head -1 d; tail -n +2 d | tac; } | rg-logfit --l1 0.001' 1e-8 1-3
}

@test "a weak lasso on more columns than rows keeps fewer coefficients than rows" {
    awk 'function next_() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 1
            for (j = 0; j < 200; j++) printf "x%d,", j
            print "y"
            for (i = 0; i < 60; i++) {
                shared = 3 * next_()
                for (j = 0; j < 200; j++) printf "%.4f,", shared + next_()
                printf "%.4f\n", shared + next_()
            }
        }' | rg-design -y y | rg-linfit --l1 1e-6 >m
    gives "grep ^x m | awk -F, '\$2 != 0' | wc -l" 59
    near "$(key m r2)" 1 1e-6
}

@test "rg-cv logfit refuses at once to leave out each of very many groups" {
    many 30000 | rg-design -y hit -x a --group b >d
    ends 1 'rg-cv logfit d' 'groups in turn' '--folds 10'
}

@test "rg-cv gives the same with many levels as a fit to the other folds" {
    many 3000 | awk -F, -v OFS=, '{ print NR == 1 ? "level" : "k" NR % 750, $2, $4 }' >t
    rg-design -y y t | rg-cv linfit --folds 4 --contiguous | sed -n 1,751p | awk -F, '{ print $NF }' >got
    sed 2,751d t | rg-design -y y | rg-linfit >m
    alike got "head -751 t | rg-predict m | awk -F, '{ print \$NF }'"
}

@test "a path with many levels has the losses of rg-cv" {
    many 3000 | awk -F, -v OFS=, '{ print NR == 1 ? "level" : $1 "k" NR % 47, $2, $4 }' | rg-design -y y >d
    agrees linfit l1
    agrees linfit l2
}
