#!/usr/bin/env bats
# rg-join. Random problems are checked against a plain search in awk.

load helpers

make_tables() {
    table other d,v 20,200 10,100 40,300
    table rows d,k 12,a 5,b 30,c 39,d 20,e ,f 41,g
}

@test "nearest takes the lesser key on a tie, and rows keep their order" {
    make_tables
    gives 'rg-join --on d --match nearest other rows' d,k,v 12,a,100 5,b,100 30,c,200 39,d,300 20,e,200 ,f, 41,g,300
    says '6 of 7 rows found a match: 1 exact and 5 inexact' '1 row had no key'
}

@test "before takes the last key not above, and --within limits each kind" {
    make_tables
    column='other rows | sed 1d | cut -d, -f3 | paste -sd,'
    gives "rg-join --on d --match before $column" 100,,200,200,200,,300
    gives "rg-join --on d --match before --within 2 $column" 100,,,,200,,300
    gives "rg-join --on d --within 2 $column" 100,,,300,200,,300
    gives "rg-join --on d --within 0 $column" ,,,,200,,
    gives "rg-join --on d --match linear --within 10 $column" 120,,250,,200,,
}

@test "linear gives R's approx, and the nearer side's labels" {
    table other d,v,w,zone 10,1.5,1,a 20,-2,2,b 40,7,,c
    table rows d 12 20 37.5 41
    pinned 'rg-join --on d --match linear other rows' 1e-14 <<'END'
d,v,w,zone
12,0.8,1.2,a
20,-2,2,b
37.5,5.875,,c
41,,,
END
}

@test "distances go by the decimals as written" {
    table other d,v 0.1,a 0.3,b 3500.1,c
    table rows d 0.2 3500.2 3500.2001
    gives 'rg-join --on d --within 0.1 other rows' d,v 0.2,a 3500.2,c 3500.2001,
}

@test "--by matches within a group, under either name" {
    table tops well,top,zone A,0,upper A,10,lower B,5,upper
    table logs WELL,d A,12 B,12 C,12 B,4
    gives 'rg-join --on d=top --by WELL=well --match before tops logs' WELL,d,zone A,12,lower B,12,upper C,12, B,4,
    says 'such as "C"'
}

@test "NA among the groups' codes is refused" {
    table other r,d,v EU,1,5 NA,1,6 SA,1,7
    table rows r,d NA,1 EU,1
    ends 1 'rg-join --on d --by r other rows' other:3 "--na 'r=none'"
    gives 'rg-join --on d --by r --na r=none other rows' r,d,v NA,1,6 EU,1,5
}

@test "dates match across spellings and zones" {
    table prices date,price '2024-01-01,$5' '2024-02-01,"$1,200"'
    table sales date,n 31/01/2024,1 01/02/2024,2
    gives 'rg-join --on date --match before prices sales' date,n,price 31/01/2024,1,\$5 01/02/2024,2,\$1200
    gives 'rg-join --on date --match before --within 29d prices sales | cut -d, -f3' price '' \$1200
    table hourly at,t 2024-01-01T00:00:00Z,5 2024-01-01T01:00:00Z,6
    table rows at 2024-01-01T00:30:00Z 2024-01-01T02:15:00+02:00
    gives 'rg-join --on at --match linear hourly rows | cut -d, -f2' t 5.5 5.25
    gives 'rg-join --on at hourly rows | cut -d, -f2' t 5 5
    gives 'rg-join --on at --within 15min hourly rows | cut -d, -f2' t '' 5
    ends 1 'rg-join --on at --within 15m hourly rows' 'no unit of time'
    ends 1 'rg-join --on n=at hourly sales' 'holds numbers' 'holds dates'
}

@test "keys and --within are converted to the unit of the rows" {
    table core 'd[ft],v' 100,1 200,2
    table logs 'd[m]' 30.48 31.0896 31.09 60.96
    gives 'rg-join --on d --within 0 core logs' 'd[m],v' 30.48,1 31.0896, 31.09, 60.96,2
    gives 'rg-join --on d --within 2ft core logs' 'd[m],v' 30.48,1 31.0896,1 31.09, 60.96,2
    table more 'd[cm]' 6096
    gives 'rg-join --on d --within 0 core logs more | tail -n 1' 60.96,2
    ends 1 'rg-join --on d --within 2s core logs' 'cannot be converted'
    ends 1 "printf 'd[s]\n3\n' | rg-join --on d core" 'measure different things'
    gives "printf 'd\n199\n' | rg-join --on d core" d,v 199,2
    says 'taken to be in ft'
    make_tables
    ends 1 'rg-join --on d --within 2ft other rows' 'neither table'
}

@test "a key that stands twice, and a name in both tables, are refused" {
    make_tables
    table twice d,v 10,1 20,2 10.0,3
    ends 1 'rg-join --on d twice rows' 'twice:4: d 10 stands on line 2 too'
    table clash 'd,k[m]' 10,1
    ends 1 'rg-join --on d clash rows' 'both have a column named k'
    table other ,d,v 0,1,5 1,2,6
    gives "printf ',d\n0,2\n1,1\n' | rg-join --on d other" ,d,v 0,2,6 1,1,5
    says 'row index'
}

@test "a likely null is refused where it would be matched or interpolated" {
    make_tables
    table nulls d,v 10,1 20,-999 30,3
    ends 1 'rg-join --on d --match linear nulls rows' nulls:3 -999
    gives 'rg-join --on d --match linear --na -999 nulls rows | sed -n 2p' 12,a,
    gives 'rg-join --on d --match nearest --na -999 nulls rows | grep ^20' 20,e,
    table rows d 12.5 -999 13
    ends 1 'rg-join --on d other rows' rows:3 --trust=null
    gives 'rg-join --on d --trust=null other rows' d,v 12.5,100 -999,100 13,100
    gives 'rg-join --on d --match before other rows' d,v 12.5,100 -999, 13,100
    ends 1 "printf 'd,v\n10,1\n-999,2\n20,3\n' | rg-join --on d --within 1 - rows" stdin:3 -999
}

@test "numbers keep their values for the next tool" {
    table other 'd;v;note' '1,5;1.200,5;a,b' '2,5;2.400,5;c'
    table rows 'd;share' '1,5;12%' '2,5;8,5%'
    gives 'rg-join --on d other rows' d,share,v,note '1.5,12%,1200.5,"a,b"' 2.5,8.5%,2400.5,c
    table other 'd;v' '1;950' '2;1.100'
    ends 1 'rg-join --on d other rows' 'two ways'
}

@test "a table without rows matches nothing" {
    make_tables
    gives 'echo d,v | rg-join --on d - rows | sed -n 1,2p' d,k,v 12,a,
    gives 'echo d,k | rg-join --on d other' d,k,v
}

@test "keys that cannot be matched, and wrong usage, are refused" {
    make_tables
    ends 2 'rg-join other rows' --on
    ends 2 'rg-join --on d - <rows' 'only one'
    ends 2 'rg-join --on d --within -1 other rows' '0 or more'
    ends 1 'rg-join --on k=d other rows' 'holds text'
    ends 1 "printf 'd\n10\n9007199254740993\n' | rg-join --on d other" 'too many digits'
    seq 0 50000 | sed '1s/.*/d/; s/$/,v/' >large
    ends 1 'rg-join --on d --memory 1M large rows' 'past the limit of 1 MiB'
}

@test "a failure travels through, from either table" {
    make_tables
    ends 1 "printf 'd\n1\n#rg-failed: rg-las\n' | rg-join --on d other | cat" 'because rg-las failed'
    assert_line '#rg-failed: rg-join'
    ends 1 "printf 'd,v\n1,2\n#rg-failed: rg-las\n' | rg-join --on d - rows | cat" 'because rg-las failed'
    assert_output '#rg-failed: rg-join'
}

@test "a live row is answered before the next comes" {
    make_tables
    mkfifo in out
    rg-join --on d --match nearest other <in >out 3>&- &
    exec 5>in 6<out
    printf 'd,k\n12,a\n' >&5
    read -r -t 20 header <&6
    read -r -t 20 first <&6
    echo 39,b >&5
    read -r -t 20 second <&6
    exec 5>&-
    wait $!
    assert_equal "$header $first $second" 'd,k,v 12,a,100 39,b,300'
}

# search KIND WITHIN: keys are in whole tenths here, so that ties and limits are exact.
search() {
    awk -F, -v kind="$1" -v within="$2" '
        FNR == 1 { if (NR > 1) print $0 ",v"; next }
        { key = sprintf("%.0f", 10 * $2) + 0 }
        NR == FNR { n = ++count[$1]; keys[$1, n] = key; values[$1, n] = $3; next }
        {
            behind = ahead = 1e9
            for (i = 1; i <= count[$1]; i++) {
                gap = key - keys[$1, i]
                if (gap >= 0 && gap < behind) { behind = gap; low = values[$1, i] }
                if (gap < 0 && -gap < ahead) { ahead = -gap; high = values[$1, i] }
            }
            if (behind == 0 || kind == "before" || (kind == "nearest" && behind <= ahead)) { v = low; far = behind }
            else if (kind == "nearest") { v = high; far = ahead }
            else { v = low + (high - low) * behind / (behind + ahead); far = behind > ahead ? behind : ahead }
            print $0 "," (far <= within ? sprintf("%.15g", v) : "")
        }' other rows
}

@test "random problems agree with a plain search" {
    many 150 | awk -F, 'NR == 1 { print "g,d,v"; next } { d = sprintf("%.1f", 3000 + $2) }
        $1 != "g6" && !seen[$1, d]++ { print $1 "," d "," $3 }' >other
    many 3000 | awk -F, 'NR == 1 { print "g,d"; next } { printf "%s,%.1f\n", $1, 2999 + ($3 - 1000) / 4 }' >rows
    for kind in nearest before linear; do
        search "$kind" 1000 >wanted
        alike "rg-join --on d --by g --match $kind other rows" wanted
        search "$kind" 3 >wanted
        alike "rg-join --on d --by g --match $kind --within 0.3 other rows" wanted
    done
}

@test "many blocks give the same bytes at any thread count" {
    many 100000 >big
    many 300 | cut -d, -f1,2,4 | sed '1s/y/v/' >other
    same 'rg-join --on a --by g --match linear --threads 1 other big' \
        'cat big | rg-join --on a --by g --match linear --threads 3 other'
    same big 'rg-join --on a --by g other big | cut -d, -f1-5'
}

@test "core porosity finds the density log" {
    needs_data
    rg-join --na -999 --on DEPTH --within 0.1 data/wells/volve_{15_9-19,core}.csv | rg-describe >described
    assert_equal "$(cell described RHOB unit) $(cell described RHOB n)" 'g/cm3 728'
}

@test "a plug is not copied to depths far from the core, unless that is asked for" {
    { echo DEPTH,por && seq -f '%g,0.2' 2000 0.25 2005; } >core
    table near DEPTH 1990 2001 2017
    table far DEPTH 2001 2018
    gives 'rg-join --on DEPTH core near' DEPTH,por 1990,0.2 2001,0.2 2017,0.2
    ends 1 'rg-join --on DEPTH core far' far:3 '2018 is 13 from the nearest row of core' 'mostly 0.25 apart' --within
    gives 'rg-join --on DEPTH --within 0.1 core far' DEPTH,por 2001,0.2 2018,
    for option in '--within 20' --trust=range '--match before'; do
        gives "rg-join --on DEPTH $option core far" DEPTH,por 2001,0.2 2018,0.2
    done
    gives 'head -n 4 core | rg-join --on DEPTH - far' DEPTH,por 2001,0.2 2018,0.2
}

@test "a well that is spelt otherwise is pointed out, and one that is only like it is not" {
    table tops WELL,d,zone '115/9-F-1 A,0,x' '15/9-F-11 A,0,y' 'NO 15/9-F-1 A,0,z'
    table log WELL,d 15_9-f-1a,5
    ends 0 'rg-join --on d --by WELL tops log' 'such as "15_9-f-1a"; if that is its "NO 15/9-F-1 A"'
    gives 'head -n 3 tops | rg-join --on d --by WELL - log 2>&1 >joined | tail -n 1' \
        'rg-join: stdin lacks the WELL of 1 row, such as "15_9-f-1a"'
}

@test "whole numbers that may be identifiers are not given a neighbour's row" {
    table other id,left 101,no 104,yes
    table rows id,x 101,1 102,2 104,4
    ends 1 'rg-join --on id other rows' rows:3 'no row with id 102' '--match exact'
    gives 'rg-join --on id --match exact other rows' id,x,left 101,1,no 102,2, 104,4,yes
    says '2 exact and 0 inexact' 'such as "102"'
    gives 'rg-join --on id --within 1 other rows | sed -n 3p' 102,2,no
    gives 'grep -v ^102 rows | rg-join --on id other' id,x,left 101,1,no 104,4,yes
    gives '(cat rows; echo 103.5,3) | rg-join --on id other | sed -n 3p' 102,2,no
    for key in DEPTH tvd_ss 'height[m]'; do
        gives "sed '1s/id/$key/' rows | rg-join --on '$key=id' other | sed -n 3p" 102,2,no
    done
}

@test "a text key, and --by alone, match exactly" {
    table other id,v A17,1 B2,2 007,3 ,4
    table rows id,x B2,5 C9,6 A17,7 7,8 ,9
    for option in --on --by; do
        gives "rg-join $option id other rows" id,x,v B2,5,2 C9,6, A17,7,1 7,8, ,9,
    done
    ends 1 'rg-join --on id --match before other rows' 'only be matched exactly'
    ends 2 'rg-join --by id --within 1 other rows' 'needs --on'
    ends 1 '(cat other; echo B2,5) | rg-join --on id - rows' 'stdin:6: id "B2" stands on line 3'
}

@test "exact keys are compared as values, with all their digits, and within a group" {
    table other id,v 9007199254740993,a 9007199254740992,b 9999,c 1.0,d
    table rows id 9007199254740992 9007199254740993 9999 1
    gives 'rg-join --by id other rows | cut -d, -f 2' v b a c d
    table days day,v 2024-01-31,1 2024-02-01,2
    gives "printf 'day\n31/01/2024\n02/02/2024\n' | rg-join --by day days" day,v 31/01/2024,1 02/02/2024,
    table core 'd[ft],v' 100,1
    gives "printf 'd[m]\n30.48\n30.5\n' | rg-join --on d --match exact core" 'd[m],v' 30.48,1 30.5,
    table prices shop,item,price a,b1,1 ab,1,2 c,b1,3
    gives "printf 'shop,item\nc,b1\nab,1\na,1\n,b1\n' | rg-join --on item --by shop --match exact prices" shop,item,price c,b1,3 ab,1,2 a,1, ,b1,
}

@test "--other-names names the columns of a table without a header, and the advice says so" {
    table tops 'Upper sand,846' 'Lower shale,1313'
    table logs DEPT,GR 900,50 1400,90
    ends 1 'rg-join --on DEPT=top --match before tops logs' --other-names
    gives 'rg-join --on DEPT=top --match before --other-names zone,top tops logs' DEPT,GR,zone '900,50,Upper sand' '1400,90,Lower shale'
}

@test "times with a zone are not matched with times that have none, but days are" {
    table other t,v 2024-10-27T11:00:00Z,30 2024-10-27T12:00:00Z,40
    table rows t 2024-10-27T12:00:00
    ends 1 'rg-join --on t other rows' 'in other have a time zone'
    gives 'rg-join --on t --trust=units other rows' t,v 2024-10-27T12:00:00,40
    gives "printf 't\n2024-10-28\n' | rg-join --on t --match before other" t,v 2024-10-28,40
}
