#!/usr/bin/env bats
# rg-describe. Pinned figures are R 4.2's: median, mean, sd, unique, and cor(use = "pairwise").

load helpers

# remarked REMARK VALUE...: a column of those values gets just that remark.
remarked() {
    printf '%s\n' "${@:2}" | awk 'BEGIN { print "x,y" } { print $0 "," NR * 7 % 5 }' >column
    rg-describe column >described
    assert_equal "$(sed -n 2p described | cut -d, -f12- | tr -d '"')" "$1"
}

@test "the figures are R's" {
    pinned 'rg-describe wells.csv' 1e-11 <<'END'
column,n,missing,distinct,min,median,max,mean,sd
DEPTH,1200,0,500,2010,2133.5,2259.5,2133.5,57.29225079946
GR,1200,0,746,7.7,71.35,130.1,71.98191666667,29.61420068247
RHOB,1200,0,432,2.048,2.356,2.6,2.350695,0.1189150437554
RT,1200,0,698,0.56,3.255,70.92,8.390975,12.3152426272
DTS,983,217,357,117.1,140.2,168.6,140.8219735504,8.974798692993
END
    gives 'rg-describe wells.csv | sed -n 1,2p' column,type,unit,n,missing,distinct,min,median,max,mean,sd,remark \
        WELL,text,,1200,0,4,,,,,,
}

@test "--by gives R's figures for each group, in sort order" {
    pinned 'rg-describe --by WELL wells.csv | grep -e ^WELL -e ,DTS,' 1e-11 <<'END'
WELL,n,missing,distinct,min,median,max,mean,sd
A-1,240,60,178,117.1,139.1,163.9,139.9908333333,10.2878568858
B-2,300,0,182,121.8,140.35,168.6,140.9313333333,8.64318423197
END
    table t g,x 10,1 9,2 ,3 9.0,6
    gives 'rg-describe --by g t | cut -d, -f1,5,9' g,n,median ,1,3 9,2,4 10,1,1
    table t day,x 01/02/2024,1 13/1/2024,2 1/2/2024,3
    gives 'rg-describe --by day t | cut -d, -f1,5,9' day,n,median 2024-01-13,1,2 2024-02-01,2,2
}

@test "correlations are R's, by complete pairs" {
    pinned 'rg-describe --correlations wells.csv' 1e-11 <<'END'
column,GR,RHOB,DT,DTS
GR,1,0.8966142240082,-0.4341032661016,0.2851974320206
DTS,0.2851974320206,-0.06740948049,0.6222176088638,1
END
    rg-describe --correlations --by WELL wells.csv | grep -e ^WELL -e ^A-1,GR >one
    near "$(cell one A-1 DTS)" 0.3622954401334
}

@test "a constant has no correlation, and a null that distorts one is noted" {
    table t x,k,y 1,5,3 2,5,-999 3,5,4
    gives 'rg-describe --correlations t | grep ^k' k,,,
    says 'y: likely null: -999'
    ends 1 'cut -d, -f1 wells.csv | rg-describe --correlations' 'no column holds numbers'
}

@test "a large offset costs no digits" {
    table t x,y 1000000000001,2 1000000000002,6 1000000000003,4
    gives 'rg-describe t | grep ^x | cut -d, -f10,11' 1000000000002,1
    rg-describe --correlations t >matrix
    near "$(cell matrix x y)" 0.5 1e-14
}

@test "dates have dates for figures, and units are told" {
    table t 'day,share,DT[us/ft]' 31/12/2023,8.5%,1 29/02/2024,9%,1 01/03/2024,10%,2 01/03/2024,1%,2 04/07/2025,2%,3
    gives 'rg-describe t | sed 1d | cut -d, -f1-10' day,date,,5,0,4,2023-12-31,2024-03-01,2025-07-04,2024-05-25 \
        share,number,%,5,0,5,1,8.5,10,6.1 DT,number,us/ft,5,0,3,1,2,3,1.8
    rg-describe t >described
    near "$(cell described day sd)" 227.5880049563
    table t at 2024-01-01T10:00:00+02:00 2024-01-01T09:00:00Z
    gives 'rg-describe t | sed 1d | cut -d, -f8' 2024-01-01T08:30:00
}

@test "likely nulls are remarked on, and --na takes them out" {
    remarked 'likely null: -999 in 2 rows' 5 -999 6 -999 7
    gives 'rg-describe --na -999 column | grep ^x' x,number,,3,2,3,5,6,7,6,1,
    remarked 'likely null: 9999 in 1 row' 5 6 9999 7
    remarked 'likely null: -1 in 3 rows' 0 -1 40 -1 17 -1 3
    remarked 'likely null: -200 in 3 rows' -1.5 -200 4 -200 17 -200 3
    remarked 'likely null: 9999-12-31 in 1 row' 2024-01-05 9999-12-31 2024-02-05
    remarked '' -1 0 1 -1 0 1 -1
    remarked '' 950 999 970
}

@test "cells that a fit would refuse are remarked on" {
    remarked "2 stray words: 'n.d.'" 1 2 n.d. 3 n.d. 4 5
    remarked "1 censored value: '<0.01' (see --censored)" 0.5 '<0.01' 0.7
    remarked "1 value in another unit: '3 ft'" '12 m' '3 ft' '4 m'
    remarked 'day or month may come first (see --dates)' 01/02/2024 03/04/2024
    remarked 'NA may be a label in 1 row (see --na)' EU NA SA
    ends 0 'rg-describe --by x column' 'x: what may be a label'
}

@test "poor predictors are remarked on" {
    remarked constant 4 4.0 4
    remarked empty '' NA ''
    remarked 'mostly missing' 1 '' '' 2 ''
    remarked identifier {101..130}
    remarked identifier u{1..30}
    remarked "labels look alike: 'Sand' and 'sand'" Sand sand shale
    remarked '1 spike with 96% of the variance' {1..15} {1..15} 5000
}

@test "long numbers are told apart by their digits" {
    remarked '20 numbers too long to be exact; identifier' 12345678901234567{10..29} 5 1e20 1.0e20
    assert_equal "$(cell described x n) $(cell described x distinct)" '23 22'
}

@test "totals and bad rows are remarked on, but a second table is refused" {
    table t k,x a,1 b,2 c,3 d,5 Total,11
    gives 'rg-describe t | grep ^x | cut -d, -f4,12' '5,the table has a row of totals'
    says t:6
    table t x,y 1,2 3 4,5
    gives 'rg-describe t | grep ^x | cut -d, -f4,12' '2,the table has 1 bad row'
    says t:3
    gives 'rg-describe --bad-rows skip t | grep ^x | cut -d, -f4,12' 2,
    ends 1 'rg-describe --bad-rows fail t' t:3
    table t x,y 1,2 2,4 3,6 '' Annual x,y 100,1 200,2
    ends 1 'rg-describe t' 'second table'
}

@test "a header alone is described, and several files are one table" {
    gives 'echo a,b | rg-describe | cut -d, -f1,4,12' column,n,remark a,0,empty b,0,empty
    table a 'd[m],x' 1,2
    table b 'x,d[cm]' 4,300
    gives 'rg-describe a b | cut -d, -f1,3,8' column,unit,median d,m,2 x,,3
}

@test "distinct and median agree with sort, whatever the memory and the threads" {
    many 400001 | awk -F, 'NR == 1 { print "g,few,all,word"; next }
        { printf "%s,%s,%.15g,w%s\n", $1, $2, $3 / ($2 + 1), $4 }' >big
    rg-describe big >described
    for place in 2:few 3:all 4:word; do
        sed 1d big | cut -d, -f"${place%:*}" | LC_ALL=C sort -n >sorted
        assert_equal "$(cell described "${place#*:}" distinct)" "$(uniq sorted | wc -l)"
        [[ $place == *word ]] || near "$(cell described "${place#*:}" median)" "$(sed -n 200001p sorted)" 0
    done
    same described 'rg-describe --memory 1M --threads 3 <big'
    same 'rg-describe --by g --threads 1 big' 'rg-describe --by g --memory 1M big'
    same 'rg-describe --correlations --threads 1 big' 'cat big | rg-describe --correlations --threads 3'
    ends 1 'TMPDIR=absent rg-describe --memory 1M big' absent
}

@test "too many groups are refused" {
    awk 'BEGIN { for (i = 0; i <= 10001; i++) { printf "g%d", i; for (j = 1; j < 100; j++) printf ",%s", i ? 1 : "c" j; print "" } }' >wide
    ends 1 'rg-describe --by g0 wide' 'past the limit of 1,000,000'
}

@test "a terminal gets aligned and rounded figures" {
    table t name,x a,100000 b,200000.5 c,500000
    on_terminal 'rg-describe t' | tr -d '\r' >screen
    gives 'cat screen' \
        'column  type    unit  n  missing  distinct     min    median     max    mean      sd  remark' \
        'name    text          3        0         3' \
        'x       number        3        0         3  100000  200000.5  500000  266667  208167'
}

@test "every reference table is described, and the Titanic's figures are R's" {
    needs_data
    for file in data/{classic,wells,textbook,csv-spectrum}/*.csv; do
        rg-describe -q "$file" >described
    done
    for file in data/las/*.las; do
        rg-las -q "$file" | rg-describe >described
    done
    pinned 'rg-describe data/classic/titanic_train.csv' 1e-11 <<'END'
column,n,missing,distinct,min,median,max,mean,sd
Age,714,177,88,0.42,28,80,29.69911764706,14.52649733233
Fare,891,0,248,0,14.4542,512.3292,32.20420796857,49.69342859718
END
}

@test "whole numbers with leading zeros are likely codes" {
    table t zip,n,hours,day 90210,0,08,2020-01-02 ,10,09.5,2020-01-03 02134,7,10,2020-01-04
    gives 'rg-describe t | cut -d, -f1,12' column,remark 'zip,leading zeros: likely codes (see cat())' n, hours, day,
}

@test "an accountant's brackets among plain numbers are named, with the remedy" {
    table t x,y 20.50,1 '(100.00),2' 31.25,4 12.00,3
    gives 'rg-describe t | grep ^x | cut -d, -f12' "1 value in brackets: '(100.00)' (if negative write a minus)"
    ends 1 'rg-design t' t:3 'write -7 for (7)'
}

@test "--markdown writes either table rounded, and a user's names stay text" {
    table t 'a|b,*c*' 1,2 2,1 4,4
    gives "rg-describe --markdown t | sed -n 3p | tr -s ' '" '| a\|b | number | | 3 | 0 | 3 | 1 | 2 | 4 | 2.3333 | 1.5275 | |'
    gives "rg-describe --markdown --correlations t | sed -n 4p | tr -s ' '" '| \*c\* | 0.786 | 1.000 |'
}
