#!/usr/bin/env bats
# The manual is true, and whole.

load helpers

# Commands start with "$ ", and go on after a "\" or a "|". Any other line must be the start of
# one that they print, up to its "...".
check_examples() {
    rm -f commands prompts printed
    : >shown
    awk 'more { print >"commands"; more = /[\\|]$/; next }
        /^\$ / { print >"prompts"; print substr($0, 3) >"commands"; more = /[\\|]$/; next }
        { sub(/\.\.\..*/, ""); if (length) print >"shown" }'
    [[ -s commands ]] || fail "no example was found in $1"
    bash -e -o pipefail commands >printed 2>&1 || fail "$1: $(cat printed)"
    while IFS= read -r line; do
        start=$line awk 'index($0, ENVIRON["start"]) == 1 { found = 1 } END { exit !found }' printed ||
            fail "$1 shows \"$line\", but its examples print: $(cat printed)"
    done <shown
}

@test "the examples of each page run, and print what is shown" {
    export HOME=$PWD
    for page in "$ROOT"/man/*.[1-7]; do
        # A tool's page must have examples, and so must any page that has the heading or a prompt.
        [[ $page == *.1 ]] || grep -qE '^(\.Sh EXAMPLES|\$ )' "$page" || continue
        sed -n '/^\.Bd -literal -offset indent$/,/^\.Ed/{ /^\.[BE]d/d; s/\\&//g; s/\\e/\\/g; p; }' "$page" | check_examples "$page"
        assert_equal "$(grep -c '^\$ ' "$page") in $page" "$(wc -l <prompts) in $page"
    done
    [[ -s dts.model ]]
}

@test "the README's examples run" {
    ln -s "$ROOT/samples" .
    sed -n '/^```console$/,/^```$/{ /^```/d; p; }' "$ROOT/README.md" | check_examples README.md
    [[ -s printed ]]
}

@test "each option is in its tool's page, or in a page that all share" {
    for page in "$ROOT"/man/*.1; do
        options=$("$(basename "$page" .1)" --help | grep -oE '^ +(-., )?--[a-z0-9-]+' | sed 's/.*--//')
        for option in $options; do
            grep -qE "Fl -$option( |$)" "$page" "$ROOT"/man/{rg-table.5,rg-tools.7} || fail "$page lacks --$option"
        done
    done
}

@test "each tool has a page" {
    for tool in "$ROOT"/src/rg-*; do
        [[ -s $ROOT/man/$(basename "$tool" .c).1 ]] || fail "no page for $tool"
    done
}

@test "mandoc finds nothing to remark on, and each page that is cited exists" {
    mandoc "$ROOT/man/rg-intro.7" >formatted
    [[ -s formatted ]]
    gives "(mandoc -T lint $ROOT/man/*.[1-7]; true) | sed '/referenced manual not found\|outdated mandoc.db/d'"
    grep -ohE 'Xr rg-[a-z]+ [0-9]' "$ROOT"/man/*.[1-7] | sort -u | while read -r _ name section; do
        [[ -e $ROOT/man/$name.$section ]] || fail "no page $name.$section"
    done
}
