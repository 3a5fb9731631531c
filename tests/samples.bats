#!/usr/bin/env bats
# The experiments in samples/.

load helpers

experiment() {
    mkdir copy
    cp -r "$ROOT/samples" copy
    cd "copy/samples/$1" || return
    rm -rf out
    MAKEFLAGS='' make -j4
}

above() {
    awk -v a="$1" -v b="$2" 'BEGIN { exit !(a + 0 > b) }' || fail "$1 is not above $2"
}

# least COLUMN FILE
least() {
    cell <(rg-describe "$2") "$1" min
}

@test "the sample logs fit as they stand" {
    rg-design <logs.csv | rg-logfit >model
    assert_equal "$(key model method) $(key model converged)" 'maximum-likelihood yes'
}

@test "fill-gaps leaves no gap, and predicts each blind well" {
    experiment fill-gaps
    gives 'rg-las --curves out/*.las | grep -c ,DTS_F,us/ft,300,1,' 4
    gives 'cat out/winner' logs
    above "$(least r2 out/blind-scores.csv)" 0.7
    above "$(least coverage out/blind-scores.csv)" 0.85
    grep -c '>A-2<' out/track.svg
}

@test "field-study writes each well's new curves in that well's units" {
    experiment field-study
    gives 'rg-las --curves out/*.las | grep ,DTS_F, | cut -d, -f1,3,5' N-1,us/ft,1 N-2,US/F,1 N-3,US/M,1
    rg-las --bare out/N-3.las >si
    near "$(cell si @1 DTS_F)" "$(cell si @1 ACS)"
    near "$(cell si @361 DTS_F)" "$(cell out/field.csv "@$(sed 1d out/field.csv | wc -l)" 'filled(DTS)[us/ft]' | awk '{ print $1 / 0.3048 }')" 1e-4
    above 0.4 "$(cell si @1 PHIE)"
    assert_equal "$(awk -F, '$10 != ""' out/logs.csv | sed 1d | wc -l)" "$(sed 1,2d core.csv | wc -l)"
    for model in shear porosity permeability; do
        above "$(least r2 "out/$model-scores.csv")" 0.7
        above "$(least coverage "out/$model-scores.csv")" 0.75
    done
    grep -c '>Upper sand<' out/shear.svg out/core.svg
}

@test "net-pay passes its gate, and a gate that fails leaves no scores" {
    experiment net-pay
    above "$(cell out/test-scores.csv precision value)" 0.85
    echo 0.001 >out/threshold
    run make
    assert_failure
    [[ ! -e out/test-scores.csv ]]
}

@test "report ends in one page, with every table and picture in place" {
    experiment report
    gives 'grep -cE "^\| (loss_difference|RT|threshold) " out/report.md' 3
    gives 'grep -e ^include -e "best recipe" out/report.md | cut -d, -f1' 'The best recipe is **splines**'
    cd out
    gives 'sed -n "s/^!.*(\(.*\))$/\1/p" report.md | xargs grep -l "</svg>" | wc -l' 4
}

@test "kicks reaches its recall" {
    experiment kicks
    above "$(rg-metrics --threshold "$(cat out/threshold)" -m recall out/blind.csv)" 0.95
}

@test "rock-physics has intervals that hold most of the rows" {
    experiment rock-physics
    above "$(awk -F, 'NR > 1 && $8 < $6 && $6 < $9' out/kdry.csv | wc -l)" 108
    above "$(cell out/depth.csv @1 'high(DEPTH)')" "$(cell out/depth.csv @1 'pred(DEPTH)')"
}

@test "heights shows the line failing, and the sigmoid not" {
    experiment heights
    assert_equal "$(cell out/line-scores.csv fn value) $(cell out/sigmoid-scores.csv fn value)" '3 0'
    grep -c '>newton<' out/losses.svg
}
