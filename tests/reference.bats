#!/usr/bin/env bats
# Other people's data and certified values.

load helpers

# certified SET TERMS DIGITS [OPTION]: NIST lists B0, the bias, first; we list it last.
certified() {
    rg-design -y y -x "$2" "data/nist/$1.csv" | rg-linfit "${@:4}" >model
    tr -d '\r' <"data/nist/$1.dat" | awk '$1 ~ /^B[0-9]+$/ { print substr($1, 2), $2, $3 }' >values
    [[ -s values ]]
    while read -r number estimate error; do
        row=@$number
        ((number)) || row=bias
        near "$(cell model "$row" estimate)" "$estimate" "1e-$3"
        near "$(cell model "$row" std_error)" "$error" "1e-$(($3 - 4))"
    done <values
}

@test "NIST's linear sets come out to 13 digits, and Filip to 7" {
    needs_data
    certified Norris x 13
    certified Pontius 'poly(x,2)' 13
    certified NoInt1 x 13 --no-bias
    certified NoInt2 x 13 --no-bias
    certified Longley x1,x2,x3,x4,x5,x6 13
    for set in 1 2 3 4 5; do certified "Wampler$set" 'poly(x,5)' 13; done
    certified Filip 'poly(x,10)' 7
}

@test "every file of csv-spectrum reads as its JSON says" {
    needs_data
    command -v python3 || skip 'python3 is needed to read JSON'
    for file in data/csv-spectrum/*.csv; do
        first=$(head -n 1 "$file" | cut -d, -f1)
        rg-design -q --header --keep "$(head -n 1 "$file" | tr -d '\r')" -y "cat($first)" "$file" >design
        python3 - "${file%.csv}.json" <<'PYTHON'
import csv, json, sys
rows = csv.DictReader(open("design", newline="", encoding="utf-8"))
got = [{k[8:-1]: v for k, v in row.items() if k.startswith("as_keep(")} for row in rows]
assert got == json.load(open(sys.argv[1], encoding="utf-8")), got
PYTHON
    done
}

@test "a curve added to each real LAS file leaves the rest as it was" {
    needs_data
    for file in data/las/*.las; do
        rg-las "$file" >before
        rg-las --into "$file" --curve "NEW.m=$(head -n 1 before | cut -d, -f2)/2" before | rg-las >after
        same before "sed 's/,[^,]*\$//' after"
        near "$(cell after @2 NEW)" "$(awk -F, 'NR == 3 { printf "%.12f", $2 / 2 }' before)"
    done
}
