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

@test "the sample logs fit as they stand" {
    rg-design <logs.csv | rg-logfit >model
    assert_equal "$(key model method) $(key model converged)" 'maximum-likelihood yes'
}

@test "fill-gaps leaves no gap, and predicts each blind well" {
    experiment fill-gaps
    gives 'rg-las --curves out/*.las | grep -c ,DTS_F,us/ft,300,1,' 4
    above "$(awk -F, '$2 == "r2" { print $3 }' out/blind-scores.csv | sort | head -n 1)" 0.7
    grep -c '>A-2<' out/track.svg
}

@test "net-pay passes its gate, and a gate that fails leaves no scores" {
    experiment net-pay
    above "$(cell out/test-scores.csv precision value)" 0.85
    echo 0.001 >out/threshold
    run make
    assert_failure
    [[ ! -e out/test-scores.csv ]]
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
