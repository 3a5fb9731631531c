# Eight shards of one table, each without one of its levels, and the models of the whole.

LINEAR="-y y -x 'cat(g)*a,b' --weight a"
LOGISTIC="-y hit -x 'cat(g),a,b'"

make_shards() {
    mkdir shards
    many 24000 | awk -F, 'NR == 1 { for (k = 0; k < 8; k++) print >"shards/" k ".csv"; next }
        $1 != "g" NR % 8 { print >"shards/" NR % 8 ".csv" }'
    bash -c "rg-design $LINEAR shards/*.csv | rg-linfit >linear; rg-design $LOGISTIC shards/*.csv | rg-logfit >logistic"
}

# Puts a stand-in for rg-design first on PATH. Its Nth run is killed with half its design written.
kill_worker() {
    mkdir -p saboteur
    : >runs
    cat >saboteur/rg-design <<SCRIPT
#!/bin/bash
if [[ \$(flock $PWD/runs sh -c 'echo >>$PWD/runs; wc -l <$PWD/runs') == $1 ]]; then
    $(command -v rg-design) "\$@" | head -c 30001
    kill -KILL \$\$
fi
exec $(command -v rg-design) "\$@"
SCRIPT
    chmod +x saboteur/rg-design
    PATH=$PWD/saboteur:$PATH
}
