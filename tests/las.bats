#!/usr/bin/env bats
# rg-las: reading.

load helpers
load las

@test "the sample wells are the sample table" {
    alike 'rg-las --bare las/*.las' 'cut -d, -f1,2,5- wells.csv' 0
}

@test "files give the union of their curves, with both nulls empty and twins renamed" {
    las a 'VERS. 2.0 :' 'D.m :\nGR.gAPI :\nGR.API :' '1 -9.0 5\n# note\n\n2 -999.25 6\n'
    las b 'VERS. 2.0 :' 'D.M :\nDT.us/ft :\ngr.API :' '3 70 7'
    gives 'rg-las a <(gzip <b)' 'WELL,D[m],GR[gAPI],GR_2[API],DT[us/ft]' 'W 1,1,,5,' 'W 1,2,,6,' 'W 1,3,7,,70'
    gives 'rg-las --curves a | sed -n 3,4p' 'W 1,GR,gAPI,0,0,,,' 'W 1,GR_2,API,2,1,1,2,'
}

@test "1.2 has the well's name after the colon, and 3.0 has text and other sections" {
    printf '~V\nVERS. 1.2:\n~W\nWELL. WELL: A, B\n~C\nD.m :\n~A\n1\n' >old
    gives 'rg-las --bare old' WELL,D '"A, B",1'
    printf '~Version\nVERS. 3.0:\nDLM. COMMA:\n~Log_Definition\nD.m :\nS. : {S}\n~Core_Definition\nX. :\n~Core_Data\n9\n~Log_Data[1]\n1,"a, b"\n2,\n' >new
    gives 'rg-las --bare new' WELL,D,S 'new,1,"a, b"' new,2,
    printf '~Log_Data[2] | Log_Definition\n3,c\n' >>new
    ends 1 'rg-las new' --log
    gives 'rg-las --bare --log 2 new' WELL,D,S new,3,c
}

@test "a step with too few values, and a file cut short, are errors" {
    las a 'VERS. 2.0 :' 'D.m :\nA. :\nB. :' '1 2 3\n2 -999.25-999.25\n'
    ends 1 'rg-las a' 'a:12: this depth step has 2 values'
    las a 'VERS. 2.0 :\nWRAP. YES :' 'D.m :\nA. :\nB. :\nC. :' '1\n2 3\n2\n4 5 6\n'
    ends 1 'rg-las a' 'a:16' 'depth alone'
    ends 1 'head -n 100 las/A-1.las | head -c -2 | rg-las' 'cut short'
    ends 0 'head -n 100 las/A-1.las | rg-las' 'though STOP says'
}

@test "old spellings of numbers are read, and text is noted" {
    las a 'VERS. 2.0 :' 'D.m :\nA. :' '1 1.5D+01\n2 2,5\n3 ****\n'
    gives 'rg-las a | cut -d, -f3' A 1.5e+01 2.5 '****'
    says 'a:12: A is "****"'
}

# names_are CURVE-LINE NAME
names_are() {
    las a 'VERS. 2.0 :' "D. :\n$1" '1 2\n'
    gives 'rg-las a | sed -n 1p' "WELL,D,$2"
}

# well_is VERSION WELL-LINES NAME
well_is() {
    las a "VERS. $1 :" 'D. :' '1\n' "$2"
    gives 'rg-las a' WELL,D "$3,1"
}

@test "curves are converted to the first unit that is stated, with or without --bare" {
    las a 'VERS. 2.0 :' 'D.m :\nDT. :\nT.DEGC :' '1 -9 20\n'
    las b 'VERS. 2.0 :' 'D.M :\nDT.US/F :\nP.V/V :' '2 60.50 .10\n'
    las c 'VERS. 2.0 :' 'D.F :\nDT.US/M :\nT.DEGF :\nP.PU :' '10 250 212 7\n20 -9 -999.25 -9\n'
    gives 'rg-las a b c' 'WELL,D[m],DT[US/F],T[DEGC],P[V/V]' 'W 1,1,,20,' 'W 1,2,60.50,,.10' 'W 1,3.048,76.2,100,0.07' 'W 1,6.096,,,'
    says 'converted D to m, DT to US/F'
    same 'rg-las a b c | sed 1d' 'rg-las --bare a b c | sed 1d'
}

@test "units that cannot be reconciled are refused" {
    las a 'VERS. 2.0 :' 'D.m :\nS.us/ft :' '1 60\n'
    las b 'VERS. 2.0 :' 'D.m :\nS.m/s :' '1 5000\n'
    ends 1 'rg-las a b' 'b: S has the unit m/s here, but us/ft in a' 'slowness' --trust=units
    gives 'rg-las --trust=units a b | cut -d, -f3' 'S[us/ft]' 60 5000
}

@test "a mnemonic may have dots, and so may a unit" {
    names_are 'S. Res..OHMM :' 'S. Res.[OHMM]'
    names_are 'S. Res.OHMM :' 'S. Res[OHMM]'
    names_are 'GR.RAW .API :' 'GR.RAW[API]'
    names_are 'RT .ohm.m : deep. Really' 'RT[ohm.m]'
    names_are 'TQ.kN.m :' 'TQ[kN.m]'
    names_are 'TDEP ..1IN :' 'TDEP[.1IN]'
}

@test "a unit is found after a blank, in brackets, and before a description with colons" {
    names_are 'DT. US/M :' 'DT[US/M]'
    names_are 'T.deg C :' 'T[deg C]'
    names_are 'DT.[us/m] :' 'DT[us/m]'
    names_are 'GR.API: gamma: raw' 'GR[API]'
    names_are 'GR.API:gamma: raw' 'GR[API]'
    names_are 'GR:1.API : gamma' 'GR:1[API]'
}

@test "an API code, a placeholder and a bare number are no units" {
    names_are 'GR.  45 310 01 00 : gamma' GR
    names_are 'GR._ :' GR
    names_are 'GR.1 :' GR
}

@test "a colon in a description does not lose the null" {
    for line in 'NULL. 9999 : Null value: absent' 'NULL.9999:Null value: absent' 'NULL. 9999: a : b' 'NULL. : 9999'; do
        las a 'VERS. 2.0 : CWLS: LAS' 'D. :\nA. :' '1 9999\n' "$line"
        gives 'rg-las a' WELL,D,A a,1,
    done
}

@test "the index is never null" {
    las a 'VERS. 2.0 :' 'D. :\nA. :' '-999.25 5\n0 0\n' 'NULL. 0 :'
    gives 'rg-las a' WELL,D,A a,-999.25,5 a,0,
}

@test "a well without a name takes its UWI, its API number or its file's" {
    well_is 1.2 'WELL. WELL:\nAPI. API NUMBER: 42\nUWI. UNIQUE WELL ID: 101' 101
    well_is 1.2 'WELL. WELL:\nAPI. API NUMBER: 42\nUWI. UNIQUE WELL ID:' 42
    well_is 1.2 'WELL. WELL:' a
    well_is 2.0 'WELL. UNKNOWN : WELL\nUWI. : UNIQUE WELL ID\nAPI. 42 : API' 42
}

@test "a well's name keeps its colons, wherever the version puts it" {
    well_is 1.2 'WELL. WELL: A: 1' 'A: 1'
    well_is 1.2 'WELL. A-1 : WELL' A-1
    well_is 2.0 'WELL. A : 1 : WELL' 'A : 1'
    well_is 2.0 'WELL. A:1 : Name: as licensed' A:1
}

@test "the version may follow the well" {
    printf '~W\nWELL. WELL: A-1\n~V\nVERS. 1.2:\n~C\nD. :\n~A\n1\n' >a
    gives 'rg-las a' WELL,D A-1,1
}

@test "commas and semicolons between values are told from decimal commas" {
    for data in ' 1.5,2.5,3' '1.5, 2.5, 3' '1.5,2.5,3,' '1,5;2,5;3' '1,5 2,5 3'; do
        las a 'VERS. 2.0 :' 'D. :\nA. :\nB. :' "$data\n"
        gives 'rg-las a' WELL,D,A,B 'W 1,1.5,2.5,3'
    done
    las a 'VERS. 2.0 :\nWRAP. YES :' 'D. :\nA. :\nB. :\nC. :' '1.5\n2.5,3,\n4\n2\n5,6,\n7\n'
    gives 'rg-las a' WELL,D,A,B,C 'W 1,1.5,2.5,3,4' 'W 1,2,5,6,7'
}

@test "text that looks like a number stays as it is" {
    las a 'VERS. 3.0 :' 'D. : {F}\nS. : code {S}\nN. :' '1 1.2D3 12D3\n2 1,5 5\n3 -9 6\n'
    gives 'rg-las a' WELL,D,S,N 'W 1,1,1.2D3,12D3' 'W 1,2,"1,5",5' 'W 1,3,,6'
}

@test "a colon within braces does not cut the line" {
    las a 'VERS. 3.0 :' 'T.s : time {hh:mm:ss}\nN[1].ms:echo {A:0}' '12:00:01 2\n' 'WELL. A-1 : Well {S: 8}'
    gives 'rg-las --curves a | cut -d, -f1-3,8' WELL,curve,unit,description 'A-1,T,s,time {hh:mm:ss}' 'A-1,N[1],ms,echo {A:0}'
}

@test "an alias names the first of its curves that a file has" {
    las a 'VERS. 2.0 :' 'D. :\nDEN.g/cc :\nrhoz.g/cc :' '1 2.1 2.2\n'
    las b 'VERS. 2.0 :' 'D. :\nDEN.K/M3 :' '2 2300\n'
    gives 'rg-las --bare --alias RHOB=RHOZ,DEN a b' WELL,D,DEN,RHOB 'W 1,1,2.1,2.2' 'W 1,2,,2.3'
}

@test "a curve keeps its own name from an alias, unless the list puts it later" {
    las a 'VERS. 2.0 :' 'D. :\nRHOB. :\nRHOZ. :' '1 2 3\n'
    gives 'rg-las --alias RHOB=RHOZ a | sed -n 1p' WELL,D,RHOB,RHOZ
    gives 'rg-las --alias RHOB=RHOZ,RHOB a | sed -n 1p' WELL,D,RHOB_2,RHOB
}

@test "an alias must be whole, and one that names nothing is noted" {
    ends 2 'rg-las --alias RHOB las/A-1.las' NAME=CURVE
    ends 0 'rg-las --alias PEF=PE las/A-1.las' 'no file has a curve of --alias PEF=PE'
}

@test "a tool that lacks a curve gives the alias for a customary other name" {
    rg-design -y DTS -x RHOB wells.csv | rg-linfit >model
    ends 1 'sed s/RHOB/ZDEN/ las/A-1.las | rg-las | rg-predict model' '--alias RHOB=ZDEN'
}

@test "a STOP between two steps is no news, but a lacking row is" {
    gives "sed '/^ *STOP/s/2189\\.5/2189.8/' las/A-1.las | tee longer | rg-las 2>&1 >table; grep -c 2189.8 longer" 1
    ends 0 'head -n -1 las/A-1.las | rg-las' 'ends at 2189, though STOP says 2189.5'
}

@test "files that call their depths otherwise get a note with the alias" {
    sed 's/^ *DEPTH *\./MD./' las/A-2.las >other.las
    ends 0 'rg-las las/A-1.las other.las' 'say --alias DEPTH=MD'
    gives 'rg-las --alias DEPTH=MD las/A-1.las other.las 2>&1 >table'
}

@test "no table option is passed over where a LAS file is read" {
    for option in '--na 0' '--dates dmy' '--censored half'; do
        ends 2 "rg-las $option well.las" 'table options are for --into and --create'
    done
}

# short_log STRT-UNIT CURVE-LINE...: its data is on standard input.
short_log() {
    printf '%s\n' '~V' 'VERS. 2.0 :' '~W' "STRT.$1 900 :" 'WELL. A :' '~C' "${@:2}" '~A'
    cat
}

@test "a depth without a unit has that of STRT, and one that conflicts is refused" {
    echo 900 | short_log M 'DEPT.M :' >a
    echo 3000 | short_log FT 'DEPT. :' >b
    echo 3000 | short_log FT 'DEPT.M :' >c
    echo 3000 | short_log FT 'DEPT.F :' >d
    gives 'rg-las a b d' 'WELL,DEPT[M]' A,900 A,914.4 A,914.4
    ends 1 'rg-las c' 'DEPT has the unit M, but STRT has FT'
    gives 'rg-las --trust=units c' 'WELL,DEPT[M]' A,3000
}

@test "a curve without a unit is refused where it fits an earlier file's only in another" {
    seq 60 100 | sed 's/.*/& &/' | short_log M 'DEPT.M :' 'DT.US/F :' >a
    seq 230 300 | sed 's/.*/& &/' | short_log M 'DEPT. :' 'DT. :' >b
    seq 70 110 | sed 's/.*/& &/' | short_log M 'DEPT. :' 'DT. :' >c
    ends 1 'rg-las a b' 'b: DT has no unit' '60 to 100 US/F of a' us/m
    ends 0 'rg-las a c && rg-las --trust=units a b'
}

@test "a whole LAS 3.0 file without a log is not called cut short" {
    table tops '~Version' 'VERS. 3.0 :' '~Well' 'WELL. A :' '~Tops_Definition' 'TOPN. :' '~Tops_Data | Tops_Definition' sand
    ends 1 'rg-las tops' 'holds no log'
}
