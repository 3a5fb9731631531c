#!/usr/bin/env bats
# What make rebuilds, in a copy of the project that has two small sources.

load helpers

make_copy() {
    mkdir -p common/base src tests
    cp "$ROOT/Makefile" .
    cp "$ROOT"/tests/*.mk tests
    printf '%s\n' 'int answer(void);' 'int answer(void) { return ANSWER; }' >common/base/answer.c
    printf '%s\n' 'int answer(void);' 'int main(void) { return answer(); }' >src/rg-answer.c
}

make_() {
    MAKEFLAGS='' make -s BIN=bin CFLAGS=-O0 "$@"
}

@test "a changed flag rebuilds the objects, and the same flags do not" {
    make_copy
    make_ CPPFLAGS=-DANSWER=3
    run -3 bin/rg-answer
    make_ --question CPPFLAGS=-DANSWER=3
    make_ CPPFLAGS="-DANSWER='(2 + 2)'"
    run -4 bin/rg-answer
    make_ --question CPPFLAGS="-DANSWER='(2 + 2)'"
    run -1 make_ --question CPPFLAGS="-DANSWER='(2 + 2)'" LDFLAGS=-s
}

@test "a source that has gone is no longer linked" {
    make_copy
    make_ CPPFLAGS=-DANSWER=3
    rm common/base/answer.c
    run -2 make_ CPPFLAGS=-DANSWER=3
    assert_output --partial 'undefined reference'
}
