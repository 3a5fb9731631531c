#!/usr/bin/env bats
# The programs in unit/, on each set of kernels.

load helpers

unit() {
    "${RG_BIN:-$ROOT/bin}/obj/tests/unit/$1"
    RG_KERNELS=avx2 "${RG_BIN:-$ROOT/bin}/obj/tests/unit/$1"
    RG_KERNELS=portable "${RG_BIN:-$ROOT/bin}/obj/tests/unit/$1"
}

@test "numbers are read as strtod reads them, and written at their shortest" {
    unit numbers
}

@test "the scanner splits blocks as libcsv does" {
    unit scanner
}

@test "gradients and Hessians agree with finite differences" {
    unit gradients
}

@test "sums of products keep their digits" {
    unit sums
}

@test "terms parse back from their spelling" {
    unit terms
}

@test "memory limits and processor quotas are found in both versions of cgroups" {
    "${RG_BIN:-$ROOT/bin}/obj/tests/unit/cgroup"
}
