#!/usr/bin/env bats
# What a model keeps of how its table was read, and the guards on the next table.
load helpers

@test "--let is replayed once: on a table, with the same --let, and on a design" {
    table t x,y 100,3 200,5 400,9
    rg-design --let x=x/100 t >d
    rg-linfit d >model
    for command in 'rg-predict model t' 'rg-predict --let x=x/100 model t' 'rg-predict model d'; do
        gives "$command | sed 's/.*,//'" 'pred(y)' 3 5 9
    done
}

@test "a definition whose sources are absent gives way to a column of its name" {
    table t a,y 100,3 200,5 400,9
    rg-design --let b=a/100 -x b t | rg-linfit >model
    gives "printf 'b\n3\n' | rg-predict model" 'b,pred(y)' 3,7
}

@test "a redefined target is scored as it was fitted" {
    table t x,y 1,300 2,500 4,900
    rg-design --let y=y/100 t | rg-linfit >model
    gives 'rg-predict model t | rg-metrics -m max_error' 0
}

@test "--na is replayed, for the table or for one column" {
    table t a,b,y 1,7,8 2,-200,9 3,5,8 7,1,8 4,4,8
    rg-design --na -200 --na a=7 t | rg-linfit >model
    assert_equal "$(key model rows)" 3
    gives "rg-predict model t | grep -c ',$'" 2
}

@test "NA among codes like it is refused until it is settled" {
    table t region,y EU,1 SA,2 NA,3 EU,2 SA,3 NA,5
    ends 1 'rg-design t' "--na 'region=none'" "--na 'region=NA'"
    rg-design --na region=none t | rg-linfit >model
    gives "printf 'region\nNA\n' | rg-predict model" 'region,pred(y)' NA,4
}

@test "a one-hot model knows its reference from a level that it has not seen" {
    table t z,y a,1 a,3 b,6 b,8
    rg-design --one-hot t | rg-linfit >model
    gives "printf 'z\na\n' | rg-predict model" 'z,pred(y)' a,2
    ends 1 "printf 'z\nc\n' | rg-predict model" 'has not seen the level "c"'
}

@test "an aliased model predicts only the rows that its data decide" {
    table t a,b,y 1,2,3 2,4,5 3,6,7 4,8,9
    rg-design t | rg-linfit >model
    gives "printf 'a,b\n5,10\n5,11\n' | rg-predict model" 'a,b,pred(y)' 5,10,11 5,11,
    says 'cannot determine 1 row'
}

@test "percent is refused by a model of fractions, and a forecast is not" {
    rg-design -y DTS -x NPHI,DEPTH wells.csv | rg-linfit >model
    ends 1 "rg-predict --let 'NPHI=100*NPHI' model wells.csv" 'NPHI' '--trust=range'
    ends 0 "rg-predict --let 'DEPTH=DEPTH+1000' model wells.csv"
}

@test "in chained fills a row has the interval of the model that filled it" {
    table t a,b,y 1,1,2.1 2,3,3.9 3,2,6.2 4,5,7.8 5,4,10.1 6,9, ,7,
    rg-design -y y -x a t | rg-linfit >first
    rg-design -y y -x b t | rg-linfit >second
    rg-predict --fill --interval first t | rg-predict --fill --interval second >chained
    rg-predict --interval first t >by_first
    rg-predict --interval second t >by_second
    near "$(cell chained @6 'low(y)')" "$(cell by_first @6 'low(y)')"
    near "$(cell chained @7 'low(y)')" "$(cell by_second @7 'low(y)')"
}

@test "a default predictor that costs most of the rows is refused" {
    table t a,core,y 1,,2 2,,3 3,,5 4,1,4 5,2,7
    ends 1 'rg-design t' '2 complete rows, but would be 5' "--drop 'core'" '--trust=sparse'
    ends 0 'rg-design -x a,core t'
}

@test "sparse predictors are named together, with a --drop that will do" {
    # No row is complete, and none lacks just one of them.
    awk 'BEGIN { print "a,pool,it\047s,fence,y"
        for (i = 0; i < 90; i++) print i "," (i % 3 == 0 ? i : "") "," (i % 3 == 1 ? i : "") "," (i % 3 == 2 ? i : "") "," i % 7 }' >t
    ends 1 'rg-design t' "pool, it's, fence" "-x 'impute(.)'"
    drop=$(sed -n 's/.*out with \(--drop .*\)\. To fit.*/\1/p' <<<"${stderr?}")
    gives "rg-design $drop t | sed -n 1p" a,bias,y
}

@test "a default category that would fit exactly is refused" {
    table t name,y ann,1 bob,2 cy,4
    ends 1 'rg-design t' 'column name' 'would be exact'
    table codes icd,y V57,1 E88,2 V10,7 038,3 38,5
    ends 1 'rg-design codes' '5 levels in 5 rows'
}

@test "our own columns are no default predictors" {
    table t 'x,pred(y),y' 1,2,2 2,3,4 3,5,5
    gives 'rg-design t | sed -n 1p' x,bias,y
}

@test "--where counts the rows where it is missing apart from those where it is false" {
    table t x,y 1,1 ,2 ,3 5,4
    ends 0 "rg-design --where 'x>2' t" 'false in 1' 'missing in 2'
}
