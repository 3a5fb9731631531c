#!/usr/bin/env bats
# What every tool promises.

load helpers

tools=(rg-cv rg-describe rg-design rg-join rg-las rg-linfit rg-logfit rg-metrics rg-plot rg-predict rg-split rg-summary)

@test "each tool has help with an example, a version, and wrong usage" {
    for tool in "${tools[@]}"; do
        "$tool" --help | grep -A1 '^Example' | grep -c "$tool"
        "$tool" --version | grep -c "^$tool (rg-tools) "
        ends 2 "$tool --therads 2" 'Did you mean --threads?'
        ends 2 "$tool --threads 2x" '"2x"'
    done
}

@test "help leads with a few options, and lists none twice" {
    for tool in "${tools[@]}"; do
        "$tool" --help >help
        assert_equal "$(sed -n 4p help)" 'Most used:'
        leading=$(sed -n '4,/^$/p' help | grep -cE '^ {2,6}-')
        ((leading >= 3 && leading <= 6))
        assert_equal "$(grep -oE '^ {2,6}(-., )?--[a-z0-9-]+' help | sort | uniq -d)" ''
    done
    rg-design --help | sed -n 5p | grep -c -e --target
}

@test "bash completes options, their choices and kinds" {
    gives '. <(rg-design --completions bash); _rg-design rg-design --one rg-design; echo "${COMPREPLY[@]}"' --one-hot
    gives '. <(rg-logfit --completions bash); _rg-logfit rg-logfit g --solver; echo "${COMPREPLY[@]}"' gd
    gives '. <(rg-plot --completions bash); _rg-plot rg-plot tr rg-plot; echo "${COMPREPLY[@]}"' 'track trace'
}

@test "zsh can read each completion script" {
    command -v zsh || skip 'zsh is not installed'
    for tool in "${tools[@]}"; do
        "$tool" --completions zsh >script
        zsh -c '_arguments() { print -l -- "$@" }; . ./script' | grep -c '^--threads=\['
    done
}

@test "-o replaces a file only on success, keeps its mode, and leaves nothing beside it" {
    mkdir out
    echo old >out/file
    chmod 640 out/file
    table bad x,y 1,2 oops,3
    ends 1 'rg-design -o out/file bad' oops
    assert_equal "$(cat out/*)" old
    rg-design -o out/file heights.csv
    assert_equal "$(head -n 1 out/file) $(stat -c %a out/*)" 'height,bias,male 640'
}

@test "-o may name the input, or a link" {
    cp heights.csv own
    ln -s own link
    rg-design -o link own
    [[ -L link && $(wc -l <own) == 13 ]]
}

@test "a full disk is a failure for every kind of output" {
    rg-design logs.csv | rg-logfit >model
    table tops DEPTH,zone 0,upper
    for command in 'rg-design logs.csv' 'rg-design logs.csv | rg-linfit' 'rg-predict model logs.csv' 'rg-summary model' \
        'rg-predict model logs.csv | rg-metrics' 'rg-las las/A-1.las' 'rg-split --part test logs.csv' 'rg-cv --help' \
        'rg-describe logs.csv' 'rg-describe --correlations logs.csv' 'rg-join --on DEPTH tops wells.csv'; do
        ends 1 "$command >/dev/full" 'No space left'
    done
}

@test "a closed pipe ends a tool quietly" {
    many 60000 >big
    ends 141 'rg-design -q big | head -n 1'
    assert_equal "${stderr?}" ''
}

@test "a late bad row fails every later tool, without pipefail" {
    (many 30000 && echo g1,oops,1,1,1) >bad
    rg-design logs.csv | rg-logfit >model
    for next in rg-linfit rg-logfit 'rg-cv linfit' 'rg-split --part test' 'rg-metrics --truth y --pred a' rg-describe; do
        ends 1 "set +o pipefail; rg-design bad | $next" 'bad:30002: column a: "oops"' 'because rg-design failed'
        assert_output "#rg-failed: ${next%% *}"
    done
}

@test "a tool that is interrupted or killed leaves a design that no fitter takes" {
    many 60000 >big
    for signal in TERM KILL; do
        mkfifo "in-$signal"
        rg-design -q -o - "in-$signal" >design 3>&- &
        exec 5>"in-$signal"
        cat big >&5
        until [[ $(wc -l <design) -gt 1000 ]]; do sleep 0.05; done
        kill -"$signal" $!
        wait $! || true
        exec 5>&-
        ends 1 'rg-linfit design'
        [[ $stderr == *'rg-design failed'* || $stderr == *'cut short'* ]]
    done
}

@test "control characters from a file never reach the terminal" {
    printf 'x,y\n1,2\n2,3\n\033[2J\302\233,4\n' >bad
    ends 1 'rg-design bad' '"\x1b[2J\u009b"'
}

@test "-q silences notes, but not errors" {
    ends 0 'rg-design -q wells.csv | rg-linfit -q'
    assert_equal "${stderr?}" ''
    ends 1 'rg-design -q absent.csv' 'absent.csv: No such file'
}

@test "a terminal gets the report and aligned scores, and a word when there is no input" {
    on_terminal 'rg-design heights.csv | rg-linfit' | grep -c '^Linear model of male'
    on_terminal 'rg-design logs.csv | rg-logfit | rg-predict - logs.csv | rg-metrics' | grep -cE '^n +1000'
    run on_terminal rg-design
    assert_failure 2
    assert_output --partial 'no input: name a file'
}

@test "a slow pipeline shows progress on a terminal, from one stage at a time" {
    many 20000 >big
    on_terminal '(cat big; for i in 1 2 3 4 5; do sleep 0.4; cat big; done) | rg-design -y y | rg-linfit >model' >screen
    # The line changes hands once at most, when its first holder ends.
    grep -aoE 'rg-[a-z]+: [0-9.]+ MB, [0-9]+ rows' screen | cut -d: -f1 | uniq | wc -l | grep -x '[12]'
}

@test "the usual mistakes each get the next step" {
    rg-design logs.csv | rg-logfit >model
    ends 1 'rg-logfit logs.csv' 'through rg-design'
    ends 1 'rg-predict logs.csv model' 'Give the model first'
    ends 1 'rg-design model' 'this is a model' rg-predict
    ends 2 'rg-predict' 'no model is named'
    ends 1 'rg-metrics logs.csv' rg-predict --truth
    ends 1 'rg-design -y FACIES wells.csv | rg-linfit' 'use rg-logfit'
    ends 1 'rg-las logs.csv' 'not a LAS file'
    ends 2 'rg-cv logs.csv' 'rg-cv linfit'
}
