#!/usr/bin/env bats
# rg-las --into and --create.

load helpers
load las

@test "--into keeps every byte, uses the file's null and line ends, and writes no exponent" {
    las a 'VERS. 2.0 :' 'D.m :\nA.x : a\n# last' '1 5\n# note\n2 -9\n'
    sed -i 's/$/\r/' a
    table file 'D,pred(A)' 1,1e-7 2,
    rg-las --into a --curve 'N=pred(A)' file >b
    gives "tr -s ' ' <b | tr '\r' R | tail -n 7" 'A.x : aR' ' N .x : pred(A)R' '# lastR' '~AR' '1 5 0.0000001R' '# noteR' '2 -9 -9R'
}

@test "--into keeps a wrapped file's lines within 80 bytes" {
    las a 'VERS. 2.0 :\nWRAP. YES :' 'D.m :\nA. :\nB. :' '1\n2 3\n'
    rg-las a | rg-las --into a --curve P=A/3 --curve Q=B/7 --curve R=D/9 --curve S=A/11 --curve T=B >b
    assert_equal "$(awk 'length > 78' b)" ''
    gives 'rg-las --bare b | cut -d, -f2-5,9' D,A,B,P,T 1,2,3,0.6667,3
}

@test "--into checks depths, row counts and the well" {
    rg-las las/A-1.las >table
    into='rg-las --into las/A-1.las --curve N=GR'
    ends 1 "sed 5d table | $into" 'stdin:5: the depth is 2042' 2041.5
    ends 1 "head -n 9 table | $into" 'ends after 8 rows'
    ends 1 "(cat table; tail -n 1 table) | $into" 'more rows'
    ends 1 "sed s/A-1/Z/ table | $into" 'no row has the WELL "A-1"'
}

@test "a name or unit cannot break the header" {
    rg-las --bare las/A-1.las | sed '1s/GR/"a:\n~A"/' >table
    for curve in 'A B' 'A:B' '~A' '#A' 'A.u v' 'A.u:v' $'A\n~Other'; do
        run rg-las --into las/A-1.las --curve "$curve=DT" table
        assert_failure 2
    done
    ends 1 'rg-las --into las/A-1.las --curve gr=DT table' already
    rg-las --into las/A-1.las --curve $'N=a:\n~A' table | rg-las --curves | grep -c '^A-1,N,,300,'
}

@test "--into refuses text, and a value that would read back as the null" {
    las a 'VERS. 2.0 :' 'D.m :' '1\n'
    table file 'D,pred(F)' 1,sand
    ends 1 "rg-las --into a --curve 'F=pred(F)' file" 'is not numbers'
    gives "rg-las --into a --curve 'F=2*({pred(F)}=sand)' file | rg-las --bare" WELL,D,F 'W 1,1,2'
    ends 1 'rg-las --into a --curve F=D-10 file' 'which is the null'
}

@test "--into writes the file's decimals, and more where a value needs them" {
    las a 'VERS. 2.0 :' 'D.m :\nA. :' '1.0 100.000\n2.0 0.001\n3.0 3.000\n'
    gives "rg-las a | rg-las --into a --curve N=A/3 | rg-las | cut -d, -f4" N 33.333 0.0003333 1.000
}

@test "--into never rounds a measured value" {
    las a 'VERS. 2.0 :' 'D. :\nA. :' "$(seq -f '%g 15' 200)\n201 15.123456\n"
    gives "rg-las a | sed '1s/A/filled(A)/' | rg-las --into a --curve 'N=filled(A)' | rg-las | tail -n 1" 'W 1,201,15.123456,15.123456'
}

@test "--into converts a curve, and the depth, to the units of the file" {
    las a 'VERS. 2.0 :' 'D.ft :\nS.US/M :' '10 250\n20 -9\n'
    table file 'D[m],filled(S)[us/ft]' 3.048,76.2 6.096,91.44
    gives "rg-las --into a --curve 'F=filled(S)' file | rg-las | cut -d, -f4" 'F[US/M]' 250 300
}

@test "--into converts to a unit that is stated, or refuses it" {
    las a 'VERS. 2.0 :' 'D. :' '1\n'
    table file 'D,P[%]' 1,25
    gives 'rg-las --into a --curve A.v/v=P --curve B=P --curve C=2*P file | rg-las' 'WELL,D,A[v/v],B[%],C' 'W 1,1,0.25,25,50'
    ends 1 'rg-las --into a --curve A.m=P file' 'P has the unit % here'
}

@test "--into gives the file's unit to no column that was converted by hand" {
    las a 'VERS. 2.0 :' 'D. :\nS.US/M :' '1 250\n'
    table file 'D,filled(S)' 1,76.2
    ends 1 "rg-las --into a --curve 'F=filled(S)' file" 'may not be US/M'
    gives "rg-las --into a --curve 'F.us/ft=filled(S)' file | rg-las | cut -d, -f4" 'F[us/ft]' 76.2
    table file 'D,truth(S),pred(S)' 1,76.2,77
    gives "rg-las --into a --curve 'F=pred(S)' file | rg-las | cut -d, -f4" F 77
}

@test "--into keeps what is not ASCII" {
    las a 'VERS. 2.0 :' 'D. :' '1\n'
    table file D,Porøsitet 1,2
    gives 'rg-las --into a --curve Ø.µs/m=Porøsitet file | rg-las --curves | tail -n 1' 'W 1,Ø,µs/m,1,1,1,1,Porøsitet'
}

@test "--into declares one null, in the ~Well section, wherever that is or is not" {
    table file D,A 1,
    for header in '~V\n~C\nD. :' '~V\n~W\n~C\nD. :' '~V\n~C\nD. :\n~W\nWELL. X :' '~V\n~W\nNULL. : none\n~C\nD. :'; do
        printf '%b\n~A\n1\n' "$header" >a
        rg-las --into a --curve N=A file >b
        gives "awk '/^~/ { section = substr(\$1, 2, 1) } /NULL/ { print section, \$3 }' b" 'W -999.25'
    done
}

@test "--into follows a log that is indexed by time" {
    for day in '' 2024-01-31T; do
        las a 'VERS. 2.0 :' 'TIME. :\nA. :' "${day}12:00:01 2\n${day}12:00:02 3\n"
        gives 'rg-las a | rg-las --into a --curve N=2*A | rg-las | cut -d, -f4' N 4 6
        ends 1 'rg-las a | sed s/:02/:03/ | rg-las --into a --curve N=A' 'the index is'
    done
}

@test "--into keeps commas between values" {
    las a 'VERS. 2.0 :' 'D. :\nA. :' '1,2,\n'
    gives 'rg-las a | rg-las --into a --curve N=2*A | tail -n 1' 1,2,4
}

@test "--into finds the depth by its alias" {
    gives 'rg-las --alias MD=DEPTH las/A-1.las | rg-las --alias MD=DEPTH --into las/A-1.las --curve N=GR | rg-las --curves | grep -c ,300,1,2040,2189.5,GR' 1
}

@test "--create writes a file that reads back as the table" {
    rg-las las/A-1.las >table
    same table 'rg-las --create table | rg-las'
    gives "rg-las --create table | grep -E '^ (ST|NULL|WELL)' | tr -s ' ' | cut -d: -f1" \
        ' STRT .m 2040.0 ' ' STOP .m 2189.5 ' ' STEP .m 0.5 ' ' NULL . -999.25 ' ' WELL . A-1 '
}

@test "--create keeps a table of many blocks in order" {
    many 100000 | awk -F, -v OFS=, '{ $1 = NR == 1 ? "DEPT" : NR } 1' >table
    same table 'rg-las --create table | rg-las | cut -d, -f2-'
}

@test "--create gives uneven depths a step of 0, and writes no exponent" {
    table file D,A 3,1e-3 2, 0,5
    gives "rg-las --create file | tr -s ' ' | grep -E '^ (STEP|[0-9])'" ' STEP . 0 : STEP' ' 3 0.001' ' 2 -999.25' ' 0 5'
}

@test "--create makes names fit, and --curve chooses and converts" {
    table file 'D[m],a.b: c[deg C],zone' 1,100,upper
    ends 1 'rg-las --create file' 'zone is not numbers' --curve
    gives 'cut -d, -f1,2 file | rg-las --create | rg-las' 'WELL,DEPT[m],a_b__c[deg_C]' stdin,1,100
    gives "rg-las --create --curve 'T.degF=a.b: c' --curve U=zone=upper file | rg-las" 'WELL,DEPT[m],T[degF],U' stdin,1,212,1
}

@test "--create refuses what is not one well by depth" {
    ends 1 'rg-las las/*.las | rg-las --create' 'one well'
    ends 1 "printf 'D,A\n1,1\n,2\n' | rg-las --create" 'stdin:3: D is missing'
    ends 1 "printf 'D,A\n1,1\n3,2\n2,2\n' | rg-las --create" 'stdin:4: D turns back'
    ends 1 "printf 'D,a b,a_b\n1,1,1\n' | rg-las --create" 'two curves would be named a_b'
}

@test "a well's name cannot break the header of a new file" {
    ends 1 "printf 'WELL,D\n\"a\n~A\",1\n' | rg-las --create" 'does not fit on a line'
    gives "printf 'WELL,D\n~a : b.c,1\n' | rg-las --create | rg-las" WELL,INDEX '~a : b.c,1'
}

@test "a unit that starts with a dot is written with its zero" {
    table t 'D[.1in],A' 1,2
    gives "rg-las --create t | tr -s ' ' | grep '^ INDEX '" ' INDEX .0.1in : D'
}

@test "under --where, a new curve is null in the steps that are left out" {
    table t DEPT,GR 1,10 2,20 3,30 4,40
    rg-las --create t >a.las
    gives "rg-las --into a.las --curve 'G=GR' --where 'DEPT=2 or DEPT=3' t | rg-las --bare | cut -d, -f 4" G '' 20 30
    table runs DEPT,run,x 1,1,5 2,1,6 1,2,7 2,2,8
    gives "rg-las --into a.las --curve X=x --where run=2 runs | rg-las --bare | cut -d, -f 4" X 7 8
    ends 1 "rg-las --into a.las --curve X=x --where 'x>0' runs" runs:4
}

@test "--create names its index as LAS 2.0 allows, and says if that has no unit" {
    while read -r header wanted; do
        gives "printf '$header,GR\n1,5\n2,6\n' | rg-las --create | rg-las | head -n 1" "WELL,$wanted,GR"
    done <<'END'
MD[metres] DEPT[M]
height[ft] DEPT[ft]
Depth[m] Depth[m]
elapsed[s] TIME[s]
sample INDEX
END
    ends 0 "printf 'TVD,GR\n1,5\n' | rg-las --create" 'TVD is written as DEPT' 'TVD has no unit'
}

@test "--into does not wrap a step that stands on one line" {
    las a 'VERS. 2.0 :\nWRAP. YES :' 'D.m :\nA.x :' "1 $(printf '%75s' 5)\n2\n6\n"
    table file 'D,pred(A)' 1,7 2,8
    gives "rg-las --into a --curve 'N=pred(A)' file | rg-las | cut -d, -f4" 'N[x]' 7 8
}
