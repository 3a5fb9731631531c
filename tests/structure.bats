#!/usr/bin/env bats
# The map of the code in rg-code(7) is true, and the fitter's layers keep to their own jobs.

load helpers

@test "each folder of common is in the map, and includes only those listed before it" {
    mapfile -t folders < <(sed -n '/^\.Sh DESCRIPTION/,/^\.El/s/^\.It Pa //p' "$ROOT/man/rg-code.7")
    assert_equal "$(printf '%s\n' "${folders[@]}" | sort)" "$(ls "$ROOT/common")"
    assert_equal "${folders[-1]}" cli
    allowed=()
    for folder in "${folders[@]}"; do
        allowed+=(-e "\"$folder/")
        grep -rh '^#include "' "$ROOT/common/$folder" >includes
        run grep -v "${allowed[@]}" includes
        assert_output ''
    done
}

@test "no folder has more than 50 files" {
    cd "$ROOT"
    find common src -type f -printf '%h\n' | sort | uniq -c >"$BATS_TEST_TMPDIR/counts"
    gives "awk '\$1 > 50' $BATS_TEST_TMPDIR/counts"
}

@test "the numerical folders know numbers only" {
    grep -rh '^#include "' "$ROOT"/common/{family,sums,fit,absorb,infer,solve,path,resample,wide} >includes
    run -1 grep -E '"(unit|header|csv|sniff|table|term)/' includes
}

@test "a solver gives a reason, and spells no option" {
    run -1 grep -rE '"[^"]*--[a-z]' "$ROOT"/common/{sums,fit,absorb,infer,solve,path,wide}
}

@test "twelve files at most use a family's flags" {
    flags=$(sed -n 's/^    bool \([a-z_]*\);.*/\1/p' "$ROOT/common/family/family.h" | paste -sd '|')
    grep -rlE "(->|\.)($flags)\b" "$ROOT/common" "$ROOT/src" --exclude-dir=family >files
    (($(wc -l <files) <= 12)) || fail "$(cat files)"
}

@test "only the tools name a family" {
    run -1 grep -rE '(linear|logistic|poisson)_family' "$ROOT/common" --exclude-dir=family
}

@test "only the readers of models and of the shards' messages look up a key" {
    grep -rl document_find "$ROOT/common" "$ROOT/src" >files
    run -1 grep -vE '/common/(model/(document|model_read)\.|shard/)' files
}

@test "only the vocabulary spells a header" {
    cd "$ROOT"
    gives "grep -rlE '\"(as_[a-z]+|filled|bias)[(\"]' common src | sort" common/header/vocabulary.{c,h}
}
