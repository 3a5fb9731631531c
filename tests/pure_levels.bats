#!/usr/bin/env bats
# The terms beside pure levels. The values are those of glm and fixest on the rows that are left.
load helpers

# thin LEVELS: four rows to a level of a, whose effects are large and go against x. Its first is pure.
thin() {
    awk -v levels="$1" '
        function u() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 23
            print "a,b,x,w,n,g,y"
            for (a = 0; a < levels; a++) {
                effect = a ? 10 * u() - 5 : -50
                for (i = 0; i < 4; i++) {
                    x = 3 * u() - (a ? effect / 2 : 0)
                    printf "a%d,b%d,%.3f,%.2f,%d,%d,%d\n", a, u() * levels / 5, x, 0.2 + u(), 1 + 3 * u(), a % 40,
                        (u() * (1 + exp(1.5 - x - effect)) < 1)
                }
            }
        }'
}

# slope DESIGN FIT ESTIMATE ERROR
slope() {
    # shellcheck disable=SC2086
    rg-design -q -y y $1 t | rg-logfit $2 >model
    assert_equal "$(key model method)" shrunk-levels
    near "$(cell model x estimate)" "$3" 1e-8
    near "$(cell model x std_error)" "$4" 1e-6
}

@test "a slope beside pure levels is that of the other rows, with any errors" {
    thin 300 >t
    slope '-x x,a' '' 1.32909906921 0.14190922852
    slope '-x a,x' --no-bias 1.32909906921 0.14190922852
    slope '-x x,a' '--errors hc3' 1.32909906921 0.18182613639
    slope '-x x,a --weight w' '' 1.36167314813 0.17008606473
    slope '-x x,a --count n' '--errors hc1' 1.45282018897 0.11703150155
    slope '-x x,a --group g' '--errors cluster' 1.32909906921 0.144732782194
    slope '-x x,a,b' '' 1.75717097862 0.18895085938
}

@test "so it is where levels are absorbed, as in fixest" {
    thin 6000 >t
    slope '-x x,a' '' 1.377587851950 0.030056484073
    slope '-x x,a --group g' '--errors cluster' 1.377587851950 0.0422883924042
    slope '-x x,a,b' '' 1.615828114831 0.036183469275
}

@test "every row counts and is predicted, and the probabilities add up to the events" {
    for levels in 300 6000; do
        thin $levels >t
        ends 0 'rg-design -y y -x x,a,b t | rg-logfit >model' 'separated by a=a0,'
        assert_equal "$(key model rows)" $((4 * levels))
        near "$(rg-predict model t | awk -F, 'NR > 1 { p += $8; y += $7 } END { print p / y }')" 1 1e-5
    done
}

@test "the bias takes on the error of a held slope, so that no level's depends on its origin" {
    thin 300 >t
    rg-design -y y -x x,a t | rg-logfit >near
    rg-design -y y --let 'far=x+1e6' -x far,a t | rg-logfit >far
    near "$(cell far bias std_error)" 141909.22852 1e-5
    near "$(cell far a=a7 std_error)" "$(cell near a=a7 std_error)" 1e-6
}

@test "shards give the same fit" {
    thin 300 >t
    for k in 0 1; do
        awk -v k=$k 'NR == 1 || NR % 2 == k' t | rg-design -y y -x 'x,cat(a),cat(b)' --weight w --count n --offset g/40 >$k
    done
    # shellcheck disable=SC2016
    rg-logfit --map 'for k in 0 1; do rg-logfit --partial --shard $k --at "$RG_MODEL" $k; done' >merged
    alike merged "rg-design -y y -x 'x,cat(a),cat(b)' --weight w --count n --offset g/40 t | rg-logfit" 1e-6 1-3
}

@test "a term that only the rows of pure levels determine is fitted with the levels, and named" {
    thin 300 | awk -F, '{ print $0 "," (NR == 1 ? "v" : $1 == "a0" ? NR % 2 - 0.5 : 0) }' >t
    slope '-x x,v,a' '' 1.32909906921 0.14190922852
    assert_equal "$(key model fitted_with_levels)" v
    ends 0 "rg-design -y y --let 'twin=x+v' -x x,twin,a t | rg-logfit" 'no estimate for x, twin, so'
}

@test "a term that separates the other rows is fitted with the levels, or else by Firth" {
    table t a,x,y p,1,0 p,2,1 q,1,0 q,3,1 r,1,1 r,0,1 s,3,0 s,4,0
    ends 0 'rg-design t | rg-logfit >model' 'no estimate for x, so'
    assert_equal "$(key model method)" shrunk-levels
    table t a,x,y p,1,0 p,2,1 q,1,0 q,3,1 r,4,1 r,5,1
    ends 0 'rg-design t | rg-logfit' Firth
    ends 1 'rg-design t | rg-logfit --errors hc1' 'not with --errors'
}

@test "levels that separate a few rows together leave the slope at its limit" {
    # None of r, s, c and d is pure, but together they can put the last two rows at any log-odds.
    for levels in 300 6000; do
        thin $levels >t
        printf '%s,1,1,1,%s\n' r,c,1 0 r,c,1 1 s,d,1 0 s,d,1 1 r,d,2 1 r,b1,0 1 >>t
        rg-design -y y -x x,a,b t | rg-logfit >with
        thin $levels | rg-design -y y -x x,a,b | rg-logfit >without
        alike 'grep -E "^(term|x)," with' 'grep -E "^(term|x)," without' 1e-6 1-3
    done
}
