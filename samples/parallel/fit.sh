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
if [[ $family == linear ]]; then
    $each_shard "$linear_job" | rg-linfit --merge --shards $#
else
    export JOB=$logistic_job
    rg-logfit --shards $# \
        --map "cp \"\$RG_MODEL\" round.model && $each_shard --basefile round.model \"\$JOB\""
fi
