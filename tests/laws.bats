#!/usr/bin/env bats
# The laws, on the first few tables and recipes of tests/laws. `make laws` tries many more.

load helpers

# holds LAW SEEDS: in every family. It must also have applied to several of the cases.
holds() {
    run python3 -B "$ROOT/tests/laws/check.py" --law "$1" --seeds "$2"
    assert_success
    assert_line --regexp "^# $1: ([3-9]|[1-9][0-9]+) held"
}

@test "order: shuffling the rows changes no estimate, prediction, test or score" {
    holds order 8
}

@test "spelling: renaming the levels changes no prediction, deviance or test of a term" {
    holds spelling 8
}

@test "expansion: counts and trials give the results of the expanded table" {
    holds expansion 8
}

@test "parts: threads and --memory change nothing" {
    holds threads 3
}

@test "parts: shards change nothing" {
    holds shards 4
}

@test "parts: absorbing changes nothing" {
    holds absorbing 8
}

@test "refit: rg-cv gives what fitting each fold by hand would" {
    holds refit 8
}

@test "refit: --forward gives what fitting the past by hand would" {
    holds forward 4
}

@test "refit: a model's held_out_rmse is that of rg-cv" {
    holds heldout 20
}

@test "--where gives the results of a table of the chosen rows" {
    holds where 4
}

@test "--by gives the fit to each group alone" {
    holds by 12
}

@test "replay: a model accepts its own table, and its effects add up" {
    holds replay 12
}

@test "replay: each export equals rg-predict" {
    holds exports 4
}

@test "sense: shrunk levels are never worse than the null model" {
    holds sense 30
}

@test "a violation is shrunk, and printed as a script that shows it" {
    mkdir broken
    printf '#!/bin/sh\nsed 2d | %q "$@"\n' "$(command -v rg-linfit)" >broken/rg-linfit
    chmod +x broken/rg-linfit
    PATH=$PWD/broken:$PATH run python3 -B "$ROOT/tests/laws/check.py" --law order --family linear --seeds 3
    assert_failure
    assert_line --partial '# Violated: --law order --family linear --seed '
    ((${#lines[@]} < 60)) || fail "not shrunk: $output"
    bash <<<"$output" >printed
    grep -c '^# rg-model' first.model shuffled.model
}
