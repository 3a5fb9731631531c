#!/usr/bin/env bats
# The reader: rg-table(5).

load helpers

# same TEXT [OPTION]...: the file reads as the clean one does, for fitting and for predicting.
same() {
    printf '%b' "$1" >file
    gives "rg-design ${*:2} file" x,bias,y 1.5,1,2 -3,1,4.25 5,1,6
    printf 'x,y\n0,0\n1,2\n2,4\n' | rg-design | rg-linfit >model
    gives "rg-predict ${*:2} model file | cut -d, -f3" 'pred(y)' 3 -6 10
}

@test "separators are told apart" {
    same 'x;y\n1.5;2\n-3;4.25\n5;6\n'
    same 'x\ty\n1.5\t2\n-3\t4.25\n5\t6\n'
    same 'x|y\n1.5|2\n-3|4.25\n5|6\n'
    same '   x     y\n 1.5     2\n  -3\t4.25  \n   5     6'
    same 'sep=;\nx;y\n1.5;2\n-3;4.25\n5;6\n'
    same 'x:y\n1.5:2\n-3:4.25\n5:6\n' -d :
}

@test "line ends, marks, quotes, padding and empty rows are ordinary" {
    same '\xef\xbb\xbf"x","y"\r\n"1.5",2\r\n\r\n,\r\n-3 , "4.25"\r\n5,6\r\n\x1a'
    same 'x,y\r1.5,2\r-3,4.25\r5,6'
    same 'x,y,,\n1.5,2,,\n-3,4.25\n5,6,,\n'
    same 'x,y\n1.5,2,\n-3,4.25,\n5,6,\n'
}

@test "titles, comments, units and repeated headers are skipped with a note" {
    printf 'Run 7, east\n\nx,y\nm,s\n1.5,2\nx,y\nm,s\n-3,4.25\n5,6\n' >file
    gives 'rg-design file' 'x,"bias(unit x[m]; unit y[s]; header x; header y)",y' 1.5,1,2 -3,1,4.25 5,1,6
    says '1 line above' 'file:4: skipped a row of units' '2 lines that repeat'
    same '# a "note, here\n# x y\n1.5 2\n-3 4.25\n5 6\n'
    same 'Export,\nx,y\n1.5,2\n\xef\xbb\xbf"x","y"\n-3,4.25\n5,6\n'
    same '7,8\n9,9\nx,y\n1.5,2\n-3,4.25\n5,6\n' --skip 2
    same '1.5,2\n-3,4.25\n5,6\n' --names x,y
    same '0,1\n1.5,2\n-3,4.25\n5,6\n' --header --names x,y
}

@test "decimal commas are read where there is no doubt, and --decimal settles the rest" {
    same 'x;y\n1,5;2\n-3;4,25\n5;6\n'
    same 'x,y\n"1,5",2\n-3,"4,25"\n5,6\n' --decimal comma
    table doubt 'x;y' '1,234;2' '5,678;3'
    ends 1 'rg-design doubt' 'doubt:2: column x' --decimal
    gives 'rg-design --decimal comma doubt' x,bias,y 1.234,1,2 5.678,1,3
    gives 'rg-design --decimal point doubt' x,bias,y 1234,1,2 5678,1,3
    table mixed 'x;y' '1,5;2' '2,5;3' '1.234;4'
    ends 1 'rg-design mixed' mixed:4 --decimal
    table torn x 1,5 2,5
    ends 1 'rg-design torn' torn:1 -d
}

@test "numbers in fancy dress never become categories" {
    for value in '"1,5"' '(7)' '12 34'; do
        table file x,y "$value,1" "$value,2" "$value,3"
        ends 1 'rg-design file' 'file:2: column x'
    done
    table file x,y '"1,234.5",1' '−2,2' '"5,678",3' '9 000.5,4'
    gives 'rg-design file' x,bias,y 1234.5,1,1 -2,1,2 5678,1,3 9000.5,1,4
}

@test "a stray word is an error however early or often it stands" {
    table file x,y n/d,1 n/d,2 n/d,3 7,4
    ends 1 'rg-design file' 'file:2: column x: "n/d"' --na
    (echo x,y && seq 1500 | sed 's/^/-,/' && echo 7,1) >late
    ends 1 'rg-design late' late:1502 --na
}

@test "a first row that could be either is refused" {
    table file 0,1,2 5,6,7
    ends 1 'rg-design file' --header --no-header
    gives 'rg-design --no-header file' c1,c2,bias,c3 0,1,1,2 5,6,1,7
    table years name,2019,y a,5,6 a,7,8
    gives 'rg-design -x 2019 years' '{2019},bias,y' 5,1,6 7,1,8
}

@test "R's row names are an index" {
    table file '"x" "y"' '"1" 5 6' '"2" 7 8'
    gives 'rg-design file' x,bias,y 5,1,6 7,1,8
}

@test "missing marks become empty fields, numbers by value" {
    table file x,y na,1 '#N/A,2' -999.2500,3 -9.0,4 gone,5 1,6
    gives 'rg-design --na -9,gone file' 'x,"bias(na -9,gone)",y' ,1,1 ,1,2 ,1,3 ,1,4 ,1,5 1,1,6
    table kept x,y -999.25,1 -998,2
    gives 'rg-design --na none kept' 'x,bias(na none),y' -999.25,1,1 -998,1,2
}

@test "an undeclared null is refused wherever it stands, unless filtered out or trusted" {
    many 40000 | awk -F, -v OFS=, 'NR % 13000 == 0 { $2 = -200 } 1' >file
    ends 1 'rg-design -y y file >/dev/null' 'file:13000: column a: -200 stands 3 times' '--na -200'
    ends 0 'rg-design -y y --trust file >/dev/null'
    ends 0 "rg-design -y y --where 'a>=0' file >/dev/null"
    echo g1,-101,1000,1,1 >>file
    ends 0 'rg-design -y y file >/dev/null'
}

@test "an error has its true line after skipped lines and quoted breaks" {
    printf 'Title\r\n\r\nnote,x,y\r\n"a\r\nb",1,2\r\n"c""\nd",3,4\r\n\r\ne,5,oops\r\nf,6,7\r\n' >file
    ends 1 'rg-design -x x file' 'file:9: column y'
}

@test "lines are counted right across blocks, wherever a CRLF is cut" {
    for pad in '' 1 11 111 1111; do
        (printf 'x,y\r\n1%s,2\r\n' "$pad" && awk 'BEGIN { for (i = 0; i < 120000; i++) printf "1,2\r\n" }' && printf '1\r\n') >file
        ends 1 'rg-design file >/dev/null' 'file:120003: this row has 1 field'
    done
}

@test "an inch mark does not disturb the cutting of blocks" {
    many 40000 | sed '2,$s/^g\(.\)/\1.5"/' >file
    rg-design -y y file | rg-linfit >model
    assert_equal "$(key model rows) $(grep -c '^# level' model)" '40000 7'
}

@test "bad rows are skipped and counted only on request" {
    table file x,y 1,2 3 4,5,6 '"7"x,8' z,9 10,11 12,13
    gives 'rg-design --bad-rows skip file' x,bias,y 1,1,2 10,1,11 12,1,13
    says 'skipped 4 bad rows' file:3
    table open x,y 1,2 '"3,4' 5,6
    ends 1 'rg-design --bad-rows skip open' 'open:3: a quote opens'
}

@test "several files are matched by name, each in its own dialect" {
    table a x,y 1,2
    printf 'Y;X;z\n4,5;3;0\n' | gzip >b
    gives 'rg-design a b' x,bias,y 1,1,2 3,1,4.5
    table c x,why 5,6
    ends 1 'rg-design a c' 'c: no column is named y'
}

@test "a name that stands twice is refused only if it is used" {
    table file a,a,x,y 1,2,3,4
    gives 'rg-design --drop a file' x,bias,y 3,1,4
    ends 1 'rg-design -x a file' 'two columns are named a'
}

@test "gzip members are joined, and damage is an error" {
    (printf 'x,y\n1,2\n' | gzip && printf '3,4\n' | gzip) >file
    gives 'rg-design <file' x,bias,y 1,1,2 3,1,4
    ends 1 'head -c -5 file | rg-design' 'cut short'
    ends 1 '(head -c -8 file && printf 12345678) | rg-design' damaged
}

@test "what is no table is named, with the command that converts it" {
    ends 1 'iconv -t UTF-16LE heights.csv | rg-design' iconv
    ends 1 "printf 'PK\3\4abc' | rg-design" xlsx2csv
    ends 1 'rg-design las/A-1.las' rg-las
    ends 1 'rg-design las' 'Is a directory'
}

@test "each limit is refused within caps on memory and time" {
    needs_plain_build
    caps='ulimit -v 300000 -t 10; set +o pipefail;'
    ends 1 "$caps (echo x,y; tr '\0' 7 </dev/zero) | rg-design" 'stdin:2' '16 MiB'
    ends 1 "$caps tr '\0' , </dev/zero | rg-design" '16 MiB'
    ends 1 "$caps (printf 'x,y\n1,2\n\"'; yes) | rg-design" 'stdin:3' '16 MiB'
    ends 1 "$caps seq -s, -f c%g 140000 | rg-design" '131,072 columns'
    ends 1 "$caps (echo z,x,y; seq 1e9 | sed 's/$/,2,1/') | rg-design -x 'cat(z)*x' | rg-linfit" '5,000 coefficients' 'cat(z)'
    ends 2 "$caps rg-design -x '$(printf 'abs(%.0s' {1..65})GR$(printf ')%.0s' {1..65})' logs.csv" '64 deep'
    ends 1 "$caps yes '# a' | tr -d '\n' | rg-las" '16 MiB'
}

@test "a live stream is answered row by row, and a bad row ends it at once" {
    printf 'x,y\n0,0\n1,2\n2,4\n' | rg-design | rg-linfit >model
    mkfifo in out
    rg-predict --names x model <in >out 2>errors 3>&- &
    exec 5>in 6<out
    echo 1 >&5
    read -rt 20 _ <&6
    for expected in 1,2 2,4 3,6 '#rg-failed: rg-predict'; do
        read -rt 20 line <&6
        assert_equal "$line" "$expected"
        case $line in 1,*) echo 2 ;; 2,*) echo 3 ;; 3,*) echo oops ;; esac >&5
    done
    grep -c 'stdin:4' errors
}

@test "a first row with a bad value is not taken for units" {
    for row in 'A,<0.1,2' 'A,ND,ND' 'A,#DIV/0!,#VALUE!' 'A,-,-' 'A,inf,inf' 'A,low,'; do
        table file id,x,y "$row" B,2,3 C,4,5
        ends 1 'rg-design -x x file' 'file:2: column'
    done
    table file id,x,y '-,1/s,%' B,2,3
    gives 'rg-design -x x file' 'x,"bias(unit x[1/s]; unit y[%]; header x; header y)",y' 2,1,3
}

@test "units that cannot be reconciled between files are refused" {
    table a x,y m,s 1,2
    table b y,x s,kg 3,4
    ends 1 'rg-design a b' 'b: x has the unit kg here, but m in a' --trust=units
}

@test "a header that comes again in another order is never skipped" {
    table file x,y 1,2 2,3 y,x 5,6 7,8
    ends 1 'rg-design --bad-rows skip file' file:4 'another order'
}

@test "R's row names are an index between commas too" {
    table file '"x","y"' '"1",5,6' '"2",7,8'
    gives 'rg-design file' x,bias,y 5,1,6 7,1,8
}

@test "a later file's column cannot stand in for two" {
    table a t,T,y 1,10,1
    table b t,u,y 3,50,1
    ends 1 'rg-design a b' 'b: no column is named T'
}

@test "a constant longitude is no null, but a block of nulls is" {
    table file lon,y -104.5,1 -104.5,2 -104.5,3
    ends 0 'rg-design file'
    (echo x,y && seq 90000 | sed 's/^/-200,/' && seq 200000 | sed 's/^/5,/') >file
    ends 1 'rg-design file >/dev/null' 'file:2: column x: -200 stands 90000 times'
}

@test "two customary nulls do not hide each other, in one block or far apart" {
    table file x,y 1,2 -999,3 2,5 -999.9,1 3,6 4,9
    ends 1 'rg-design file' 'file:5: column x' '--na -999.9'
    ends 1 'rg-design --na -999.9 file' 'file:3: column x' '--na -999'
    ends 0 'rg-design --na -999.9 --na -999 file'
    { printf 'x,y\n-600,1\n-999.9,1\n' && seq -f '%g,1' 300000 && echo -999,1; } >long
    ends 1 'rg-design long >/dev/null' 'long:3: column x'
    table depths x,y -999,1 -998.5,2 -998,4
    ends 0 'rg-design depths'
}

@test "a note that many files call for is given once, and the rest are counted" {
    for file in a b c; do
        printf 'Run 7\n\ngr,dt\nAPI,us/ft\n40,70\ngr,dt\n50,80\n' >$file
    done
    ends 0 'rg-design a b c' 'a:4: skipped a row of units' 'skipped a row of units in 2 more files' \
        'above the table in 2 more files' 'repeat the header in 2 more files'
    [[ ${stderr?} != *'b:'* ]]
}

@test "a header may name its columns by years or wavelengths" {
    gives "printf 'country,2019,2020,2021\nNO,5,7,6\nSE,4,4,9\n' | rg-design -x '{2019}' | sed -n 2p" 5,1,6
    gives "(echo id,\$(seq -s, 900 2.5 915); echo a,1,5,2,4,4,7,3) | rg-design -x '{905.0}' | sed -n 2p" 2,1,3
    ends 1 "printf 'NO,2019,2020,2021\nSE,2001,2002,2003\n' | rg-design" 'cannot tell'
    ends 1 '(seq -s, 900 2.5 915; echo 1,5,2,4,4,7,3) | rg-design' 'cannot tell'
}

@test "a bare NA among codes in quotes is missing, as R writes it" {
    table t '"region","y"' '"EU",1' NA,2 '"SA",3' '"EU",4'
    gives 'rg-design --trust=identifier t | sed -n 3p' ,1,2
    ends 1 "sed 's/^NA/\"NA\"/' t | rg-design" 'NA stands among labels'
    ends 1 "tr -d '\"' <t | rg-design" 'NA stands among labels'
}

@test "100,000 columns are matched between files, in any case, in time that grows with their number" {
    needs_plain_build
    (seq -s, -f c%g 100000; seq -s, 100000 | sed 's/[0-9]*5,/,/g') >lower
    (seq -s, -f C%g 100000 -1 1; seq -s, 100000) >upper
    gives "ulimit -t 60; rg-describe --header lower upper | sed -n '2p; 6p' | cut -d, -f 1,4,9" c1,2,100000 c5,1,99996
    gives "ulimit -t 60; rg-design --header --trust -x 'lag(.,1)' lower upper | tail -n 1 | cut -d, -f 1-3" 1,2,3
}
