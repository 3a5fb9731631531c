#!/usr/bin/env bats
# The same bytes out, whatever the threads, the source, the memory or the kernels.

load helpers

setup_file() {
    many 70000 >"$BATS_FILE_TMPDIR/big"
}

# steady INPUT COMMAND...
steady() {
    "${@:2}" --threads 1 "$1" >one
    "${@:2}" --threads 5 < <(dd if="$1" bs=9973 status=none) >five
    same one five
}

@test "designs, predictions, splits and scores" {
    ln -s "$BATS_FILE_TMPDIR/big" .
    steady big rg-design -y hit -x 'g*a,log(b)' --where 'a>1'
    rg-logfit one >model
    steady big rg-split --part test --group g
    steady big rg-predict --interval model
    cp one scored
    steady scored rg-metrics --by g
    steady big rg-metrics --truth y --pred a
}

@test "a logistic fit with levels, long enough to be summed in runs" {
    awk 'NR == 1 { print; next } { for (copy = 0; copy < 16; copy++) print }' "$BATS_FILE_TMPDIR/big" |
        rg-design -y hit -x g,a,b >long
    [ "$(stat -c %s long)" -gt $((48 << 18)) ]
    steady long rg-logfit
    rg-design -y hit -x g,a,b --count 16 "$BATS_FILE_TMPDIR/big" | rg-logfit | grep -v '^#' >counted
    alike counted "grep -v '^#' one" 1e-8 1-3
}

@test "every kind of fit" {
    rg-design -y y -x 'g*a,b' --weight a --group g "$BATS_FILE_TMPDIR/big" >linear
    rg-design -y hit -x 'g,a,b' "$BATS_FILE_TMPDIR/big" >logistic
    rg-design -y y -x 'g*a,b' --weight a "$BATS_FILE_TMPDIR/big" >series
    steady series rg-linfit --errors hac:3
    steady linear rg-linfit --partial
    steady linear rg-cv linfit --folds 3
    steady logistic rg-logfit --firth
    steady logistic rg-cv logfit --folds 2 --l1 0.001
}

@test "the earliest error is the one reported" {
    awk 'NR % 9000 == 0 && NR > 20000 { $0 = NR == 27000 ? "g1,x,1,1,1" : "g1" } 1' "$BATS_FILE_TMPDIR/big" >bad
    for threads in 1 2 7; do
        ends 1 "rg-design -q --threads $threads bad | tail -n 2" 'bad:27000: column a'
        assert_line '#rg-failed: rg-design'
    done
}

@test "spilling changes no byte, and leaves no file" {
    ln -s "$BATS_FILE_TMPDIR/big" .
    mkdir spill
    rg-design --drop y big >design
    rg-cv logfit design >scored
    for command in 'rg-logfit --errors hc3 design' 'rg-logfit --solver gd --iters 3 design' 'rg-cv logfit design' \
        'rg-design --one-hot big' 'rg-metrics --by fold --curve pr scored' 'rg-split --part train big'; do
        same "$command" "TMPDIR=spill $command --memory 300K"
        ends 1 "TMPDIR=absent $command --memory 300K" 'temporary file in absent'
    done
    rmdir spill
}

@test "a full disk while spilling is a clear error" {
    rg-design --drop y "$BATS_FILE_TMPDIR/big" >design
    ends 1 'ulimit -f 500; rg-logfit --memory 300K design' 'cannot keep rows' TMPDIR
}

@test "every set of kernels gives the same design and linear fit" {
    pipeline="rg-design -y y -x 'g*a,b' --weight a $BATS_FILE_TMPDIR/big | rg-linfit --errors hc3"
    RG_KERNELS=portable rg-design --version | grep -c portable
    rg-design logs.csv >design
    for set in portable avx2; do
        same "$pipeline" "export RG_KERNELS=$set; $pipeline"
        alike 'rg-logfit design' "RG_KERNELS=$set rg-logfit design" 1e-10 1-3
    done
}
