#!/usr/bin/env bats
# Partial fits and rounds: rg-shards(7).

load helpers

load shards

partials() {
    for k in "$@"; do bash -c "rg-design $LINEAR shards/$k.csv | rg-linfit --partial --shard $k"; done
}

# The command for --map, with the design's options and the shards' names as given.
map() {
    echo "for k in ${2:-0 1 2 3 4 5 6 7}; do rg-design $1 shards/\$k.csv | rg-logfit --partial --shard \$k --at \"\$RG_MODEL\"; done"
}

@test "partials merge to the whole fit, in any grouping" {
    make_shards
    partials 0 1 2 | rg-linfit --merge --partial >yesterday
    partials 7 6 5 4 3 | rg-linfit --merge --shards 8 yesterday - >merged
    alike merged linear 1e-13
    assert_equal "$(key merged rows) $(key merged range)" "$(key linear rows) $(key linear range)"
    near "$(key merged aic)" "$(key linear aic)" 1e-14
}

@test "a partial loses no digit, and an empty shard adds nothing" {
    rg-design -y DTS -x 'poly(DT,6),ZONE' wells.csv >design
    (rg-linfit --partial design && head -n 1 design | rg-linfit --partial) | rg-linfit --merge --l2 1e-9 >merged
    alike merged 'rg-linfit --l2 1e-9 design' 1e-14
    assert_equal "$(key merged missing)" '217 DTS'
}

@test "a retry counts once, and a doubt is refused" {
    make_shards
    partials 0 1 2 3 3 4 5 6 7 >all
    ends 0 'rg-linfit --merge all >merged' 'counts once'
    alike merged linear 1e-13
    rg-design heights.csv | rg-linfit --partial >unnamed
    ends 1 'rg-linfit --merge unnamed unnamed' 'counted twice' --shard
    ends 1 'sed "s/ 4$/ 3/" all | rg-linfit --merge' 'two different shards are named 3'
}

@test "a shard that failed, was cut or is missing fails the merge" {
    make_shards
    partials 0 >first
    ends 1 '(cat first; rg-design absent | rg-linfit --partial; true) | rg-linfit --merge' 'rg-linfit failed'
    ends 1 '(head -c -40 first; cat first) | rg-linfit --merge' 'cut short'
    ends 1 'rg-linfit --merge --shards 2 first' '1 shard came'
    ends 1 'grep -v "^# sums: 3 " first | rg-linfit --merge' damaged
}

@test "rounds give the one-machine fit, in six at most" {
    make_shards
    run --separate-stderr rg-logfit -o rounds --map "$(map "$LOGISTIC" '0 1 2 3 4 4 5 6 7')"
    assert_success
    alike rounds logistic 1e-8 1-3
    [[ ${stderr?} =~ 8\ shards,\ [1-6]\ rounds ]]
}

@test "weights, offsets, penalties, many classes and separation work in rounds" {
    make_shards
    echo rare,1,1001,1,1 >>shards/2.csv
    while IFS='|' read -r design fit; do
        read -ra fit <<<"$fit"
        rg-logfit "${fit[@]}" --map "$(map "$design" '1 2 3')" >rounds
        bash -c "rg-design $design shards/[123].csv" | rg-logfit "${fit[@]}" >whole
        alike rounds whole 1e-7 1-3
        near "$(key rounds null_deviance)" "$(key whole null_deviance)"
    done <<'CASES'
-y hit -x a,g --weight b --offset a/9|--l2 0.01 --positive 0
-y hit -x a,g|
-y 'floor(a/4)' -x hit,b|
-y 'floor(a/4)' -x hit,g|--l1 0.001 --l2 0.01
CASES
}

@test "a shard that goes missing or changes between rounds fails the fit" {
    make_shards
    MAP=$(map "$LOGISTIC" '$(ls shards | cut -c1)')
    export MAP
    ends 1 'rg-logfit --map "$MAP; rm -f shards/5.csv"' 'round 2: a shard is missing'
    ends 1 'rg-logfit --map "$MAP; sed -i 9d shards/1.csv"' 'round 2: a shard is missing or has changed'
    ends 1 'rg-logfit --map "$MAP; false"' 'round 1: the command failed with status 1'
    ends 1 'rg-logfit --map "rg-design logs.csv | rg-logfit --partial"' '--at "$RG_MODEL"'
    ends 2 'rg-logfit --balanced --map "$MAP"' '--balanced cannot be combined with --map'
}

@test "at a finished model, a shard's sums are its loss and a zero gradient" {
    rg-design logs.csv >design
    rg-logfit design >model
    rg-logfit --partial --at model design >sums
    near "-$(key sums loss | cut -d' ' -f1)" "$(key model log_likelihood)"
    for value in $(key sums gradient); do near "$value" 0 1e-8; done
}

@test "GNU parallel gives the one-machine fits, and never a wrong one when a worker is killed" {
    command -v parallel || skip 'GNU parallel is not installed'
    make_shards
    export HOME=$PWD
    "$ROOT/samples/parallel/fit.sh" linear "$LINEAR" shards/*.csv >fitted
    alike fitted linear 1e-12
    "$ROOT/samples/parallel/fit.sh" logistic "$LOGISTIC" shards/*.csv >fitted
    alike fitted logistic 1e-8 1-3
    "$ROOT/samples/parallel/fit.sh" poisson "$LOGISTIC" shards/*.csv >fitted
    alike fitted "rg-design $LOGISTIC shards/*.csv | rg-poisfit" 1e-8 1-3
    kill_worker 11
    run --separate-stderr "$ROOT/samples/parallel/fit.sh" logistic "$LOGISTIC" shards/*.csv
    assert_failure
    assert_output '#rg-failed: rg-logfit'
    : >runs
    PARALLEL='--retries 2' "$ROOT/samples/parallel/fit.sh" logistic "$LOGISTIC" shards/*.csv >fitted
    alike fitted logistic 1e-8 1-3
}

@test "shards that differ only in which row has which class are different shards" {
    table a x,bias,y 1,1,0 2,1,1 3,1,0 4,1,1
    table b x,bias,y 1,1,1 2,1,0 3,1,0 4,1,1
    rg-logfit --map 'for f in a b; do rg-logfit --partial --at "$RG_MODEL" $f; done' >rounds
    alike rounds 'rg-logfit a b' 1e-8 1,2
}

@test "GNU parallel fits dates and learnt terms, though a shard has no rows" {
    command -v parallel || skip 'GNU parallel is not installed'
    many 600 | awk 'NR == 1 { print $0 ",day"; next } { printf "%s,%d/%d/2024\n", $0, NR % 28 + 1, NR % 12 + 1 }' >whole
    head -n 301 whole >one
    sed 2,301d whole >two
    head -n 1 whole >none
    options="-y hit -x 'day,month(day),spline(a,2,0,5,10)' --where 'day>2024-01-31'"
    HOME=$PWD "$ROOT/samples/parallel/fit.sh" logistic "$options" one two none >fitted
    alike fitted "rg-design $options whole | rg-logfit" 1e-7 1-3
    ends 1 "HOME=$PWD $ROOT/samples/parallel/fit.sh linear '-y y -x \"winsor(a)\"' one two" 'Each shard has learnt'
    ends 2 "$ROOT/samples/parallel/fit.sh lineal '-y y' one two" usage
}

@test "GNU parallel refuses shards that cut through a window's group, and has nothing to warn of" {
    command -v parallel || skip 'GNU parallel is not installed'
    sed '1s/WELL/Well Name/' wells.csv >whole
    grep -v ^B whole >a
    grep -v ^A whole >b
    head -n 1 whole >none
    head -n 400 whole >start
    sed 2,400d whole >end
    script="HOME=$PWD $ROOT/samples/parallel/fit.sh"
    options="-y 'RT>5' -x 'NPHI,smooth(GR,5)' --group 'Well Name'"
    ends 0 "$script logistic \"$options\" a none b >fitted"
    [[ $stderr != *parallel* ]] || fail "$stderr"
    alike fitted "rg-design $options whole | rg-logfit" 1e-7 1-3
    ends 1 "$script logistic \"$options\" end start" 'the group "A-2" is in an earlier shard too'
    ends 1 "$script linear '-y DTS -x \"lag(NONE,1)\"' a b" 'no column is named NONE'
    grep -v '^A-2' a >one
    ends 1 "$script linear '-y DTS -x \"lag(GR,1)\"' one none" 'a window would start again' --group
    ends 0 "$script logistic \"$options --trust=window\" start end"
}
