#!/usr/bin/env bash
# Fits one model on many shards with GNU parallel, and prints it.
#
#   fit.sh linear|logistic 'OPTIONS FOR rg-design' SHARD...
#
# Options for parallel itself go in $PARALLEL. To use other machines that see the shards under
# the same paths:  PARALLEL='--sshlogin a,b,c --workdir ... --cleanup' fit.sh ...
set -euo pipefail

family=$1 design=$2
shift 2

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
realpath --zero -- "$@" >"$work/shards"
cd "$work"

# Each job's output comes whole and in order. A shard's name lets a retry count only once.
each_shard='parallel --null --keep-order --halt now,fail=1 --arg-file shards'
if [[ $family == linear ]]; then
    $each_shard "rg-design $design {} | rg-linfit --partial --shard {}" |
        rg-linfit --merge --shards $#
else
    export JOB="rg-design $design {} | rg-logfit --partial --shard {} --at round.model"
    rg-logfit --shards $# \
        --map "cp \"\$RG_MODEL\" round.model && $each_shard --basefile round.model \"\$JOB\""
fi
