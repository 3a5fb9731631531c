#!/usr/bin/env bats
# Installing, and the packages.

load helpers

make_() {
    MAKEFLAGS='' make -s -C "$ROOT" "$@"
}

# main_job FOLDER SAMPLES: with nothing else of ours on PATH.
main_job() {
    gives "PATH=$1:/usr/bin:/bin; cd $2; rg-design -x GR,DT wells.csv | rg-linfit | rg-predict - wells.csv | rg-metrics -m n" 983
}

@test "install honours DESTDIR and PREFIX, and uninstall takes it all back" {
    needs_plain_build
    make_ install DESTDIR="$PWD/stage" PREFIX=/opt/rg
    main_job "$PWD/stage/opt/rg/bin" stage/opt/rg/share/rg-tools/samples
    ls stage/opt/rg/share/{man/man5/rg-model.5,bash-completion/completions/rg-cv,zsh/site-functions/_rg-las}
    for tool in rg-describe rg-join; do
        ls stage/opt/rg/{bin/$tool,share/{man/man1/$tool.1,bash-completion/completions/$tool}}
    done
    make_ uninstall DESTDIR="$PWD/stage" PREFIX=/opt/rg
    assert_equal "$(find stage -type f)" ''
}

@test "the tarball builds by itself" {
    needs_plain_build
    make_ dist BIN="$PWD"
    tar -xf rg-tools-*.tar.gz
    MAKEFLAGS='' make -s -j2 -C rg-tools-*/ CFLAGS=-O0
    main_job "$(echo "$PWD"/rg-tools-*/bin)" .
}

@test "the Debian package names its libraries, and works" {
    needs_plain_build
    command -v dpkg-shlibdeps || skip 'dpkg-dev is not installed'
    make_ deb
    for library in libcsv r-mathlib libutf8proc zlib1g; do
        dpkg-deb --field "$ROOT"/bin/rg-tools_*.deb Depends | grep -c $library
    done
    dpkg-deb --extract "$ROOT"/bin/rg-tools_*.deb root
    main_job "$PWD/root/usr/bin" root/usr/share/rg-tools/samples
}

@test "make names a missing package" {
    run make_ BIN="$PWD/build" HEADERS=absent.h=libabsent-dev
    assert_failure
    assert_output --partial "Missing packages: libabsent-dev. 'make setup'"
}
