#!/usr/bin/env bats
# rg-split --stratify.

load helpers

# strata SIZE...: a table with a stratum of each size. The last has no label.
strata() {
    awk -v sizes="$*" 'BEGIN {
        count = split(sizes, size, " ")
        print "s,id"
        for (k = 1; k <= count; k++) for (i = 0; i < size[k]; i++) print (k < count ? "s" k : "") "," ++id
    }' >file
}

@test "each stratum gets its share, and the greatest fractions are rounded up" {
    strata 50 14 11 7
    for seed in 0 1 2; do
        gives "rg-split --part test --stratify s --seed $seed file | sed 1d | cut -d, -f1 | uniq -c | xargs" '10 s1 3 s2 2 s3 1'
    done
}

@test "the total is exact where no stratum's share is a whole row" {
    strata 2 2 2 2 2 2 2 2 2 2
    for seed in 0 1 2 3; do
        rg-split --part test --stratify s --seed "$seed" file | sed 1d | cut -d, -f1 | sort -u >"chosen$seed"
        assert_equal "$(wc -l <"chosen$seed")" 4
    done
    (($(sort -u chosen? | wc -l) > 4))
}

@test "the two parts hold every row once" {
    many 30000 >file
    same '(rg-split --part train --stratify g file; rg-split --part test --stratify g file | sed 1d) | sort' 'sort file'
}

@test "with --group, the groups of each stratum are shared out" {
    awk 'BEGIN { print "field,well,x"; for (w = 0; w < 15; w++) for (i = 0; i <= w; i++) print (w < 5 ? "north" : "south") ",w" w "," i }' >file
    for seed in 0 1 2; do
        gives "rg-split --part test --group well --stratify field --seed $seed file | sed 1d | cut -d, -f1,2 | uniq | cut -d, -f1 | xargs" 'north south south'
    done
    ends 1 "rg-split --part test --group well --stratify 'x>0' file" file:4 w1 'stay whole'
}

@test "a split with one stratum is the plain split" {
    same 'rg-split --part test --stratify 1 wells.csv' 'rg-split --part test wells.csv'
}

@test "codes that differ only as text are different groups and strata" {
    table codes c,y 038,1 38,2 V1,3 038,4 38,5 V1,6
    gives 'rg-split --part test --test 0.5 --stratify c codes | cut -d, -f1 | sort' 038 38 V1 c
    for seed in 0 1 2 3 4 5; do
        gives "rg-split --part test --test 0.34 --seed $seed --group c codes | wc -l" 3
    done
}
