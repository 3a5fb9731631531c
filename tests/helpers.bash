# Each test runs in an empty folder that has links to the samples, with pipefail set.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PATH="${RG_BIN:-$ROOT/bin}:$PATH"

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$ROOT"/samples/*.csv "$ROOT/samples/las" .
}

needs_data() {
    [[ -d ${RG_TEST_DATA:-} ]] || skip 'RG_TEST_DATA does not name the reference data'
    ln -s "$RG_TEST_DATA" data
}

# Sanitizers reserve terabytes of addresses, and must be loaded first.
needs_plain_build() {
    [[ -z ${RG_INSTRUMENTED:-} ]] || skip 'not for an instrumented build'
}

on_terminal() {
    command -v script >/dev/null || skip 'script is not installed'
    script -qec "$1" /dev/null </dev/null
}

# table FILE ROW...
table() {
    printf '%s\n' "${@:2}" >"$1"
}

# gives PIPELINE LINE...: it succeeds, and prints just these lines.
gives() {
    run --separate-stderr bash -o pipefail -c "$1"
    assert_success
    assert_output "$(printf '%s\n' "${@:2}")"
}

# says TEXT...: the last pipeline's standard error has each.
says() {
    local text
    for text; do
        [[ ${stderr?} == *"$text"* ]] || fail "standard error lacks \"$text\": $stderr"
    done
}

# ends STATUS PIPELINE TEXT...
ends() {
    run --separate-stderr bash -o pipefail -c "$2"
    [[ ${status?} == "$1" ]] || fail "status $status, not $1: $2: ${stderr?}"
    says "${@:3}"
}

# cell FILE ROW COLUMN: ROW is a first field, or @N. No field may need quotes.
cell() {
    awk -F, -v row="$2" -v column="$3" '
        /^#/ { next }
        !n++ { for (i = 1; i <= NF; i++) if ($i == column) at = i; next }
        at && ($1 == row || "@" n - 1 == row) { print $at; found = 1; exit }
        END { if (!found) print "absent" }' "$1"
}

key() {
    sed -n "s/^# $2: //p" "$1"
}

# near GOT WANTED [RELATIVE TOLERANCE]
near() {
    [[ $1 =~ ^-?[0-9] ]] || fail "\"$1\" is no number; wanted $2"
    [[ $2 =~ ^-?[0-9] ]] || fail "\"$2\" is no number to compare $1 with"
    # No squares here: those of tiny p-values are 0.
    awk -v a="$1" -v b="$2" -v t="${3:-1e-10}" 'BEGIN { e = b == 0 ? a : a / b - 1; exit !(-t <= e && e <= t) }' ||
        fail "got $1, wanted $2"
}

# capture SOURCE FILE: SOURCE is a file, or else a pipeline, which must succeed. Neither may be empty.
# Give a pipeline in quotes: the status of <(...) is lost.
capture() {
    if [[ -e $1 ]]; then
        cat "$1" >"$2"
    else
        bash -e -o pipefail -c "$1" >"$2" || fail "status $?: $1" || return
    fi
    [[ -s $2 ]] || fail "nothing to compare in: $1"
}

# same SOURCE SOURCE: the same bytes.
same() {
    local left=$BATS_TEST_TMPDIR.left right=$BATS_TEST_TMPDIR.right
    capture "$1" "$left" && capture "$2" "$right" || return
    cmp -s "$left" "$right" || fail "$1 and $2 differ: $(diff "$left" "$right" | head)"
}

# alike SOURCE SOURCE [RELATIVE TOLERANCE] [FIELDS]: two tables or models agree, word for word.
# With FIELDS, such as 1-3 or 1-, only those columns of the tables must, and not the "#" lines.
alike() {
    local left=$BATS_TEST_TMPDIR.left right=$BATS_TEST_TMPDIR.right file
    capture "$1" "$left" && capture "$2" "$right" || return
    if [[ -n ${4:-} ]]; then
        for file in "$left" "$right"; do
            grep -v '^#' "$file" | cut -d, -f "$4" >"$file.columns"
            mv "$file.columns" "$file"
        done
    fi
    paste -d '\n' "$left" "$right" | awk -F '[, ]' -v t="${3:-1e-10}" '
        function abs(x) { return x < 0 ? -x : x }
        function is_number(word) { return word ~ /^-?[0-9.]+([eE][-+]?[0-9]+)?$/ }
        function agree(a, b) {
            if (!is_number(a) || !is_number(b)) return a "" == b ""
            return abs(a - b) <= t * (abs(b) > largest ? abs(b) : largest)
        }
        NR % 2 { count = split($0, first); line = $0; next }
        {
            if (!/^#/) rows++
            # Some entries of a root are 0 but for rounding, so each is judged beside the largest.
            largest = 0
            if ($2 == "root:" || $2 == "bread:") for (i = 5; i <= NF; i++) if (abs($i) > largest) largest = abs($i)
            wrong = NF != count
            for (i = 1; i <= NF; i++) if (!agree(first[i], $i)) wrong = 1
            if (wrong) { print line "\n" $0; exit }
        }
        END { exit wrong || rows < 2 }' || fail "$1 and $2 differ, or have no rows"
}

# pinned SOURCE [RELATIVE TOLERANCE] <VALUES: SOURCE has these "# key: value" lines and cells, and maybe more.
# Columns are found by name, and rows as for `cell`. The default suits values typed to ten digits.
pinned() {
    local got=$BATS_TEST_TMPDIR.got
    capture "$1" "$got" </dev/null || return
    awk -F, -v t="${2:-1e-8}" '
        function is_number(word) { return word ~ /^-?[0-9.]+([eE][-+]?[0-9]+)?$/ }
        function agree(a, b) {
            if (!is_number(a) || !is_number(b) || b == 0) return a "" == b ""
            return -t <= a / b - 1 && a / b - 1 <= t
        }
        function take(name, value) {
            if (NR == FNR) { got[name] = value; return }
            checked++
            if (!(name in got)) got[name] = "nothing"
            if (!agree(got[name], value)) { print name ": got " got[name] ", wanted " value; wrong = 1 }
        }
        FNR == 1 { row = 0 }
        /^#/ { colon = index($0, ": "); take(substr($0, 1, colon - 1), substr($0, colon + 2)); next }
        row == 0 { split($0, header); row = 1; next }
        {
            for (i = 2; i <= NF; i++) take($1 " " header[i], $i)
            if (NR == FNR) for (i = 1; i <= NF; i++) take("@" row " " header[i], $i)
            row++
        }
        END { exit wrong || !checked }' "$got" - || fail "not the pinned values: $1"
}

# many ROWS: a seeded table of many blocks. y is linear in the rest, and hit is logistic.
many() {
    awk -v rows="$1" 'function next_() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 1
            print "g,a,b,y,hit"
            for (i = 0; i < rows; i++) {
                g = int(7 * next_()); a = 10 * next_(); b = 1000 + 50 * next_()
                printf "g%d,%.4f,%.3f,%.4f,%d\n", g, a, b, 2 * a - b / 10 + g + next_(),
                    next_() < 1 / (1 + exp(2 - a / 2 + g / 7))
            }
        }'
}

# few: every eighth row of the wells, with a count of 0 to 3.
make_few() {
    awk -F, -v OFS=, 'NR == 1 { print $0, "n" } NR > 1 && NR % 8 == 1 { print $0, ++rows % 4 }' wells.csv >few
}
