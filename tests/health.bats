#!/usr/bin/env bats
# The fitters' notes on spikes, on terms that are nearly one, and on a term that gives the target.

load helpers

# made HEADER AWK: 3,000 rows, from their number i and the unrelated a, b and c.
made() {
    awk "BEGIN { OFS = \",\"; OFMT = \"%.10g\"; print \"$1\"
        for (i = 1; i <= 3000; i++) { a = 1 + i % 50 / 100; b = i % 37; c = i % 11; print $2 } }" >file
}

is_silent() {
    ends 0 "$1"
    assert_equal "${stderr?}" ''
}

@test "a few spikes are noted, by both fitters and from shards, until they are clipped" {
    made x,y 'i == 7 ? 15.7 : i == 90 ? 12.1 : a, c % 2'
    for fit in rg-linfit rg-logfit 'rg-linfit --partial | rg-linfit --merge'; do
        ends 0 "rg-design --trust file | $fit" 'one of 15.7 holds 53%' 'winsor(x)'
    done
    is_silent "rg-design --trust -x 'winsor(x)' file | rg-linfit"
}

@test "many spikes are noted, on either side and with weights" {
    made x,w,y 'i % 150 ? a : -400 - c, 1 + b, c'
    ends 0 'rg-design --trust -x x --weight w file | rg-linfit' 'towards -410 hold most' 'winsor(x)'
}

@test "rare indicators, sparse counts, skew and polynomials are healthy" {
    made flag,count,skewed,year,y '(i == 5), i % 150 ? 0 : 1 + c, exp(b / 5), 1990 + i % 29, c'
    is_silent "rg-design -x 'flag,count,skewed,year,year^2,log(year)' file | rg-linfit"
}

@test "two terms that are nearly one are named, unless one is aliased or there is a penalty" {
    made m,z,ft,y 'b, a, b / 0.3048 + i % 7 / 100, c'
    ends 0 'rg-design file | rg-linfit' 'm and ft are nearly one' 'variance inflation of over a million'
    is_silent 'rg-design file | rg-linfit --l2 0.1'
    made m,twice,y 'b, 2 * b, c'
    ends 0 'rg-design file | rg-linfit' 'no estimate for twice'
    [[ $stderr != *nearly* ]]
}

@test "notes of one kind are counted after the third" {
    made p,q,r,s,t,u,y 'b, b + a / 9, b + c / 99, b + i % 7 / 99, b + i % 5 / 99, b + i % 3 / 99, i % 13'
    ends 0 'rg-design file | rg-linfit' 'p and s are' '2 more pairs'
}

@test "a number or a category that alone gives the target is named" {
    made z,celsius,y 'a, b, 1.8 * b + 32'
    ends 0 'rg-design file | rg-linfit' 'celsius alone gives the target exactly'
    made z,grade,y 'a, "g" c, c * c'
    ends 0 'rg-design -q file | rg-linfit' 'cat(grade) alone gives the target exactly'
    made p,q,y 'b, c, b + c'
    is_silent 'rg-design file | rg-linfit'
}

@test "the four spikes of a real well are noted, and ordinary tables are healthy" {
    needs_data
    ends 0 'rg-design -y DTS -x NPHI --na -999 data/wells/volve_15_9-19.csv | rg-linfit' 'winsor(NPHI)'
    is_silent 'rg-design -q data/classic/bank.csv | rg-logfit'
    is_silent 'rg-design -q data/classic/winequality-red.csv | rg-linfit'
    is_silent 'rg-design -q data/nist/Longley.csv | rg-linfit'
    is_silent 'rg-design -y Survived -x Fare,SibSp,Parch data/classic/titanic_train.csv | rg-logfit'
}
