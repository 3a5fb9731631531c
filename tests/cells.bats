#!/usr/bin/env bats
# Numbers as people write them: with units, as money, or as detection limits.
# shellcheck disable=SC2016 # dollars are money here

load helpers

# values CELL...: the design's values for a column of these cells, under its header.
values() {
    printf '%s\n' x,y "${@/%/,1}" >file
    rg-design -x x file | cut -d, -f1 | paste -sd ' '
}

@test "a unit in every cell gives the figures as written" {
    assert_equal "$(values 8.9% '12 %' -3% NA)" 'x 8.9 12 -3 '
    assert_equal "$(values '74 bhp' '1e2 bhp' 0)" 'x 74 100 0'
    assert_equal "$(values 12mm 3.5mm)" 'x 12 3.5'
    assert_equal "$(values '1 year' '2 years')" 'x 1 2'
}

@test "money has its thousands and its minus" {
    assert_equal "$(values '"$1,200"' '-$3' '$-4' '($7)' '$(8)' '(9)')" 'x 1200 -3 -4 -7 -8 -9'
    table file 'x;y' '1.200,50 €;1' '3,5 €;2'
    gives 'rg-design file' 'x,"bias(unit x[€]; header x)",y' 1200.5,1,1 3.5,1,2
}

@test "a decimal comma is told from cells that all have units" {
    table file 'x;y' '12,5%;1' '7%;2'
    gives 'rg-design file' 'x,"bias(unit x[%]; header x; percent x)",y' 12.5,1,1 7,1,2
}

@test "two units in a column are refused, naming both" {
    table file x,y '1 m,1' '2 m,2' '3 kg,3'
    ends 1 'rg-design file' file:4 '"3 kg" is not a number in m'
    table file x,y '$1,1' '€2,2'
    ends 1 'rg-design file' '"€2" is not a number in $'
    table file 'x[m],y' '1 ft,1' '2 ft,2'
    ends 1 'rg-design file' '"1 ft" is not a number in m'
}

@test "percent and bare numbers do not mix" {
    table file x,y 10%,1 20%,2 0.5,3
    ends 1 'rg-design file' '"0.5" is not a number in %'
    table file x,y 0.1,1 0.2,2 50%,3
    ends 1 'rg-design file' '"50%" is not a number'
}

@test "labels that start with a number stay labels" {
    assert_equal "$(values 1st 2nd 3rd)" 'cat(x) 1st 2nd 3rd'
    assert_equal "$(values 2D 3D)" 'cat(x) 2D 3D'
    assert_equal "$(values 1a 2a 3a 1b)" 'cat(x) 1a 2a 3a 1b'
    assert_equal "$(values '1 Low' '2 High')" 'cat(x) 1 Low 2 High'
    assert_equal "$(values '<=50K' '>50K')" 'cat(x) <=50K >50K'
    assert_equal "$(values '<30' '>30' NO)" 'cat(x) <30 >30 NO'
}

@test "a detection limit is taken as --censored says" {
    table file x,y '<0.2,1' 3,2 '>2000,3'
    ends 1 'rg-design file' file:2 --censored
    gives 'rg-design --censored limit file | cut -d, -f1' x 0.2 3 2000
    gives 'rg-design --censored half file | cut -d, -f1' x 0.1 3 2000
    gives 'rg-design --censored missing file | cut -d, -f1' x '' 3 ''
}

@test "a model replays --censored, and the rows keep their limits" {
    table file x,y '<0.2,0.2' 1,2 3,6
    rg-design --censored half file | rg-linfit >model
    table new x '<0.4'
    rg-predict model new >predicted
    near "$(cell predicted '<0.4' 'pred(y)')" 0.4
    rg-predict --censored limit model new >predicted
    near "$(cell predicted '<0.4' 'pred(y)')" 0.8
}

@test "truth values are labels, and 1 and 0 in arithmetic" {
    table file on,y TRUE,1 false,2
    gives 'rg-design -x "on,2*on" file' 'cat(on),2*on,bias(truth on),y' TRUE,2,1,1 false,0,1,2
    gives 'rg-design -y on file' y,bias,on 1,1,TRUE 2,1,false
}

@test "a point that may group thousands is refused between semicolons, unless a cell settles it" {
    table file 'x;y' '950;19' '1.100;22'
    ends 1 'rg-design --bad-rows skip file' file:3 --decimal
    ends 1 'rg-split --part train file' file:3 --decimal
    gives 'rg-design --decimal comma file | tail -1' 1100,1,22
    echo '0.5;3' >>file
    gives 'rg-design file | sed -n 3p' 1.100,1,22
}

@test "rows that pass through keep their values, their units and the text of their dates" {
    table file 'day;x;rate;au;DT [us/ft];y' '30.01.2024;1.200;12,5%;<0,5;70;2.400,5' \
        '31.01.2024;1.500;7%;2;80;3.000,5'
    gives '{ rg-split --part train --test 0.5 file; rg-split --part test --test 0.5 file; } | sort -u' \
        '30.01.2024,1200,12.5%,<0.5,70,2400.5' '31.01.2024,1500,7%,2,80,3000.5' 'day,x,rate,au,DT [us/ft],y'
    rg-design -x x file | rg-linfit >model
    gives 'rg-predict model file | head -2 | cut -d, -f1-6' 'day,x,rate,au,DT [us/ft],y' \
        '30.01.2024,1200,12.5%,<0.5,70,2400.5'
}

@test "cells with units are the same labels after they have passed through" {
    table file x,dose '1,5 mg' '2,10 mg' '3,5 mg' '4,5 mg' '5,10 mg' '6,10 mg'
    rg-design -y 'cat(dose)' file | rg-logfit >classes
    near "$(rg-predict classes file file | rg-metrics -m accuracy)" 0.66666666666667
    rg-design -y x -x 'cat(dose)' file | rg-linfit >model
    near "$(rg-predict classes file | rg-predict model | rg-metrics --truth x --pred 'pred(x)' -m mae)" 1.33333333333333
    gives 'rg-split --part train --test 0.5 file | rg-predict model | sed -n "1p;\$="' 'x,dose,pred(x)' 4
}

@test "cells keep the first file's unit as they pass, whatever a later file has" {
    table first 'z;cost;y' '1 m;(1.200,5 €);1' '2,5 m;3 €;2'
    table second 'z[ft],cost,y' 10,4,3 -999.25,0,4
    table third z,cost,y '50 cm,€7,5'
    rg-design -x z first | rg-linfit >model
    gives 'rg-predict model first second third | tee passed | cut -d, -f1,2' z,cost '1 m,(1200.5 €)' '2.5 m,3 €' \
        '3.048 m,4 €' -999.25,0 '0.5 m,€7'
    same 'rg-design -y y -x z,cost passed' 'rg-design -y y -x z,cost first second third'
}

@test "a type is told from the first values, however far down, and in whichever file" {
    { echo x,y && seq 60000 | sed 's/^/,/'; } >empty
    table text x,y good,1 poor,2
    gives 'cat empty text | rg-design -x x | sed -n "1p;\$p"' 'cat(x),bias,y' poor,1,2
    gives 'rg-design -x x empty text | sed -n "1p;\$p"' 'cat(x),bias,y' poor,1,2
    gives '{ cat empty; echo 5%,1; } | rg-design -x x | tail -1' 5,1,1
    gives '{ cat empty; printf 2024-12-31,1; } | rg-design -x x | tail -1' 20088,1,1
}

@test "a column is found with or without its unit" {
    table file 'DT[us/ft],NMR[1],y' 70,1,2
    gives 'rg-design file' 'DT,{NMR[1]},bias(unit DT[us/ft]),y' 70,1,1,2
    same 'rg-design -x dt file' 'rg-design -x "DT[us/ft]" file'
    gives 'rg-design --na "DT[us/ft]=70" -x DT file | tail -1' ,1,2
    ends 1 'rg-design -x NMR file' 'no column is named NMR'
}

@test "columns that differ only in unit stay apart" {
    table file 'z[m],z[ft],y' 1,3.28,2
    table row z,z,y m,ft,- 1,3.28,2
    gives 'rg-design -x "z[ft]" file | tail -1' 3.28,1,2
    same 'rg-design file' 'rg-design row'
}

@test "a row of units is passed on in the names" {
    table file well,z,y text,[m],- a,1,2 a,2,4 b,3,6
    gives 'rg-split --part train file | head -1' 'well,z[m],y'
}

@test "only case is folded in names" {
    table file x²,y 4,1
    ends 1 'rg-design -x x2 file' 'no column is named x2'
}

@test "later files are converted to the first's unit, after their marks are taken out" {
    table first 'z[m],y' 1,1
    table second 'y,z[ft]' 2,10 3,-999.25
    table third z,y '100 cm,4'
    gives 'rg-design first second third' 'z,bias(unit z[m]),y' 1,1,1 3.048,1,2 ,1,3 1,1,4
    rg-design first second third | rg-linfit >model
    gives 'rg-predict model first second third | cut -d, -f1' 'z[m]' 1 3.048 -999.25 1
}

@test "an undeclared null is noticed in a file that is converted" {
    table first 'z[m],y' 1,1 2,2
    table second 'z[ft],y' 10,3 -999,4 12,5
    ends 1 'rg-design first second' second:3 '--na -999'
}

@test "codes that differ as text are different levels, however they are expanded" {
    for _ in {1..10}; do printf '%s\n' V57,1 E88,2 038,3 38,5 250.1,7 250.10,11; done | sed '1i icd,y' >file
    table new icd,y 038,3 38,5 250.1,7 250.10,11
    for options in '-x "cat(icd)"' '-x "cat(icd)" --one-hot' '-x "cat(icd,250.10)"' '-x "lump(icd,2)"' \
        '--let c=icd -x "cat(c)"'; do
        eval "rg-design $options file" >design
        rg-linfit design >model
        gives 'rg-predict model new | rg-metrics --require "mae<1e-9" | grep -c ^mae' 1
        gives 'rg-predict model design | rg-metrics --require "mae<1e-9" | grep -c ^mae' 1
        gives 'rg-cv linfit design | rg-metrics --require "mae<1e-9" | grep -c ^mae' 1
    done
    gives 'rg-design --where icd=038 -x "cat(icd)" file | sed 1d | sort -u' 038,1,3
}

@test "a code is not taken for a level of the same value" {
    table file icd,y V57,1 V57,2 E88,2 38,5 38,6
    rg-design -x icd file | rg-linfit >model
    ends 1 'printf "icd\n038\n" | rg-predict model' 038
}

@test "among numbers alone, 1.0 is the level 1" {
    table file g,y 1,1 1.0,3 2,5 2,7
    gives 'rg-design -x "cat(g)" --one-hot file | head -1' g=2,bias\(reference\ g=1\),y
    gives "rg-design --where \"g='1.0'\" file | wc -l" 3
}

@test "detection limits alone may show a column's unit" {
    table file 'au,y' '<2 ppm,1' '<4 ppm,2'
    gives 'rg-design --censored half file | cut -d, -f1 | sed 1d' 1 2
}

@test "two thousands marks in a number show what one means in its column" {
    table file 'x;y' '1.200;2' '1.700.000;3'
    gives 'rg-design file' x,bias,y 1200,1,2 1700000,1,3
    table file x,list,y '"1,200","100,200,300",2'
    ends 1 'rg-design -x x file' --decimal
}

@test "a few values with units are labels if one is a band" {
    table file held,y '< 1 year,1' '1 year,2' '2 years,3' '3 years,4' '10+ years,5'
    gives 'rg-design -x held file | head -1' 'cat(held),bias,y'
    table file held,y {1..20}' m,1' '5-6 m,2'
    ends 1 'rg-design -x held file' file:22
}

@test "a price with three decimals is not taken for thousands" {
    for rows in 'x;y|1,459 €;1|1,299 €;2' 'x;y|€1,459;1|€1,299;2' $'x\ty|1,459 €\t1|1,299 €\t2'; do
        tr '|' '\n' <<<"$rows" >file
        ends 1 'rg-design file' file:2 --decimal
        gives 'rg-design --decimal comma file | cut -d, -f1 | sed 1d' 1.459 1.299
    done
}

@test "an accountant's dash is zero" {
    assert_equal "$(values ' $ 1.50 ' ' $ -   ' '$-' '$ (3.00)')" 'x 1.5 0 0 -3'
    assert_equal "$(values '2 €' '- €' '3 €')" 'x 2 0 3'
}

@test "a table may be one column of dates, or of numbers with units" {
    table file x '50 ft' '60 ft' NA '75 ft'
    gives 'rg-design -y x -x x^2 file | cut -d, -f3 | sed 1d' 50 60 '' 75
    table train day,y 2024-01-30,0 2024-02-01,4 2024-02-05,12
    rg-design train | rg-linfit >model
    gives "printf '%s\n' day '31 Jan 2024' | rg-predict model | cut -d, -f2" 'pred(y)' 2
}

@test "codes that differ as text are scored apart" {
    table file icd,y,p V57,1,1 E88,2,2 250.1,4,4 250.10,9,8
    gives 'rg-metrics --by icd --truth y --pred p -m mae file' icd,mae V57,0 E88,0 250.1,0 250.10,1
}

@test "a probability in percent is a hundredth of its figures" {
    table file y,p 1,50% 0,0.5%
    gives 'rg-metrics --truth y --prob p -m brier file | cut -c1-9' 0.1250125
}

@test "a window does not reach from one code into another" {
    table file icd,x,y V57,1,1 E88,2,2 250.1,3,3 250.1,4,4 250.10,5,5 250.10,6,6
    gives "rg-design --group icd -x 'lag(x,1)' file | cut -d, -f2 | sed 1,3d" '' 3 '' 5
}

@test "brackets among bare numbers are refused for what they are" {
    table file x,y 3,1 '(7),2' 5,3
    ends 1 'rg-design file' file:3 'Brackets are a minus only'
}

@test "a column with a unit is listed once" {
    table file 'depth[m],rhob[g/cm3]' 1,2 3,4
    ends 1 'rg-design -x porosity file' 'The columns are depth, rhob.'
}

@test "money is read after a currency's code, and in the encoding of Windows" {
    table file x,y '"USD 1,200.50",1' 'USD -3,2'
    gives 'rg-design file | tail -n +2' 1200.5,1,1 -3,1,2
    table file x,y 'USD 12,1' 'USD 13,1' 'EUR 3,2'
    ends 1 'rg-design file' '"EUR 3" is not a number in USD'
    table file x,y EUR5,1 EUR6,2
    gives 'rg-design -x x file' 'cat(x),bias,y' EUR5,1,1 EUR6,1,2
    printf 'x,y\n"\xa31,200",1\n-\xa33.50,2\n' >file
    gives 'rg-design file' 'x,"bias(unit x[£]; header x)",y' 1200,1,1 -3.5,1,2
    printf 'x;y\n1\xa0200,50\xa0\x80;1\n3,00 \x80;2\n' >file
    gives 'rg-design file' 'x,"bias(unit x[€]; header x)",y' 1200.5,1,1 3,1,2
}

@test "codes that differ as text are different classes, in the fit and in its scores" {
    for _ in {1..10}; do printf '%s\n' a,V57 b,E88 c,038 d,38 e,U07; done | sed '1i z,icd' >file
    rg-design file | rg-logfit --l2 0.01 >model
    gives 'rg-predict model file | cut -d, -f2,8 | sed -n 4,5p' 038,038 38,38
    rg-predict model file >all
    # Without a word left in either column, and with every 038 mistaken.
    grep -e ^z -e ^c -e ^d all | sed 's/,038$/,38/' | rg-metrics >scores
    near "$(cell scores accuracy value)" 0.5
    cut -d, -f2,8 all | sed 's/,038$/,38/' | rg-metrics >scores
    near "$(cell scores accuracy value)" 0.8
    rg-design file | rg-cv logfit --l2 0.01 | rg-metrics >scores
    near "$(cell scores accuracy value)" 1
    grep -e ^z -e ^[abc] file | sed s/E88/V57/ >two
    rg-design -y 'cat(icd)' two | rg-logfit --l2 0.01 --positive 038 | rg-predict - two | rg-metrics --positive 038 >scores
    near "$(cell scores recall value)" 1
}

@test "a point in a price in euros is in doubt, unless another number or --decimal settles it" {
    table before price,area €1.250,80 €850,50
    table after price,area '1.250 €,80' '850 €,50'
    for file in before after; do
        ends 1 "rg-design -y price $file" "$file:2" --decimal
        ends 1 "rg-split --part train $file | rg-design -y price" --decimal
        gives "rg-design --decimal point -y price $file | sed -n 2p" 80,1,1.25
    done
    gives "sed s/850/8.50/ before | rg-design -y price | sed -n 2p" 80,1,1.25
    gives "sed 's/€1.250/\"€1,250\"/' before | rg-design -y price | sed -n 2p" 80,1,1250
    gives "sed 's/€/\$/' before | rg-design -y price | sed -n 2p" 80,1,1.25
}
