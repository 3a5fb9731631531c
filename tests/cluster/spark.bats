#!/usr/bin/env bats
# Apache Spark on loopback, with two executor processes or in local mode.
# RG_SPARK names its conda environment.

load ../helpers
load ../shards

fit() {
    "$ROOT/tests/cluster/spark-submit.sh" "$ROOT/samples/spark/fit.py" "$@" "$PWD/shards/*.csv" fitted
}

# Two threads, and so two partitions of a lone file.
fit_locally() {
    "$ROOT/tests/cluster/spark-submit.sh" --master 'local[2]' "$ROOT/samples/spark/fit.py" "$@" fitted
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
    assert_output --partial oops
    [[ ! -e fitted ]]
}

@test "the example in the sample's docstring runs in local mode" {
    mkdir spark
    cp "$ROOT/samples/spark/fit.py" spark
    example=$(sed -n 's/^ *spark-submit \(fit.py logistic .*\)/\1/p' spark/fit.py)
    (cd spark && eval "\"\$ROOT/tests/cluster/spark-submit.sh\" --master 'local[*]' $example")
    alike spark/pay.model 'rg-design -y pay -x GR,RHOB logs.csv | rg-logfit' 1e-8 1-3
}

@test "on Spark, every partition gets the header, whatever its dialect" {
    many 2000 >plain
    sed '1s/.*/"g","a, dry","b","y","hit"/' plain >quoted
    sed '1s/,a,/,a dry,/' plain | tr ',' '\t' >tabbed
    sed '1s/^/\xef\xbb\xbf/; s/$/\r/' plain | tr ',.' ';,' >semicolons
    for file in quoted tabbed semicolons; do
        fit_locally linear '-y y' "$file"
        assert_equal "$(key fitted rows)" 2000
        alike fitted "rg-design -y y $file | rg-linfit" 1e-10
    done
}

@test "on Spark, dates and learnt terms fit as on one machine, and a file may have no rows" {
    many 2000 | awk 'NR == 1 { print $0 ",day"; next } { printf "%s,%d/%d/2024\n", $0, NR % 28 + 1, NR % 12 + 1 }' >all.csv
    head -n 1 all.csv >none.csv
    options="-y hit -x 'day,cat(month(day)),spline(a,2,0,5,10)'"
    fit_locally logistic "$options" all.csv,none.csv
    alike fitted "rg-design $options all.csv | rg-logfit" 1e-7 1-3
}

@test "on Spark, what partitions would get wrong is refused, with the remedy" {
    many 2000 >one
    sed '1s/a,b/b,a/' one >swapped
    sed '1a ,m,s,kg,' one >units
    sed '1500s/^g/\xc5/' one >latin
    while IFS='|' read -r terms files remedy; do
        run fit_locally linear "-y y -x '$terms'" "$files" </dev/null
        assert_failure
        assert_output --partial "$remedy"
        [[ ! -e fitted ]]
    done <<'END'
a|one,swapped|same columns and units
a|one,units|put units into the names
g|latin|iconv
winsor(a)|one|Each shard has learnt
lag(a,1)|one|parallel/fit.sh
END
}

@test "the executors keep their own environment, and get none of the driver's" {
    many 200 >rows
    mkdir spy
    printf '#!/bin/sh\necho "${OF_DRIVER-unset} $OF_EXECUTOR" >>%q\nexec %q "$@"\n' \
        "$PWD/seen" "$(command -v rg-design)" >spy/rg-design
    printf '#!/bin/sh\nOF_DRIVER=set exec %q "$@"\n' "$RG_SPARK/bin/python" >driver
    chmod +x spy/rg-design driver
    PYSPARK_DRIVER_PYTHON=$PWD/driver "$ROOT/tests/cluster/spark-submit.sh" \
        --conf "spark.executorEnv.PATH=$PWD/spy:$PATH" --conf spark.executorEnv.OF_EXECUTOR=set \
        "$ROOT/samples/spark/fit.py" linear '-y y' "$PWD/rows" fitted
    gives 'sort -u seen' 'unset set'
}
