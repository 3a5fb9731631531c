#!/usr/bin/env bats
# A fit for each group.
load helpers

# as_alone DESIGN FIT: each well's rows of the table are those of a model of that well alone.
as_alone() {
    eval "rg-design -q $1 --keep WELL mixed | $2 --by WELL" >table
    for well in A-1 B-1; do
        alike "head -n 1 table | cut -d, -f2-; grep ^$well, table | cut -d, -f2-" \
            "rg-design -q $1 --where WELL=$well mixed | $2 | grep -v '^#'" 1e-7 1-7
    done
}

@test "each group gets the fit of its rows alone, wherever they stand" {
    (head -n 1 wells.csv; tail -n +2 wells.csv | sort -t, -k4) >mixed
    as_alone '-y DTS -x GR,ZONE' rg-linfit
    as_alone '-y DTS -x GR,DT --weight RT' 'rg-linfit --errors hc3'
    as_alone '-y DTS -x GR,DT --group ZONE' 'rg-linfit --l2 0.1'
    as_alone '-y FACIES=sand -x NPHI' rg-logfit
    as_alone '-y FACIES -x NPHI' rg-logfit
    as_alone '-y RT -x GR' rg-poisfit
}

@test "the table counts each group's rows, in sort order, and the design's group will do" {
    table t g,x,n,y 10,1,2,1 9,1,1,2 10,2,1,4 9,2,1,3 10,3,1,4 9,4,1,8
    gives 'rg-design -y y -x x --count n --group g t | rg-linfit --by g | cut -d, -f1,2,9' \
        g,term,rows 9,x,3 9,bias,3 10,x,4 10,bias,4
}

@test "a group that cannot be fitted has empty figures, and is counted" {
    table t g,x,y a,1,0 a,2,1 a,3,0 a,4,1 b,1,1 b,2,1 c,1,0
    ends 0 'rg-design -y y -x x --keep g t | rg-logfit --by g' 'for 2 groups (the first is b) there is no fit'
    assert_line b,x,,,,,,,2
    assert_line --regexp '^a,x,0\.9081842'
}

@test "memory and threads change nothing" {
    many 60000 >t
    rg-design -y hit -x a,b --keep g t >design
    rg-logfit --by g design >whole
    same whole 'rg-logfit --by g --threads 1 design'
    alike whole 'rg-logfit --by g --memory 2M design' 1e-9
    alike whole 'rg-logfit --by g --memory 64K design' 1e-9
}

@test "a column that the design lacks is refused, and so is a penalty that is chosen" {
    ends 2 'rg-design -y DTS -x GR wells.csv | rg-linfit --by WELL' 'rg-design --keep'
    ends 2 'rg-design -y DTS -x GR --keep WELL wells.csv | rg-linfit --by WELL --l1 cv' 'give it a number'
}

@test "cv1se takes the greatest penalty within one standard error of the least loss" {
    rg-design -y DTS -x GR,RHOB,NPHI,DT wells.csv >design
    for penalty in l1 l2; do
        rg-linfit --$penalty cv1se --path path design >model
        near "$(key model $penalty)" "$(awk -F, 'NR > 1 { p[NR] = $1; loss[NR] = $2 }
            NR == 2 || (NR > 2 && $2 < least) { least = $2; allowed = $2 + $3 }
            END { for (i = 2; loss[i] > allowed; i++); print p[i] }' path)"
        rg-linfit --$penalty cv design >least
        [[ $(key least $penalty) != "$(key model $penalty)" ]]
    done
}
