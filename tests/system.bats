#!/usr/bin/env bats
# What the programs ask of the system, and the plain POSIX form of that.

load helpers

@test "only base/system_linux.c and its cgroups use what Linux alone has" {
    cd "$ROOT"
    local calls='prctl|mallopt|malloc_usable_size|madvise|sched_getaffinity|closefrom|F_[GS]ETPIPE_SZ'
    gives "grep -rlE '\\b($calls|_SC_PHYS_PAGES|program_invocation_\\w+)\\b|\"(%s)?/(proc|sys)/' common src | sort" \
        common/base/cgroup.c common/base/system_linux.c
}

@test "on the plain POSIX forms, the programs give the same bytes and mark a kill" {
    needs_plain_build
    MAKEFLAGS='' make -s -C "$ROOT" --old-file=bin/obj/flags posix
    local posix=$ROOT/bin/obj/posix
    nm "$posix/rg-design" >symbols
    grep -c 'T memrchr' symbols
    run -1 grep -E 'prctl|madvise|sched_getaffinity|mallopt' symbols
    many 150000 >big
    for job in 'rg-design -y hit big | rg-logfit | rg-predict - big' 'rg-las las/*.las | rg-describe --by WELL'; do
        same "$job" "PATH=$posix:\$PATH; $job"
    done
    ends 1 "set +o pipefail; timeout -s KILL 1 $posix/rg-split --part train big | (sleep 1.5; rg-design --bad-rows skip -y y)" \
        'because rg-split failed'
}
