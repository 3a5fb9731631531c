#!/usr/bin/env bats
# Apache Spark with two executor processes, on loopback. RG_SPARK names its conda environment.

load ../helpers
load ../shards

fit() {
    "$ROOT/tests/cluster/spark-submit.sh" "$ROOT/samples/spark/fit.py" "$@" "$PWD/shards/*.csv" fitted
}

@test "on Spark, a linear fit is the one-machine fit, though a worker is killed" {
    make_shards
    kill_worker 3
    fit linear "$LINEAR"
    alike fitted linear 1e-12
    assert_equal "$(wc -l <runs)" 9
}

@test "on Spark, a logistic fit is the one-machine fit in six rounds at most, though a worker is killed" {
    make_shards
    kill_worker 11
    fit logistic "$LOGISTIC" >notes 2>&1
    alike fitted logistic 1e-8 1-3
    grep -E '8 shards, [1-6] rounds' notes
}

@test "on Spark, a bad row gives no model" {
    make_shards
    echo g1,oops,1,1,1 >>shards/4.csv
    run --separate-stderr fit logistic "$LOGISTIC"
    assert_failure
    [[ ! -e fitted ]]
}
