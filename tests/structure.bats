#!/usr/bin/env bats
# The map of the code in rg-code(7) is true.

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

@test "the solvers know numbers only" {
    grep -rh '^#include "' "$ROOT/common/fit" "$ROOT/common/resample" >includes
    run grep -vE '"(base|kernel|number|fit|resample)/' includes
    assert_output ''
}

@test "only the tools name a family, and only the vocabulary spells a header" {
    cd "$ROOT"
    gives "grep -rlE '(linear|logistic)_family' common | sort" common/fit/{family.c,family.h,linear.c,logistic.c}
    gives "grep -rlE '\"(as_[a-z]+|filled|bias)[(\"]' common src | sort" common/header/vocabulary.{c,h}
}
