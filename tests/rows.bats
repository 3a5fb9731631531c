#!/usr/bin/env bats
# What is no row of data, and what is no table: rg-table(5).

load helpers

@test "JSON is named, with the command that converts it" {
    table lines '{"x":1,"y":2}' '{"x":2,"y":4}'
    ends 1 'rg-design lines' 'JSON Lines' 'jq -rs'
    table list '[' '  {' '    "x": 1' '  }' ']'
    ends 1 'rg-design list' 'this is JSON' 'jq -r'
    table document '{"rows": [{"x":1}]}'
    ends 1 'rg-design document' 'jq .KEY'
    table arrays '[1,2]' '[3,4]'
    ends 1 'rg-design arrays' 'JSON Lines'
}

@test "brackets in a header are not JSON" {
    table file '[x],[y]' '1,2'
    ends 0 'rg-design file'
}

@test "bzip2 is named at any level" {
    for level in 1 5 9; do
        ends 1 "printf 'BZh${level}1AY&SYabc' | rg-design" bzip2 bzcat
    done
}

@test "tar is named, inside gzip too" {
    ends 1 'tar -chf - heights.csv | rg-design' 'tar archive' 'tar -xOf'
    ends 1 'tar -czhf - heights.csv | rg-design' 'tar archive'
}

@test "gzip with trailing zeros is read" {
    gives "(printf 'x,y\n1,2\n' | gzip && head -c 70000 /dev/zero) | rg-design" x,bias,y 1,1,2
}

@test "a header on two lines is refused, with a remedy that works" {
    table comments '#   decimal   monthly' '#   date      average' '1958.2 315.7' '1958.3 317.4'
    table plain decimal,monthly 'dating,average' 1958.2,315.7 1958.3,317.4
    table uneven '   decimal   monthly  mean' '   date      average' '1958.2 315.7' '1958.3 317.4'
    table units '# depth gr' '# m API' '1958.2 315.7' '1958.3 317.4'
    for file in comments plain uneven units; do
        ends 1 "rg-design $file" "$file:2" '--skip 2 --names'
        gives "rg-design --skip 2 --names x,y $file" x,bias,y 1958.2,1,315.7 1958.3,1,317.4
    done
    gives 'rg-design --header plain | sed 1d' 1958.2,1,315.7 1958.3,1,317.4
}

@test "merged cells above repeated names are a stacked header" {
    table file ,Rain,,Wind, day,low,high,low,high 1,2,3,4,5 2,3,4,5,7
    ends 1 'rg-design file' file:2 --names
}

@test "prose above a header, and units in words below it, are not stacked" {
    table prose '# my data' '# x y' '1 2' '3 5'
    gives 'rg-design prose' x,bias,y 1,1,2 3,1,5
    table words x,y years,dollars 1,2 3,5
    gives 'rg-design words | tail -n 2' 1,1,2 3,1,5
}

@test "a header one field short stands above row names, with any separator" {
    for separator in ' ' '\t' ';' '|' ','; do
        printf 'x,y\nMazda,5,6\nFiat,7,8\n' | tr , "$separator" >file
        gives 'rg-design file' x,bias,y 5,1,6 7,1,8
    done
    printf 'x\ty\n17\t5\t6\n3\t7\t8\n' >shuffled
    gives 'rg-design shuffled' x,bias,y 5,1,6 7,1,8
}

@test "a tab at the end of each row makes no row names" {
    printf 'x\ty\n1\t5\t\n2\t7\t\n' >file
    gives 'rg-design file' x,bias,y 1,1,5 2,1,7
}

@test "stray quotes that swallow rows are refused, wherever they open" {
    table first note,x,y ok,1,2 '"top,2,4' ok,3,6 'base",5,10' ok,6,12
    table last x,y,note 1,2,ok '2,4,"top' '5,10,base"' 6,12,ok
    table ditto note,x,y ok,1,2 '",2,4' '",3,6' ok,6,12
    for file in first last ditto; do
        ends 1 "rg-design -x x -y y $file" "$file:3: column note" --trust=quote
        ends 0 "rg-design -x x -y y --trust=quote $file"
    done
}

@test "swallowed rows are never skipped as one bad row" {
    table numeric x,y 1,2 '"2,4' 3,6 '5",10' 6,12
    ends 1 'rg-design --bad-rows skip numeric' numeric:3 quote
    table ragged a,b,y p,q,2 '"p,q,4' 'p,q",6' p,q,12
    ends 1 'rg-design --bad-rows skip ragged' ragged:3 quote
}

@test "an address on two lines is one field" {
    table file x,address,y '1,"Flat 2, High Street' 'Leeds, UK",2' 3,none,4
    gives 'rg-design -x x file' x,bias,y 1,1,2 3,1,4
}

@test "a sum is refused wherever it stands and whatever it is called" {
    rows=('a,40,70' 'b,60,50' 'c,80,35' 'd,55,61')
    table footnote w,x,y "${rows[@]}" Summe,235,216 'Source: survey,,'
    ends 1 'rg-design -x x footnote' footnote:6 Summe --trust=total
    table middle w,x,y "${rows[@]}" ,235,216 "${rows[@]}"
    ends 1 'rg-split --part train middle' middle:6
    table subtotal w,x,y e,31,17 f,12,90 "${rows[@]}" North,235,216 g,1,2
    ends 1 'rg-design -x x subtotal' subtotal:8 'the 4 rows above'
}

@test "a printed total may be rounded, and leave cells empty" {
    table file year,x,y 2001,10.1,7.3 2002,20.4,5.2 2003,30.2,3.9 2004,15.3,6.1 ,76.1,22.4
    ends 1 'rg-design file' file:6
}

@test "a total that is filtered out is not refused, and hides no other" {
    rows=('a,40,70' 'b,60,50' 'c,80,35' 'd,55,61')
    table file w,x,y "${rows[@]}" sub,235,216 "${rows[@]}" sub,235,216 all,470,432
    ends 1 "rg-design -x x --where 'w!=\"sub\"' file" file:12
    ends 0 "rg-design -x x --where 'x<200' file"
}

@test "a row that adds up in only some columns is data" {
    table file x,z,y 40,1,70 60,2,50 80,3,35 55,4,61 235,5,216
    ends 0 'rg-design file'
}

@test "the total of a long table is found at any thread count" {
    many 60000 | awk -F, '{ print; a += $2; b += $3; y += $4; hit += $5 }
        END { printf "all,%.2f,%.2f,%.2f,%d\ng1,1,1000,1,1\n", a, b, y, hit }' >file
    for threads in 1 3; do
        ends 1 "rg-design --threads $threads -y y file >/dev/null" file:60002 '60000 rows'
    done
}

@test "small counts that add up by chance are data" {
    for seed in $(seq 20); do
        awk -v seed="$seed" 'function next_() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
            BEGIN {
                seed *= 7919; print "x,y"
                for (i = 0; i < 2000; i++) { x = int(-5 * log(next_())); print x "," 2 * x + int(3 * next_()) }
            }' >file
        ends 0 'rg-design file >/dev/null'
    done
}

@test "a second table is refused, and skipping bad rows does not pool it" {
    first=('x,y' '1,2' '2,4' '3,6')
    table titled "${first[@]}" '' 'Annual figures' x,y 100,1
    table padded "${first[@]}" , 'Annual figures,' x,y 100,1
    table renamed "${first[@]}" year,total 100,1
    table wider "${first[@]}" '' year,total,mean 100,1,2
    for file in titled padded renamed wider; do
        ends 1 "rg-design $file" 'second table'
        ends 1 "rg-design --bad-rows skip $file" 'second table'
    done
    ends 1 'rg-design --na year,total renamed' 'renamed:5' 'second table'
}

@test "a title in a text column does not let a second table pass" {
    table file w,x,y a,1,2 b,2,4 Annual,, w,x,y c,100,1
    ends 1 'rg-design -x x file' file:5 'second table'
}

@test "a second table is found wherever a block ends" {
    # The first block ends near row 65,536.
    for rows in $(seq 65528 65538); do
        (echo x,y && yes 1,2 | head -n "$rows" || true) >file
        printf '\nAnnual\nx,y\n100,1\n' >>file
        ends 1 'rg-design --bad-rows skip file >/dev/null' "file:$((rows + 4))" 'second table'
    done
}

@test "footnotes and bad rows are no second table" {
    table file x,y 1,2 n/d,n/d 3,6 '' 'Source: survey,of 2020'
    gives 'rg-design --bad-rows skip file' x,bias,y 1,1,2 3,1,6
}

@test "a row of dashes, or of known units beside a repeated label, is a row of units" {
    table dashes x,y -,- 1,2 3,5
    gives 'rg-design dashes' x,bias,y 1,1,2 3,1,5
    table remarks x,y,note m,s,checked 1,2,checked 3,5,checked
    gives 'rg-design -x x -y y remarks | tail -n 2' 1,1,2 3,1,5
}

@test "an index column is no default predictor" {
    for name in '' ...1 'Unnamed: 0'; do
        table file "$name,x,y" 1,10,21 2,30,61
        gives 'rg-design file' x,bias,y 10,1,21 30,1,61
    done
}

@test "a customary null of either sign is refused, with a remedy that works" {
    for null in 9999 999.25 -9.99 -99 -9999.99 32767 -32768 1e+30 -3.4e+38; do
        (echo x,y && seq -f %g,1 40 140 && echo "$null,1") >file
        ends 1 'rg-design file' 'file:103: column x' --na --trust=null
        ends 0 "rg-design --na $null file"
    done
}

@test "a null between the values and zero is refused" {
    (echo x,y && seq -f %g,1 -3000 -2500 && echo -999,1) >file
    ends 1 'rg-design file' '--na -999'
}

@test "top codes, prices and the masses of stars are data" {
    for values in '0 500 980 999 999' '0.99 1.99 9.99' '99 199 499 999' '20 35 45 99' '2e29 4e30 6e31'; do
        (echo x,y && tr ' ' '\n' <<<"$values" | sed 's/$/,1/') >file
        ends 0 'rg-design file'
    done
}

@test "a day that is numbered 9999 is no null" {
    table file day,y 1971-01-01,1 1972-01-01,2 1997-05-18,3
    ends 0 'rg-design file'
}

@test "no null hides another" {
    (echo x,y && seq -f %g,1 40 140 && printf '%s,1\n' 9999 9999.9 -999 -200 -200 -200) >file
    ends 1 'rg-design file' '--na -999.'
    ends 1 'rg-design --na -999 file' '--na 9999.9.'
    ends 1 'rg-design --na -999,9999.9 file' '--na 9999.'
    ends 1 'rg-design --na -999,9999.9,9999 file' '--na -200.'
    ends 0 'rg-design --na -999,9999.9,9999,-200 file'
}

@test "a null is known by its figures in the file, whatever unit it is converted to" {
    table metres 'x[m],y' 1,2 2,4
    table feet 'x[ft],y' 3,2 9999,4
    ends 1 'rg-design metres feet' feet:3 '--na 9999.'
}

@test "a null ends an endless stream" {
    printf 'x,y\n1,2\n2,4\n3,7\n' >training
    for term in x 'abs(x)'; do
        rg-design -x "$term" training | rg-linfit >model
        ends 1 "(printf 'x\n2\n9999\n' && yes 2) | timeout 20 rg-predict model >/dev/null" stdin:3 '--na 9999'
    done
}

@test "a stream that climbs past 99 and 999 has no null" {
    (echo x,y && seq 50 | sed 's/.*/&,&/') | rg-design | rg-linfit >model
    ends 0 '(echo x && seq 2000) | rg-predict --trust=range model >/dev/null'
}

@test "two lines of names that fit no column count are refused too" {
    table file '#       decimal   monthly mean' '#       date      ppm' '1958 3 1958.2 315.7 1' '1958 4 1958.3 317.4 2'
    ends 1 'rg-design file' file:2 --names
    gives 'rg-design --names a,b,c,d,e -x c -y d file' c,bias,d 1958.2,1,315.7 1958.3,1,317.4
}

@test "units that blanks leave unplaced are given to no column" {
    table file 'n  x   y' '   ft  m' '1  2   3' '2  4   7'
    gives 'rg-design file' n,x,bias,y 1,2,1,3 2,4,1,7
}

@test "a sum of small whole numbers is refused" {
    table file x,y 1,2 2,4 3,6 4,8 10,20
    ends 1 'rg-design file' file:6
}

@test "a second table is not split with the first" {
    table file x,y 1,2 2,4 3,6 '' year,z 2001,1 2002,2
    ends 1 'rg-split --part test file' file:6 'second table'
    gives 'rg-split --trust=table --part test file | wc -l' 2
}

@test "a last row labelled as a summary is refused, unless that is a level" {
    for label in Average MEAN Median: sum; do
        table file w,x,y a,1,7 b,2,5 a,6,3 "$label,3,5" 'Source: survey,,'
        ends 1 'rg-design -x x file' file:5 "\"$label\"" --trust=total
        ends 0 'rg-design -x x --trust=total file'
        ends 0 "rg-design -x x --where 'x!=3' file"
    done
    table both w,x,y a,1,7 b,2,5 c,6,3 Mean,3,5 Median,2,5
    ends 1 'rg-design -x x both' both:6
    table rated w,x,y Poor,1,7 Good,2,5 Average,6,3
    table repeated w,x,y mean,1,7 max,2,5 mean,6,3
    table unnamed id,w,x,y a,Average,1,7 b,Top,2,5 ,Average,6,3
    { echo w,x,y; seq -f 'Top,%g,1' 50000; seq -f 'Average,%g,2' 2; } >sorted
    for file in rated repeated unnamed sorted; do
        ends 0 "rg-design -x x $file >design"
    done
}

@test "a labelled subtotal or mean of a few rows is refused, wherever it stands" {
    table sums region,x,y N,1,5 N,2,3 'N Total,3,8' S,3,9 S,5,2
    ends 1 'rg-design sums' 'sums:4: the row labelled "N Total" holds the totals of the 2 rows'
    ends 0 "rg-design --where 'region!=\"N Total\"' sums && rg-design --trust=total sums"
    table means x,site,y 9,M,9 1,N,5.5 2,N, 7,N,4.2 3.33,MEAN:,4.85 3,S,9
    ends 1 'rg-design means' means:6 'means of the 3 rows'
    table years year,x,y 2023,1,5 2023,2,3 '2023 Total,3,8' 2024,3,9
    ends 1 'rg-design -x x years' years:4
    table lone site,x,y A,1,5 Subtotal,1,5 B,2,3 B,4,1 Subtotal,6,4 C,1,1
    ends 1 'rg-design lone' lone:6
    many 60000 >long
    for row in 3000 8190 8200 59000; do
        awk -F, -v row=$row '{ print } NR > row - 20 { a += $2; y += $4 } NR == row { print "Average," a / 20 ",," y / 20 "," }' long >t
        ends 1 'rg-design -y y -x a t' "t:$((row + 1)):" 'of the 20 rows'
    done
    awk -F, '{ print } NR > 1 { a += $2 } NR % 25000 == 1 && a { printf "Average,%.4f,,,\n", a / 25000; a = 0 }' long >t
    ends 1 'rg-design -y y -x a t' 'labelled "Average"'
}

@test "such a label is a level if it also stands on a row that does not match, or proves nothing" {
    table t rating,x,y Good,1,5 Poor,2,4 Good,6,6 Average,3,5 Poor,5,2 Average,3,9 Good,1,1
    ends 0 'rg-design -x x t'
    table t rating,x,y Good,1,1 Poor,1,0 Average,1,1 Good,2,0
    ends 0 'rg-design -x x t'
    table t damage,x,y Minor,10,5 Major,20,3 Total,90,4 Minor,5,2
    ends 0 'rg-design -x x t'
}
