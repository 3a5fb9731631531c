#!/usr/bin/env bats
# Penalised fits to more columns than rows. A penalty weighs against the mean loss, so a table
# that is written out eight times, and so is tall, must give the same model by the usual solvers.
load helpers

# spectra ROWS COLUMNS: the columns x0... share a factor, and five of them make the targets.
spectra() {
    awk -v rows="$1" -v columns="$2" '
        function u() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 31
            for (j = 0; j < columns; j++) printf "x%d,", j
            print "g,w,n,flag,kind,events,y"
            for (i = 0; i < rows; i++) {
                shared = u(); y = u()
                for (j = 0; j < columns; j++) {
                    x = int(1000 * (u() + shared / 2)) / 1000
                    if (j < 5) y += (j - 1.5) * x
                    printf "%s,", x
                }
                printf "g%d,%.2f,%d,%d,k%d,%d,%s\n", i % 7, 0.3 + u(), 1 + 3 * u(), (y + u() > 2.9),
                    (y + u() > 2.3) + (y + u() > 3.4), exp(y / 2) * u() * 2, y
            }
        }'
}

make_tables() {
    spectra 40 150 >wide
    { cat wide && for _ in 1 2 3 4 5 6 7; do tail -n +2 wide; done; } >tall
    numbers=$(seq -s, -f 'x%g' 0 149)
}

# as_tall DESIGN FIT [TOLERANCE]: the two tables give the same estimates, beside the largest.
as_tall() {
    local table
    for table in wide tall; do
        eval "rg-design -q $1 $table | $2 -q" >"$table.model"
        grep -v '^#' "$table.model" | awk -F, '
            NR == 1 { for (i = 1; i <= NF; i++) if ($i == "estimate") at = i; next }
            { print $at }' >"$table.estimates"
    done
    paste wide.estimates tall.estimates | awk -v tolerance="${3:-1e-7}" '
        function abs(x) { return x < 0 ? -x : x }
        abs($2) > largest { largest = abs($2) }
        abs($1 - $2) > worst { worst = abs($1 - $2) }
        END { print worst, largest; exit NR < 150 || !largest || worst > tolerance * largest }' ||
        fail "$1 | $2"
}

@test "least squares in the space of the rows is least squares in that of the columns" {
    make_tables
    for penalty in '--l2 0.5' '--l2 1e-4' '--l1 0.1' '--l1 0.003' '--l1 0.01 --l2 0.3'; do
        for design in "$numbers" "$numbers,g" "$numbers --weight w" "$numbers --count n" \
            "$numbers --offset w" "$numbers,g*w"; do
            as_tall "-y y -x $design" "rg-linfit $penalty"
        done
        as_tall "-y y -x $numbers" "rg-linfit --no-bias $penalty"
    done
}

@test "and so is a likelihood" {
    make_tables
    for penalty in '--l2 0.5' '--l2 0.001' '--l1 0.03' '--l1 0.01 --l2 0.1'; do
        for design in "$numbers" "$numbers,g --weight w" "$numbers --count n" \
            "$numbers --offset w"; do
            as_tall "-y flag -x $design" "rg-logfit $penalty" 1e-6
            [[ $design == *offset* ]] || as_tall "-y kind -x $design" "rg-logfit $penalty" 1e-6
            as_tall "-y events -x $design" "rg-poisfit $penalty" 1e-6
            near "$(key tall.model null_deviance)" "$(key wide.model null_deviance | awk '{ printf "%.17g", 8 * $1 }')"
        done
        as_tall "-y flag -x $numbers" "rg-logfit --no-bias $penalty" 1e-6
    done
}

@test "columns far from 0, constant or repeated do no harm" {
    make_tables
    for penalty in '--l2 0.1' '--l1 0.02 --l2 0.01'; do
        as_tall "-y y --let t=1.7e9+100*w --let one=1+0*w --let again=x3 -x $numbers,t,one,again" \
            "rg-linfit $penalty" 1e-6
    done
}

@test "a chosen penalty gives the model of that penalty, with any threads and memory" {
    make_tables
    for job in 'y rg-linfit l2' 'y rg-linfit l1' 'flag rg-logfit l2' 'flag rg-logfit l1' \
        'events rg-poisfit l1' 'kind rg-logfit l2'; do
        read -r target fitter penalty <<<"$job"
        rg-design -q -y "$target" -x "$numbers,g" --count n wide >d
        "$fitter" -q "--$penalty" cv --path path d >chosen
        alike chosen "$fitter -q --$penalty $(key chosen "$penalty") d" 1e-5 1-
        alike chosen "$fitter -q --$penalty cv --threads 1 --memory 1M d" 1e-12 1-
    done
}

@test "past 5,000 columns, a penalised model is fitted, saved and used" {
    spectra 30 6000 >t
    rg-design -q -y y -x "$(seq -s, -f 'x%g' 0 5999)" t >d
    rg-linfit --l2 1e-8 d >m
    rg-predict m t | rg-metrics >scores
    awk -v rmse="$(cell scores rmse value)" 'BEGIN { exit !(rmse > 0 && rmse < 1e-6) }'
    rg-summary m | grep -q x5999
    ends 1 'rg-linfit d' '5,000' '--l2'
}
