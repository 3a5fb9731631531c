#!/usr/bin/env bats
# The comparisons that the other tests rest on can fail.

load helpers

@test "same refuses empty output, a failed command and a difference" {
    same 'echo a' 'echo a'
    run -1 same true true
    run -1 same 'echo a; false' 'echo a'
    run -1 same 'echo a' 'false | echo a'
    run -1 same 'echo a' 'echo b'
}

@test "alike sees a key, a tiny number and a lost row" {
    table a '# r2: 0.5' term,p x,1e-200 z,1
    alike a a
    run -1 alike a 'sed s/0.5/0.6/ a'
    alike a 'sed s/0.5/0.6/ a' 1e-10 1-
    run -1 alike a 'sed s/1e-200/2e-200/ a'
    run -1 alike a 'head -n 3 a'
    run -1 alike 'head -n 2 a' 'head -n 2 a'
}

@test "near tells tiny numbers apart" {
    near 1e-200 1e-200
    run -1 near 1e-200 2e-200
}

@test "pinned refuses a wrong value, an absent one, and none" {
    table a '# r2: 0.5' term,p x,1
    pinned a <<<$'# r2: 0.5\nterm,p\nx,1'
    run -1 pinned a <<<'# r2: 0.6'
    run -1 pinned a <<<'# aic: 0.5'
    run -1 pinned a <<<$'term,p\nz,1'
    run -1 pinned a <<<'term,p'
}
