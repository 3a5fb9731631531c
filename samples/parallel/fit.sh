#!/usr/bin/env bash
# Fits one model on many shards with GNU parallel, and prints it.
#
#   fit.sh linear|logistic 'OPTIONS FOR rg-design' SHARD...
#
# Options for parallel itself go in $PARALLEL. To use other machines that see the shards under
# the same paths:  PARALLEL='--sshlogin a,b,c --workdir ... --cleanup' fit.sh ...
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^(linear|logistic)$ ]]; then
    echo "usage: fit.sh linear|logistic 'OPTIONS FOR rg-design' SHARD..." >&2
    exit 2
fi
family=$1 design=$2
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
    linear_job="$make_design"' | rg-linfit --partial --shard "$1"'
    logistic_job="$make_design"' | rg-logfit --partial --shard "$1" --at round.model'
}

# Each job's output comes whole and in order. A shard's name lets a retry count only once.
each_shard='parallel --null --keep-order --halt now,fail=1 --env RG_DESIGN --arg-file shards'

# A window sees only its own shard, so no two shards may start or end in the same group.
refuse_cut_groups() {
    local first header group cut
    IFS= read -r -d '' first <shards
    header=$(eval "rg-design -q $design ${first@Q}" | head -n 1) || [[ $header ]]
    [[ $header != '#rg-failed'* ]]
    if ! group=$(grep -o 'as_group([^,]*)' <<<"$header"); then
        echo "fit.sh: a window would start again in each shard" >&2
        echo "  Name with --group what each shard holds whole, or say --trust=window." >&2
        exit 1
    fi
    # shellcheck disable=SC2016 # likewise
    cut=$(RG_GROUP=$group $each_shard --env RG_GROUP \
        "$make_design"' -q | sed -n "1,2p; \$p" | rg-describe -q --by "$RG_GROUP"' |
        sed -n 's/,"\?bias[(,].*//p' | sort | uniq -d)
    if [[ $cut ]]; then
        echo "fit.sh: the group ${cut%%$'\n'*} is in several shards, and a window would start again in each" >&2
        echo "  Keep each group in one shard, or say --trust=window." >&2
        exit 1
    fi
}
window='\<(lag|smooth|trail|rescale) *\(' trusted='--trust( |$|=[a-z,]*window)'
if [[ $# -gt 1 && $design =~ $window && ! $design =~ $trusted ]]; then
    refuse_cut_groups
fi

if [[ $family == linear ]]; then
    $each_shard "$linear_job" | rg-linfit --merge --shards $#
else
    export JOB=$logistic_job
    # Only other machines need the model sent. Without any, parallel would warn in every round.
    send='--basefile round.model'
    : >round.model
    if [[ $($each_shard --dry-run --basefile round.model true 2>&1) == *'--basefile ignored'* ]]; then
        send=
    fi
    rg-logfit --shards $# --map "cp \"\$RG_MODEL\" round.model && $each_shard $send \"\$JOB\""
fi
