#!/usr/bin/env bats
# The table option --where, in each tool.
load helpers

@test "--where gives what the table of those rows would, in each tool" {
    awk -F, 'NR == 1 || ($1 == "A-1" && $2 > 2020)' wells.csv >some
    table tops top,zone 0,upper 2050,lower
    local tool where="--where WELL=A-1 --where 'DEPTH>2020'"
    for tool in rg-describe 'rg-describe --correlations' 'rg-split --part test' \
        'rg-join --on DEPTH=top --match before tops' 'rg-las --create --curve G=GR'; do
        same "$tool some" "$tool $where wells.csv"
    done
    ends 0 "rg-describe $where wells.csv" "--where kept $(($(wc -l <some) - 1)) rows"
    ends 1 'rg-describe --where WELL=a-1 wells.csv' a-1
    ends 2 'rg-las --where GR las/*.las' 'to the next tool'
}

@test "a row that --where leaves out need not be readable" {
    table t run,x 1,4 2,oops 1,6 1,8
    gives "rg-describe --bad-rows fail --where run=1 t | tail -n 1 | cut -d, -f 1,4" x,3
}
