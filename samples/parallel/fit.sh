#!/usr/bin/env bash
# Fits one model on many shards with GNU parallel, and prints it.
#
#   fit.sh linear|logistic|poisson 'OPTIONS FOR rg-design' SHARD...
#
# Options for parallel itself go in $PARALLEL. To use other machines that see the shards under
# the same paths:  PARALLEL='--sshlogin a,b,c --workdir ... --cleanup' fit.sh ...
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^(linear|logistic|poisson)$ ]]; then
    echo "usage: fit.sh linear|logistic|poisson 'OPTIONS FOR rg-design' SHARD..." >&2
    exit 2
fi
declare -A fitters=([linear]=rg-linfit [logistic]=rg-logfit [poisson]=rg-poisfit)
fitter=${fitters[$1]} design=$2
shift 2

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
realpath --zero -- "$@" >"$work/shards"
cd "$work"

# The options travel in the environment, and a shard's name as a quoted argument, because parallel
# would replace any braces in the text of a job, such as those of the column {#}.
export RG_DESIGN=$design
# shellcheck disable=SC2016 # these are for each job's shell to expand
{
    make_design='set -- {}; eval "rg-design $RG_DESIGN \"\$1\""'
    job="$make_design | $fitter"' --partial --shard "$1"'
}

# Each job's output comes whole and in order. A shard's name lets a retry count only once.
each_shard='parallel --null --keep-order --halt now,fail=1 --env RG_DESIGN --arg-file shards'

# A window sees only its own shard. The fitter refuses a group that is in two, if there are groups.
refuse_windows_without_groups() {
    local first header
    IFS= read -r -d '' first <shards
    header=$(eval "rg-design -q $design ${first@Q}" | head -n 1) || [[ $header ]]
    [[ $header != '#rg-failed'* ]]
    if [[ $header != *'as_group('* ]]; then
        echo "fit.sh: a window would start again in each shard" >&2
        echo "  Name with --group what each shard holds whole, or say --trust=window." >&2
        exit 1
    fi
}
window='\<(lag|smooth|trail|rescale) *\(' trusted='--trust( |$|=[a-z,]*window)'
merge_options=(--shards $#)
if [[ $design =~ $trusted ]]; then
    merge_options+=(--trust=window)
elif [[ $# -gt 1 && $design =~ $window ]]; then
    refuse_windows_without_groups
fi

if [[ $fitter == rg-linfit ]]; then
    $each_shard "$job" | rg-linfit --merge "${merge_options[@]}"
else
    export JOB="$job --at round.model"
    # Only other machines need the model sent. Without any, parallel would warn in every round.
    send='--basefile round.model'
    : >round.model
    if [[ $($each_shard --dry-run --basefile round.model true 2>&1) == *'--basefile ignored'* ]]; then
        send=
    fi
    "$fitter" "${merge_options[@]}" --map "cp \"\$RG_MODEL\" round.model && $each_shard $send \"\$JOB\""
fi
