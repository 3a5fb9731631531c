#!/usr/bin/env bats
# Installing, and the packages.

load helpers

make_() {
    MAKEFLAGS='' make -s -C "$ROOT" "$@"
}

# is_installed PREFIX [ZSH FOLDER]: all of it is there, and works with nothing else of ours on PATH.
is_installed() {
    local share=$1/share tool page
    for tool in rg-{cv,describe,design,join,las,linfit,logfit,metrics,plot,predict,split,summary}; do
        "$1/bin/$tool" --version | grep -c "^$tool "
        ls "$share/man/man1/$tool.1"*
        grep -c -e --help "$share/bash-completion/completions/$tool"
        grep -c -e --help "$share/zsh/${2:-site-functions}/_$tool"
    done
    for page in "$ROOT"/man/*.[57]; do
        ls "$share/man/man${page##*.}/${page##*/}"*
    done
    gives "PATH=$1/bin:/usr/bin:/bin; cd $share/rg-tools/samples
        rg-design -x GR,DT wells.csv | rg-linfit | rg-predict - wells.csv | rg-metrics -m n" 983
}

@test "install honours DESTDIR and PREFIX, and uninstall takes it all back" {
    needs_plain_build
    make_ install DESTDIR="$PWD/stage" PREFIX=/opt/rg
    is_installed "$PWD/stage/opt/rg"
    make_ uninstall DESTDIR="$PWD/stage" PREFIX=/opt/rg
    assert_equal "$(find stage -type f)" ''
}

@test "the tarball builds and installs by itself" {
    needs_plain_build
    make_ dist BIN="$PWD"
    tar -xf rg-tools-*.tar.gz
    MAKEFLAGS='' make -s -j2 -C rg-tools-*/ CFLAGS=-O0 install PREFIX="$PWD/prefix"
    rm -r rg-tools-*
    is_installed "$PWD/prefix"
}

@test "the tarball has every file that a clone has" {
    [[ -e $ROOT/.git ]] && git -C "$ROOT" ls-files >cloned || skip 'this is no git checkout'
    make_ dist BIN="$PWD"
    tar -tf rg-tools-*.tar.gz | cut -d/ -f2- >packed
    grep -cx Makefile cloned
    gives 'comm -23 <(sort cloned) <(sort packed)'
}

@test "the Debian package names its libraries, and works" {
    needs_plain_build
    command -v dpkg-shlibdeps || skip 'dpkg-dev is not installed'
    package=$(make_ deb | grep -o "bin/rg-tools_.*\.deb")
    for library in libcsv r-mathlib libutf8proc libisal; do
        dpkg-deb --field "$ROOT/$package" Depends | grep -c $library
    done
    dpkg-deb --extract "$ROOT/$package" root
    is_installed "$PWD/root/usr" vendor-completions
}

@test "the static archive is one folder, whose programs need no other file and give the usual results" {
    needs_plain_build
    command -v dpkg-query || skip "the licences are taken from Debian's packages"
    tar -xf "$ROOT/$(make_ -j2 static | sed -n 's/^Made //p')"
    local folder=("$PWD"/rg-tools-*-static)
    gives "ls ${folder[0]}" bin share
    is_installed "${folder[0]}"
    ls "${folder[0]}"/share/doc/rg-tools/licences/{GPL-2,LGPL-2.1,libcsv-dev,r-mathlib}
    for program in "${folder[0]}"/bin/*; do
        run readelf --program-headers "$program"
        assert_output --partial LOAD
        refute_output --regexp 'INTERP|DYNAMIC'
    done
    local fit='gzip <logs.csv | rg-design | rg-logfit'
    for set in avx512 avx2; do
        alike "$fit" "export PATH=${folder[0]}/bin:\$PATH RG_KERNELS=$set; $fit" 1e-9 1-3
    done
}

@test "make names a missing package" {
    run make_ BIN="$PWD/build" HEADERS=absent.h=libabsent-dev
    assert_failure
    assert_output --partial "Missing packages: libabsent-dev. 'make setup'"
}
