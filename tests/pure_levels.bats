#!/usr/bin/env bats
# The terms beside pure levels. The values are those of glm and fixest on the rows that are left.
load helpers
load panel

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
    ends 0 "rg-design -y y --let 'twin=x+v' -x x,twin,a t | rg-logfit" 'no usable estimate for x, twin, so'
}

@test "a term that separates the other rows is fitted with the levels, or else by Firth" {
    table t a,x,y p,1,0 p,2,1 q,1,0 q,3,1 r,1,1 r,0,1 s,3,0 s,4,0
    ends 0 'rg-design t | rg-logfit >model' 'no usable estimate for x, so'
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

# predictions TERMS FILE: the probabilities of a fit that shrinks levels, for the rows of t.
predictions() {
    rg-design -q -y y -x "$1" "$2" | rg-logfit -q >model
    assert_equal "$(key model method)" shrunk-levels
    rg-predict model t
}

# cells A,B,EVENTS,ROWS...
cells() {
    printf '%s\n' "$@" | awk -F, 'BEGIN { print "a,b,y" } { for (i = 0; i < $4; i++) print $1 "," $2 "," (i < $3) }'
}

fits_better_than_null() {
    awk -v fit="$(key model deviance)" -v null="$(key model null_deviance)" 'BEGIN { exit !(0 < fit && fit <= null) }'
}

@test "the levels are shrunk as the manual says" {
    (panel && pure_rows) >t
    for category in 'cat(firm)' 'absorb(firm)'; do
        pinned "rg-design -y hit -x 'x,$category' t | rg-logfit | rg-predict - t" 1e-7 <<'R'
row,prob(hit=1)
@1,0.6732182344
@121,0.1725002938
@125,0.2252883433
R
    done
}

@test "by hand, a level moves 1 / (1 + m) of the way to the others" {
    # The rate is 1/5, so m is 1 for p and 3 for q. Weighted by those shares, the mean of y is 0.16.
    cells p,u,0,5 q,u,4,15 >t
    predictions a t >out
    near "$(cell out p 'prob(y=1)')" "$(awk 'BEGIN { printf "%.12f", 0.16 / 2 }')" 1e-8
    near "$(cell out q 'prob(y=1)')" "$(awk 'BEGIN { printf "%.12f", 3 / 4 * 4 / 15 + 0.16 / 4 }')" 1e-8
}

@test "well-filled cells stay near their rates, and a pure one near 0" {
    cells p,u,2,10 p,v,20,40 q,u,32,40 q,v,0,40 >t
    predictions 'a*b' t >out
    near "$(cell out @11 'prob(y=1)')" 0.5 0.07
    near "$(cell out @51 'prob(y=1)')" 0.8 0.05
    near "$(cell out @91 'prob(y=1)')" 0 0.03
}

@test "the order of the rows, the terms and the levels changes no prediction" {
    cells p,u,2,10 p,v,20,40 q,u,32,40 q,v,0,40 >t
    (head -n 1 t && sed 1d t | tac) >reversed
    predictions 'a*b' t >wanted
    for terms in 'a*b' 'b*a' 'cat(a,q)*cat(b,v)'; do
        predictions "$terms" reversed >got
        alike got wanted 1e-8
    done
}

@test "pairs of rows far apart in x fit no worse than the null model" {
    awk 'BEGIN { print "a,x,y"; for (i = 0; i < 400; i++) { a = int(i / 2)
        print "a" a "," 10 * (a % 20) + i % 2 "," (a % 10 < 2 ? a % 2 : a % 10 < 4 ? 1 - i % 2 : i % 2) } }' >t
    predictions x,a t >out
    # Of the pairs that are not pure, three in four rise with x. The slope is twice the conditional one.
    near "$(cell model x estimate)" 2.1972245773 1e-8
    fits_better_than_null
}

@test "levels that separate only together are shrunk, though none is pure" {
    cells p,u,0,6 p,v,3,6 q,u,3,6 q,v,6,6 >t
    predictions a,b t >out
    near "$(cell out @1 'prob(y=1)')" 0.1 0.6
    near "$(cell out @7 'prob(y=1)')" 0.5 0.05
}

@test "slopes by level are shrunk with their levels, and the others' stay near their own fits" {
    (many 7000 && printf 'rare,%s,0,0,0\n' 1 4 9) | sed '1s/y,hit/z,y/' >t
    predictions 'g*a' t >out
    assert_equal "$(key model shrunk | xargs)" 'cat(g) cat(g)*a'
    rg-design -y y -x a --where g=g0 t | rg-logfit >own
    near "$(cell model a estimate)" "$(cell own a estimate)" 0.01
    near "$(awk -F, 'NR > 1 { p += $6; y += $5 } END { print p / y }' out)" 1 1e-5
}

@test "a level may lack one of many classes, and each class's probabilities add up" {
    table t a,n,y p,50,u p,30,v p,20,w q,60,u q,40,v r,1,w
    rg-design --count n t | rg-logfit >model
    assert_equal "$(key model method)" shrunk-levels
    rg-predict model t >out
    near "$(cell out q 'prob(y=u)')" 0.6 0.02
    near "$(cell out q 'prob(y=w)')" 0 0.02
    near "$(awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } NR > 1 { p += $2 * $at["prob(y=w)"] } END { print p }' out)" 21 1e-5
}

@test "a slope beside a level that lacks a class is the likelihood's limit" {
    # No row of q is a w, so in the limit q's rows tell only of u against v: twice the odds for each x, as in p.
    table t a,x,n,y p,0,4,u p,0,2,v p,0,3,w p,1,4,u p,1,4,v p,1,9,w q,0,5,u q,0,1,v q,1,5,u q,1,2,v
    rg-design -y y -x x,a --count n t | rg-logfit >model
    assert_equal "$(key model shrunk)" 'cat(a)'
    gives "awk -F, '\$1 == \"x\" { printf \"%.7f\\n\", exp(\$2) }' model" 2.0000000 3.0000000
}

@test "a category that the other rows determine is held at their fit" {
    panel >left
    (cat left && pure_rows) >t
    rg-design -y hit -x x,firm,kind t | rg-logfit >model
    assert_equal "$(key model shrunk)" 'cat(firm)'
    alike 'grep -E "^(term|x|kind=k[12])," model' \
        'rg-design -y hit -x x,firm,kind left | rg-logfit | grep -E "^(term|x|kind=k[12]),"' 1e-7
}

@test "a thin well is shrunk towards its field, whatever its name" {
    for well in a z; do
        cells north,n1,40,50 north,n2,40,50 south,s1,5,50 south,s2,5,50 "north,$well,0,1" >t
        predictions a,b t | cut -d, -f 1,3- >"$well"
    done
    alike a z 1e-8
    # Its one row is a 0, and yet it keeps over half of its field's rate of 0.8.
    near "$(cell a @201 'prob(y=1)')" 0.6 0.33
}

@test "absorbing changes no prediction" {
    thin 300 >t
    predictions x,a,b t >dense
    predictions 'x,absorb(a),absorb(b)' t >absorbed
    alike absorbed dense 1e-6
}

@test "nor does it where the levels fall into unlinked sets" {
    cells p,u,1,4 p,v,3,4 q,u,2,5 q,v,4,5 z,u,0,3 z,v,0,2 r,w,4,6 r,t,1,6 s,w,3,4 s,t,2,4 >t
    predictions a,b t >dense
    predictions 'absorb(a),absorb(b)' t >absorbed
    alike absorbed dense 1e-6
}

@test "a steep slope beside levels of a few rows still gives a fit" {
    table t a,x,y i,20.968,5 i,20.120,1 g,9.912,2 b,5.758,5 c,13.049,0 b,4.381,0 a,0.709,5 c,15.216,3 g,11.041,5 \
        m,16.424,5 b,4.321,0 b,3.751,0 m,15.400,4 a,-0.486,0 b,4.700,0 a,2.324,5 n,20.180,4 c,14.661,0
    predictions x,a t >out
    fits_better_than_null
}
