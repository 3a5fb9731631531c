#!/usr/bin/env bats
# Models and partial fits that a release has written must open in every later one. So the files in
# the format-N folders are never made again. Their numbers are made up, and NAME.csv has what
# that release predicted with NAME.model.

load helpers

@test "models and partial fits of format 1 open whole" {
    ln -s "$ROOT/tests/format-1" old
    head -n 4 wells.csv >rows
    for name in linear logistic classes; do
        options=(--interval)
        [[ $name != classes ]] || options=()
        alike "rg-predict ${options[*]} old/$name.model rows" "old/$name.csv" 1e-12
        rg-summary "old/$name.model" | grep -c 'Rows fitted'
    done
    alike 'rg-linfit --merge old/linear.partial' old/linear.model 1e-12 1-
}

# predicts NAME TABLE [OPTION]...
predicts() {
    local first=15
    [[ $1 != recipe ]] || first=16 # after the column that its --let defines
    alike "rg-predict ${*:3} old/$1.model* $2 | cut -d, -f$first-" "old/$1.csv" 1e-9
}

@test "models of format 2 predict as they did" {
    ln -s "$ROOT/tests/format-2" old
    head -n 7 old/rows.csv >one-well
    predicts recipe old/metres.csv --interval=mean --unlog
    predicts terms one-well --explain
    predicts aliased old/rows.csv --interval --influence
    predicts products old/metres.csv --interval
    predicts axis old/rows.csv --fill --tie
    predicts trials old/metres.csv --interval
    predicts balanced old/rows.csv --influence
    predicts separated old/metres.csv --interval
    predicts classes old/metres.csv
    predicts descent old/metres.csv
    predicts absorbed old/metres.csv
}

@test "models of format 2 are reported and tested" {
    ln -s "$ROOT/tests/format-2" old
    for model in old/*.model*; do
        rg-summary "$model" | grep -c 'Rows fitted'
    done
    # The test of one coefficient, from the covariance, is that of its row in the table.
    for name in recipe aliased products balanced absorbed; do
        zcat -f "old/$name".model* >model
        rg-summary --test DT model >tested
        near "$(cell tested @1 std_error)" "$(cell model DT std_error)"
    done
}

@test "linear partial fits of format 2 merge to their models" {
    ln -s "$ROOT/tests/format-2" old
    for name in recipe products; do
        rg-linfit --merge "old/$name.partial" >merged
        alike merged "old/$name.model" 1e-9 1-
        alike 'rg-predict merged old/metres.csv' "rg-predict old/$name.model old/metres.csv" 1e-9
    done
    alike 'rg-linfit --merge old/absorbed.partial.gz | rg-predict - old/metres.csv | cut -d, -f15-' old/absorbed.csv
}

@test "a logistic shard answers in format 2 as it did" {
    ln -s "$ROOT/tests/format-2" old
    rg-design --na GR=-200 -y hits --trials n -x GR --offset DT/100 old/rows.csv >design
    rg-logfit --partial --at old/first.round design >survey.partial
    head -n 13 design | rg-logfit --partial --at old/later.round >answer.partial
    for file in survey.partial answer.partial; do
        same "cut -d: -f1 $file" "cut -d: -f1 old/$file"
    done
    near "$(key survey.partial saturated_loss | cut -d' ' -f1)" "$(key old/survey.partial saturated_loss | cut -d' ' -f1)"
    alike "grep -e loss -e gradient answer.partial | cut -d' ' -f2,3,5" \
        "grep -e loss -e gradient old/answer.partial | cut -d' ' -f2,3,5"
}

@test "models of format 3 predict as they did, and are reported" {
    ln -s "$ROOT/tests/format-3" old
    head -n 7 old/rows.csv >rows
    for name in counts held-out chosen profile shrunk ranges; do
        alike "rg-predict --interval old/$name.model rows | cut -d, -f12-" "old/$name.csv" 1e-9
    done
    for name in baseline clusters; do
        alike "rg-predict old/$name.model rows | cut -d, -f12-" "old/$name.csv" 1e-9
    done
    for model in old/*.model; do
        rg-summary "$model" | grep -c 'Rows fitted'
    done
}

@test "partial fits of format 3 merge, and a shard answers as it did" {
    ln -s "$ROOT/tests/format-3" old
    alike 'rg-linfit --merge old/ranges.partial' old/ranges.model 1e-9 1-
    rg-design -y stops -x 'GR,cat(ZONE)' --offset 'log(hours)' old/rows.csv >design
    same 'rg-poisfit --partial design | cut -d: -f1' 'cut -d: -f1 old/survey.partial'
    alike "rg-poisfit --partial --at old/later.round design | grep -e loss -e gradient | cut -d' ' -f2,3,5" \
        "grep -e loss -e gradient old/answer.partial | cut -d' ' -f2,3,5"
}

@test "the manual describes each key of formats 2 and 3" {
    zcat -f "$ROOT"/tests/format-[23]/*.{model,partial,round}* | sed -n 's/^# \([a-z_0-9]*\):.*/\1/p' | sed 's/_0$/_/' | sort -u >keys
    grep -cx alias_test keys
    while read -r key; do
        grep -qE "Li( .*)? $key( |$)" "$ROOT"/man/rg-{model,partial}.5 || fail "no page describes $key"
    done <keys
}
