#!/usr/bin/env bats
# GNU parallel over ssh, to an sshd of this test's own on loopback. RG_SSH names its conda environment.

load ../helpers
load ../shards

PATH=${RG_SSH:?make test-cluster sets it}/bin:$PATH

# Run by root, sshd wants an account and a folder of the system's. So root runs it as an ordinary
# user, who exists only in a namespace that ends with it.
as_user() {
    [[ $(id -u) == 0 ]] || exec "$@"
    echo "root:*:1000:1000::$PWD:/bin/bash" >passwd
    exec unshare --map-root-user --mount sh -c \
        'mount --bind passwd /etc/passwd && exec unshare --map-user=1000 --map-group=1000 "$@"' - "$@"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    [[ $(id -u) != 0 ]] || unshare --map-root-user --mount true || skip 'root needs user namespaces to run sshd'
    ssh-keygen -q -t ed25519 -N '' -f host
    ssh-keygen -q -t ed25519 -N '' -f user
    local port
    for port in $(shuf -n 20 -i 20000-32000); do
        printf '%s\n' "ListenAddress 127.0.0.1:$port" "HostKey $PWD/host" "PidFile $PWD/pid" \
            "AuthorizedKeysFile $PWD/user.pub" 'StrictModes no' 'PasswordAuthentication no' \
            'KbdInteractiveAuthentication no' 'AcceptEnv RG_PATH' \
            'ForceCommand PATH=$RG_PATH; eval "$SSH_ORIGINAL_COMMAND"' >server
        (as_user "$RG_SSH/bin/sshd" -f "$PWD/server" -E "$PWD/log" 3>&-)
        sleep 0.5
        [[ ! -s pid ]] || break
    done
    [[ -s pid ]] || fail "sshd did not start: $(cat log)"
    echo "[127.0.0.1]:$port $(cat host.pub)" >known
    printf '%s\n' 'Host worker' 'HostName 127.0.0.1' "Port $port" "IdentityFile $PWD/user" 'IdentitiesOnly yes' \
        "UserKnownHostsFile $PWD/known" 'BatchMode yes' 'SendEnv RG_PATH' >client
}

teardown_file() {
    [[ ! -s $BATS_FILE_TMPDIR/pid ]] || kill "$(cat "$BATS_FILE_TMPDIR/pid")"
}

fit() {
    HOME=$PWD RG_PATH=$PATH PARALLEL_SSH="ssh -F $BATS_FILE_TMPDIR/client" \
        PARALLEL="--sshlogin 2/worker --workdir $PWD/remote" "$ROOT/samples/parallel/fit.sh" "$@" shards/*.csv
}

@test "over ssh, eight shards give the one-machine fits" {
    make_shards
    fit linear "$LINEAR" >fitted
    alike fitted linear 1e-12
    fit logistic "$LOGISTIC" >fitted 2>notes
    alike fitted logistic 1e-8 1-3
    grep -E '8 shards, [1-6] rounds' notes
    [[ -s remote/round.model ]]
    grep -c 'Accepted publickey' "$BATS_FILE_TMPDIR/log"
}

@test "over ssh, a killed worker gives no model" {
    make_shards
    kill_worker 3
    run --separate-stderr fit linear "$LINEAR"
    assert_failure
    assert_output '#rg-failed: rg-linfit'
    # The workers did run: a failure to connect would look the same.
    (($(wc -l <runs) >= 3))
}
