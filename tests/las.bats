#!/usr/bin/env bats
# rg-las.

load helpers

# las FILE VERSION-LINES CURVE-LINES DATA
las() {
    printf '%b' "~Version\n$2\n~Well\nNULL. -9 :\nWELL. W 1 : WELL\n~Curve\n$3\n~A\n$4" >"$1"
}

@test "the sample wells are the sample table" {
    alike 'rg-las las/*.las' 'cut -d, -f1,2,5- wells.csv' 0
}

@test "files give the union of their curves, with both nulls empty and twins renamed" {
    las a 'VERS. 2.0 :' 'D.m :\nGR.gAPI :\nGR.API :' '1 -9.0 5\n# note\n\n2 -999.25 6\n'
    las b 'VERS. 2.0 :' 'D.M :\nDT.us/ft :\ngr.API :' '3 70 7'
    gives 'rg-las a <(gzip <b)' WELL,D,GR,GR_2,DT 'W 1,1,,5,' 'W 1,2,,6,' 'W 1,3,7,,70'
    gives 'rg-las --curves a | sed -n 3,4p' 'W 1,GR,gAPI,0,0,,,' 'W 1,GR_2,API,2,1,1,2,'
}

@test "a unit that differs between files is refused" {
    las a 'VERS. 2.0 :' 'D.m :' '1\n'
    las b 'VERS. 2.0 :' 'D.ft :' '1\n'
    ends 1 'rg-las a b' 'D is in ft here, but in m in a'
    ends 0 'rg-las --trust a b'
}

@test "1.2 has the well's name after the colon, and 3.0 has text and other sections" {
    printf '~V\nVERS. 1.2:\n~W\nWELL. WELL: A, B\n~C\nD.m :\n~A\n1\n' >old
    gives 'rg-las old' WELL,D '"A, B",1'
    printf '~Version\nVERS. 3.0:\nDLM. COMMA:\n~Log_Definition\nD.m :\nS. : {S}\n~Core_Definition\nX. :\n~Core_Data\n9\n~Log_Data[1]\n1,"a, b"\n2,\n' >new
    gives 'rg-las new' WELL,D,S 'new,1,"a, b"' new,2,
    printf '~Log_Data[2] | Log_Definition\n3,c\n' >>new
    ends 1 'rg-las new' --log
    gives 'rg-las --log 2 new' WELL,D,S new,3,c
}

@test "a step with too few values, and a file cut short, are errors" {
    las a 'VERS. 2.0 :' 'D.m :\nA. :\nB. :' '1 2 3\n2 -999.25-999.25\n'
    ends 1 'rg-las a' 'a:12: this depth step has 2 values'
    las a 'VERS. 2.0 :\nWRAP. YES :' 'D.m :\nA. :\nB. :\nC. :' '1\n2 3\n2\n4 5 6\n'
    ends 1 'rg-las a' 'a:16' 'depth alone'
    ends 1 'head -n 100 las/A-1.las | head -c -2 | rg-las' 'cut short'
    ends 0 'head -n 100 las/A-1.las | rg-las' 'though STOP says'
}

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
    gives 'rg-las b | cut -d, -f2-5,9' D,A,B,P,T 1,2,3,0.6666666666666666,3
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
    rg-las las/A-1.las | sed '1s/GR/"a:\n~A"/' >table
    for curve in 'A B' 'A:B' '~A' '#A' 'A.u v' 'A.u:v' $'A\n~Other'; do
        run rg-las --into las/A-1.las --curve "$curve=DT" table
        assert_failure 2
    done
    ends 1 'rg-las --into las/A-1.las --curve gr=DT table' already
    rg-las --into las/A-1.las --curve $'N=a:\n~A' table | rg-las --curves | grep -c '^A-1,N,,300,'
}

@test "old spellings of numbers are read, and text is noted" {
    las a 'VERS. 2.0 :' 'D.m :\nA. :' '1 1.5D+01\n2 2,5\n3 ****\n'
    gives 'rg-las a | cut -d, -f3' A 1.5e+01 2.5 '****'
    says 'a:12: A is "****"'
}

@test "--into refuses text, and a value that would read back as the null" {
    las a 'VERS. 2.0 :' 'D.m :' '1\n'
    table file 'D,pred(F)' 1,sand
    ends 1 "rg-las --into a --curve 'F=pred(F)' file" 'must be numbers'
    gives "rg-las --into a --curve 'F=2*({pred(F)}=sand)' file | rg-las" WELL,D,F 'W 1,1,2'
    ends 1 'rg-las --into a --curve F=D-10 file' 'which is the null'
}
