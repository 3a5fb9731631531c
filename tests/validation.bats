#!/usr/bin/env bats
# rg-split and rg-cv.

load helpers

@test "a split has exact shares, keeps order, and follows its seed" {
    rg-split --part train --test 0.25 wells.csv >kept
    rg-split --part test --test 0.25 wells.csv >held
    assert_equal "$(wc -l <held)" 301
    same kept 'head -n 1 wells.csv && grep -vxFf held wells.csv'
    rg-split --part test --test 0.25 --seed 1 wells.csv >reseeded
    assert_equal "$(wc -l <reseeded)" 301
    run -1 cmp held reseeded
}

@test "neither part is empty, and groups stay whole" {
    gives 'rg-split --part test --test 0.01 --group WELL wells.csv | wc -l' 301
    gives 'rg-split --part train --test 0.99 --group WELL wells.csv | cut -d, -f1 | uniq | wc -l' 2
    ends 1 'head -n 2 wells.csv | rg-split --part test' 'two rows'
}

@test "each fold is predicted as a fit on the other rows predicts it" {
    for case in 'linfit DTS --interval' 'logfit FACIES=sand --odds' 'logfit FACIES --outside=flag'; do
        read -r fit target option <<<"$case"
        terms=(-y "$target" -x 'GR,ZONE*DT' --weight RHOB)
        rg-design "${terms[@]}" --keep WELL,DEPTH wells.csv | rg-cv "$fit" --folds 3 --seed 5 "$option" >folded
        paste -d, <(cut -d, -f3 folded) wells.csv >marked
        rg-design "${terms[@]}" --where 'fold!=2' marked | "rg-$fit" >model
        alike "grep -e ^fold -e ^2, marked | rg-predict $option model | cut -d, -f12-" \
            <(awk -F, 'NR == 1 || $3 == 2' folded | cut -d, -f5-) 1e-9
    done
}

@test "nothing of a fold reaches its own fit" {
    awk -F, -v OFS=, '$1 == "B-2" { $10 = 1e15 } 1' wells.csv >spoilt
    for file in wells.csv spoilt; do
        rg-design -x GR,DT --group WELL $file | rg-cv linfit --l1 0.1 | grep ^B-2 | cut -d, -f4 >"$file.out"
    done
    same wells.csv.out spoilt.out
}

@test "folds are even, and do not depend on the terms" {
    many 20003 >file
    rg-design -y y -x a file | rg-cv linfit | cut -d, -f1 >first
    same first 'rg-design -y y -x a,b,g file | rg-cv linfit | cut -d, -f1'
    gives 'tail -n +2 first | sort | uniq -c | awk "{ print \$1 }"' 4001 4001 4001 4000 4000
}

@test "leaving one row out predicts each from the mean of the rest" {
    table file y 1 2 6
    gives 'rg-design file | rg-cv linfit --folds 3 --contiguous' 'fold,y,pred(y)' 1,1,4 2,2,3.5 3,6,1.5
}

@test "unseen levels and incomplete rows get no prediction, and are counted" {
    table file w,z,y A,a,1 A,b,2 B,a,3 B,c,4 B,a,
    gives 'rg-design --group w file | rg-cv linfit' 'w,fold,y,pred(y)' A,1,1,3 A,1,2, B,2,3,1 B,2,4, B,,,
    says '2 rows have no prediction' 'dropped 1 of 5'
}

@test "--folds keeps groups whole, and --unlog scores in the target's units" {
    gives 'rg-design -y kick -x ROP --group RUN drilling.csv | rg-cv logfit --folds 3 | cut -d, -f1,2 | sort -u | wc -l' 7
    rg-design -y 'log10(PERM)' -x PHI cores.csv | rg-cv linfit --unlog >folded
    near "$(cell folded @1 PERM)" "$(cell cores.csv @1 PERM)"
    ends 1 'rg-design -x GR --group WELL wells.csv | rg-cv linfit --folds 5' 'there are 4'
}

@test "codes that differ only as text are different folds and clusters" {
    table codes c,x,y 038,1,1 38,2,2 V1,3,3 038,4,5 38,5,4 V1,6,6 V2,3,1 V2,5,5
    rg-design -y y -x x --group c codes >design
    gives 'rg-cv linfit design | cut -d, -f1,2 | head -n 4' c,fold 038,1 38,2 V1,3
    gives 'rg-linfit --errors cluster design | grep clusters' '# clusters: 4'
}

@test "separation is noted once, however many folds have it" {
    seq 40 | awk 'BEGIN { print "x,y" } { print $1 "," ($1 > 20) }' >file
    gives 'rg-design file | rg-cv logfit --folds 5 2>notes >out; grep -c separated notes' 1
    grep -q 'in 5 of the fits, first without fold 1: the classes are separated by x' notes
}
