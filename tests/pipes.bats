#!/usr/bin/env bats
# What a tool leaves behind it: in a pipe, in a redirected file, and in the file of -o.

load helpers

make_model() {
    printf 'x,y\n0,0\n1,2\n2,4\n' | rg-design | rg-linfit >model
}

# until_true COMMAND...: gives up after 20 seconds.
until_true() {
    for _ in {1..400}; do
        "$@" && return
        sleep 0.05
    done
    fail "never true: $*"
}

has_lines() {
    (($(wc -l <"$1") >= $2))
}

has_gone() {
    [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}

# stall COMMAND...: starts it on a pipe that nobody reads, until the rows have begun to flow.
# Sets $tool, and leaves the pipe on descriptor 6 with its header taken.
stall() {
    rm -f pipe
    mkfifo pipe
    "$@" >pipe 3>&- &
    tool=$!
    exec 6<pipe
    read -r header <&6
    read -r _ <&6
    sleep 0.1
}

@test "a tool that is stopped with its pipe full fails the next one, however late that reads" {
    many 150000 >big
    rg-design -y y -x a,b --group g big >design
    rg-linfit design >model
    for signal in TERM HUP KILL; do
        for command in 'rg-cv linfit design' 'rg-predict --threads 4 model big' 'rg-split --part train big'; do
            # shellcheck disable=SC2086
            stall $command -q
            kill -"$signal" "$tool"
            wait "$tool" || status=$?
            assert_equal "$(kill -l "$status")" "$signal"
            (echo "$header" && cat <&6) >left
            assert_equal "$(tail -n 1 left)" "#rg-failed: ${command%% *}"
            ends 1 'rg-metrics --truth y --pred y left'
        done
    done
}

@test "the failure line outlives a kill of the whole process group" {
    many 150000 >big
    ends 1 'set +o pipefail; timeout -s KILL 1 rg-split --part train big | (sleep 1.5; rg-design --bad-rows skip -y y)' \
        'because rg-split failed'
}

@test "a live tool that is killed between rows leaves a file that is refused" {
    make_model
    mkfifo in
    rg-predict model <in >out 3>&- &
    exec 5>in
    printf 'x,y\n1,2\n2,4\n' >&5
    until_true has_lines out 3
    kill -KILL $!
    until_true grep -q '^#rg-failed: rg-predict' out
    ends 1 'rg-metrics out' 'because rg-predict failed'
}

@test "predictions or a design that end within a row are refused" {
    make_model
    for last in 'pred(y)' 'filled(y)' 'high(y)' 'outside(y)' 'odds(y=1)' 'as_count(n)'; do
        printf 'y,p,%s\n1,2,3\n4,5,6' "$last" >short
        ends 1 'rg-metrics --truth y --pred p short' short:3 'cut short'
    done
    ends 1 "printf 'x,bias,y\n1,1,2\n2,1,4' | rg-predict model" 'the design ends'
}

@test "a user's table needs no last newline" {
    gives "printf 'x,log(y)\n1,2\n3,4' | rg-design | tail -n 1 | cut -d, -f1" 3
    gives "printf 'x,bias,y\n1,0.5,2\n3,0.25,4' | rg-design -x x | tail -n 1" 3,1,4
}

@test "a failure is passed down a pipe even if nothing was begun" {
    ends 1 'set +o pipefail; for f in las/A-1.las absent.las las/A-2.las; do rg-las $f; done | rg-design -y DT -x GR' \
        'because rg-las failed'
    ends 2 'rg-design --no-such-option | cat'
    assert_output '#rg-failed: rg-design'
}

@test "a failure before any output leaves a redirected file empty, and with -o the pipe" {
    ends 1 'rg-design absent >out'
    [[ ! -s out ]]
    ends 1 'rg-design -o out absent | cat'
    assert_output ''
}

@test "every reader honours the failure line wherever it stands" {
    make_model
    rg-design heights.csv | rg-linfit --partial >sums
    (cat las/A-1.las && printf '~Other\nremark\n') >well
    while read -r file reader; do
        count=$(wc -l <"$file")
        for after in 1 2 $((count / 2)) $((count - 1)) "$count"; do
            sed "${after}a #rg-failed: rg-cv" "$file" >marked
            ends 1 "$reader <marked" 'because rg-cv failed'
        done
    done <<'READERS'
well rg-las
well rg-las --curves
model rg-summary
sums rg-linfit --merge
heights.csv rg-design
READERS
}

@test "the failure line is found behind a row without a newline, and with any separator" {
    (many 20000 | sed 's/$/,note/' | head -c -1 && echo '#rg-failed: rg-cv') >joined
    ends 1 'rg-design -y y -x a joined >/dev/null' 'because rg-cv failed'
    (many 20000 | tr , : && echo '#rg-failed: rg-cv') >colons
    ends 1 'rg-design -d : --bad-rows skip -y y colons >/dev/null' 'because rg-cv failed'
}

@test "a reader that leaves early does not fail a tool whose output was all written" {
    rg-design heights.csv >design
    for _ in {1..30}; do
        rg-linfit design | head -n 1 >/dev/null
    done
}

@test "a note that shares the output's file starts a line of its own" {
    make_model
    printf 'x,z\n1,1\n,1\n' | rg-predict model >both 2>&1
    grep -c '^rg-predict: 1 of 2 rows' both
}

@test "a test that is not met still leaves whole scores" {
    ends 3 "printf 'y,p\n1,2\n2,1\n' | rg-metrics --truth y --pred p --require 'r2>0' >scores"
    assert_equal "$(tail -c 1 scores | od -An -c | tr -d ' ')" '\n'
    run grep -c failed scores
    assert_output 0
}

@test "closed standard descriptors are not taken for our own files" {
    printf 'Title\n\nx,y\n1,2\n2,3\n' >titled
    gives 'rg-design -o out titled 2>&- && cat out' x,bias,y 1,1,2 2,1,3
    gives 'rg-design -o other titled <&- >&- 2>&- && cat other' x,bias,y 1,1,2 2,1,3
    ends 1 'rg-design -o out <&-' 'stdin: Bad file descriptor'
    ends 1 'rg-design titled >&-' 'cannot write the output'
}

@test "--help and --version leave the file of -o alone" {
    echo kept >model
    rg-linfit -o model --help | grep -c '^Usage'
    rg-linfit -o model --version | grep -c rg-tools
    assert_equal "$(cat model)" kept
}

@test "-o writes to an open descriptor by any of its names" {
    table small x,y 1,2
    ln -s /dev/fd/7 link
    for name in /dev/fd/7 /proc/self/fd/7 link; do
        echo first >log
        gives "rg-design -o $name small 7>>log && cat log" first x,bias,y 1,1,2
    done
    ends 1 'rg-design -o /dev/fd/7 small 7>&-' 'cannot write /dev/fd/7'
}

@test "-o follows a dangling link, and refuses a loop" {
    mkdir models
    ln -s new models/latest
    rg-design -o models/latest heights.csv
    [[ -L models/latest ]]
    assert_equal "$(head -n 1 models/new)" height,bias,male
    ln -s loop loop
    ends 1 'rg-design -o loop heights.csv' 'cannot write loop'
}

@test "-o keeps the group" {
    echo old >file
    for group in $(id -G) 1; do
        [[ $group != "$(id -g)" ]] && chgrp "$group" file && break
    done
    [[ $(stat -c %g file) == "$group" && $group != "$(id -g)" ]] || skip 'there is no second group'
    rg-design -o file heights.csv
    assert_equal "$(stat -c %g file)" "$group"
}

@test "zeros after gzip data are padding, and anything else is damage" {
    table small x,y 1,2
    gives '(gzip -c small; head -c 70000 /dev/zero) | rg-design' x,bias,y 1,1,2
    gives '(gzip -c small; head -c 9 /dev/zero; echo 3,4 | gzip) | rg-design' x,bias,y 1,1,2 3,1,4
    ends 1 '(gzip -c small; head -c 9 /dev/zero; echo 3,4) | rg-design' damaged
}

@test "an interrupted tool ends its command, and what that started" {
    for signal in TERM HUP; do
        rg-logfit --map "sh -c 'echo \$\$ >$signal; exec sleep 60' | cat" >model 3>&- &
        until_true test -s "$signal"
        kill "-$signal" $!
        until_true has_gone "$(cat "$signal")"
    done
}

@test "an interrupted rg-plot ends gnuplot" {
    table points 'y,pred(y)' 1,2 2,3 3,3
    mkdir slow
    table slow/gnuplot '#!/bin/sh' 'echo $$ >sleeper' 'exec sleep 60'
    chmod +x slow/gnuplot
    PATH=$PWD/slow:$PATH rg-plot fit -o picture.svg points 3>&- &
    until_true test -s sleeper
    kill -TERM $!
    until_true has_gone "$(cat sleeper)"
    [[ ! -e picture.svg ]]
}

@test "an inherited ignored SIGCHLD does not hide a child's success, or its failure" {
    rg-design logs.csv | rg-logfit | rg-predict - logs.csv >predictions
    env --ignore-signal=CHLD rg-plot roc -o roc.svg predictions
    grep -c '</svg>' roc.svg
    export SHARD='rg-design logs.csv | rg-logfit --partial --at "$RG_MODEL"'
    alike 'env --ignore-signal=CHLD rg-logfit --map "$SHARD"' 'rg-design logs.csv | rg-logfit' 1e-8 1,2
    ends 1 'env --ignore-signal=CHLD rg-logfit --map "$SHARD; exit 7"' 'status 7'
}

@test "gnuplot draws a label's signs and digits as they are" {
    table points 'a-1 (2.5),pred({a-1 (2.5)})' 1,2 2,3 3,3
    rg-plot fit -o picture.svg points
    grep -cF 'a-1 (2.5)' picture.svg
}

@test "--trust turns off only the guards that it names" {
    table summed id,x,y a,1,2 b,2,3 Total,3,5
    ends 1 'rg-design -x x --trust=null,units summed' --trust=total
    for trust in --trust --trust=total --trust=null,total '--trust=total --trust=null'; do
        gives "rg-design -x x $trust summed | tail -n 1" 3,1,5
    done
}

@test "--trust lists its names for one that it does not know, and each is in the manual" {
    ends 2 'rg-design --trust= heights.csv'
    ends 2 'rg-design --trust=null,totl heights.csv' '"totl"' 'The names are null, '
    for name in $(sed -n 's/.*The names are //p' <<<"${stderr?}" | tr -d ,.); do
        grep -cx ".It Cm $name" "$ROOT/man/rg-tools.7"
    done
}

@test "bash completes the names of --trust" {
    gives '. <(rg-design --completions bash); COMP_LINE="rg-design --trust=null,to"; COMP_POINT=${#COMP_LINE}
        _rg-design rg-design null,to =; echo "${COMPREPLY[@]}"' null,total
}

@test "GNU parallel leaves the braces of terms and of shards' names alone" {
    command -v parallel || skip 'GNU parallel is not installed'
    many 400 | awk 'NR == 1 { print "#id,#," $0; next } { print NR "," NR % 10 "," $0 }' | sed '1s/#id/id/' >whole
    head -n 201 whole >'one {#} {}.csv'
    sed 2,201d whole >"two's {.} {=1=} \$x.csv"
    for family in linear:linfit logistic:logfit; do
        HOME=$PWD "$ROOT/samples/parallel/fit.sh" "${family%:*}" "-y hit -x a --where '{#}<5'" one* two* >fitted
        rg-design -y hit -x a --where '{#}<5' whole | "rg-${family#*:}" >wanted
        assert_equal "$(key fitted rows)" 200
        near "$(cell fitted a estimate)" "$(cell wanted a estimate)" 1e-8
    done
}

@test "a pipe is widened only once much has passed through it" {
    local size='my @all = <STDIN>; print fcntl(STDIN, 1032, 0), "\n"' # F_GETPIPE_SZ
    usual=$(echo | perl -e "$size")
    gives "rg-design heights.csv | perl -e '$size'" "$usual"
    many 60000 >t
    gives "rg-design t | perl -e '$size'" 1048576
}

@test "a short result is one write, even if it is made in parts and has a note" {
    table t 'y,pred(y)' 1,3 2,4 ,5
    gives 'seq 300 | xargs -P8 -I{} rg-metrics -m n t | sort | uniq -c | tr -s " "' ' 300 2'
    gives "seq 100 | xargs -P8 -I{} rg-design -y y --where 'y>0' t | paste - - - | uniq | wc -l" 1
}

@test "a tool whose reader has left leaves no watcher behind" {
    command -v python3 >/dev/null || skip 'python3 is not installed'
    many 150000 >big
    # As a subreaper, Python inherits every orphan of the pipeline.
    run python3 -c 'import ctypes, os, subprocess
ctypes.CDLL(None).prctl(36, 1)
subprocess.run("rg-design -q big | head -n 1", shell=True)
os.wait()'
    assert_output --partial ChildProcessError
}

@test "a watcher that waits for its reader holds none of the tool's locks" {
    many 150000 >big
    # shellcheck disable=SC2016
    stall bash -c 'exec 9>lock; flock 9; exec rg-design -q big'
    run -1 flock -n lock true
    kill -KILL "$tool"
    wait "$tool" || true
    flock -n lock true
    assert_equal "$(tail -n 1 <&6)" '#rg-failed: rg-design'
}

@test "gzip data may come a byte at a time, with a name in its header, and is checked to its end" {
    head -n 60 logs.csv >small
    gzip -k small
    cat small.gz small.gz >twice.gz
    same 'rg-design small small' 'dd bs=1 status=none if=twice.gz | rg-design'
    size=$(wc -c <small.gz)
    for length in 5 14 300 $((size - 8)) $((size - 1)); do
        ends 1 "head -c $length small.gz | rg-design" 'cut short'
    done
    for place in 2 300 $((size - 6)) $((size - 2)); do
        ends 1 "(head -c $place small.gz; printf '\\377'; tail -c +$((place + 2)) small.gz) | rg-design" damaged
    done
}
