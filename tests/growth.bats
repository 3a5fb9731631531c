#!/usr/bin/env bats
# Jobs whose cost must grow no faster than they do, and the short cuts that see to it.
load helpers

# levels ROWS LEVELS: g has two rows a group.
levels() {
    awk -v rows="$1" -v levels="$2" '
        function u() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 5
            print "x,c,d,g,y"
            for (i = 0; i < rows; i++) {
                x = u(); c = int(levels * u()); d = int(4 * u())
                printf "%.4f,c%d,d%d,%d,%.4f\n", x, c, d, i % (rows / 2), x + c % 7 / 7 + d / 9 + (1 + x) * u()
            }
        }'
}

# path_agrees PENALTY ROW: the path's loss in that row is what rg-cv gives at its penalty.
path_agrees() {
    rg-linfit "$1" cv "${@:3}" --path path design >/dev/null
    rg-cv linfit "$1" "$(cell path "@$2" penalty)" "${@:3}" design | rg-metrics -m mse >scores
    near "$(cell path "@$2" loss)" "$(tail -n 1 scores | awk -F, '{ print $NF }')" 1e-6
}

@test "a hundred classes take no memory for each pair of them" {
    needs_plain_build
    levels 20000 100 | rg-design -y c -x x >design
    ends 0 'ulimit -v 400000; rg-logfit --threads 1 --memory 1M design >model'
    assert_equal "$(key model converged)" yes
}

@test "clustered errors take no memory for each group and level" {
    needs_plain_build
    levels 200000 400 | rg-design -y y -x x,c --group g >design
    ends 0 'ulimit -v 250000; rg-linfit --threads 1 --errors cluster design >model'
    assert_equal "$(key model clusters)" 100000
}

# Pinned values are from R's lm, by the formulas of sandwich's vcovCL and NeweyWest.
@test "clusters that take several passes, and windows over many levels, give sandwich's errors" {
    levels 24000 200 | rg-design -y y -x x,c --group g >design
    pinned 'rg-linfit --errors cluster design' <<<$'term,std_error\nx,0.01046687961\nc=c7,0.059919672807'
    levels 24000 200 | rg-design -y y -x x,c >design
    pinned 'rg-linfit --errors hac:5 design' <<<$'term,std_error\nx,0.010298393774\nc=c7,0.059833676614'
}

@test "a path over many levels has rg-cv's losses" {
    levels 8000 1100 | rg-design -y y -x x,c,d >design
    path_agrees --l1 25
    path_agrees --l2 45
    path_agrees --l2 45 --no-bias
}

@test "a ridge path over more columns than rows has rg-cv's losses" {
    awk 'function u() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 5
            for (j = 0; j < 150; j++) printf "x%d,", j
            print "y"
            for (i = 0; i < 60; i++) {
                y = u(); shared = u()
                for (j = 0; j < 150; j++) { x = u() + shared; if (j < 40) y += x; printf "%.4f,", x * (j + 1) + (j == 3 ? 1e6 : 0) }
                print y
            }
        }' | rg-design >design
    path_agrees --l2 10
    path_agrees --l2 25
    path_agrees --l2 25 --no-bias
}

@test "leaving out each of many groups is refused at once where levels are absorbed" {
    levels 30000 6000 | rg-design -y y -x x,c --group g >design
    ends 1 'rg-cv linfit design' '--folds 10'
}
