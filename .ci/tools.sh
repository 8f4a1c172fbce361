# shellcheck shell=bash
# Installs what the cross builds need. Sourced from the root of the checkout.

WINDOWS=x86_64-pc-windows-gnu
TOOLS=$PWD/target/tools
export WINDOWS TOOLS

# need_packages PACKAGE...: Debian's or Ubuntu's.
need_packages() {
    local package missing=() as_root=(env)
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# need_conda NAME SPEC...: puts conda-forge's packages on the PATH, from target/tools/NAME.
need_conda() {
    local prefix=$TOOLS/$1
    shift
    if [[ ! -e $prefix/complete ]]; then
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
        touch "$prefix/complete"
    fi
    PATH=$prefix/bin:$PATH
}

# need_targets TARGET...: the standard library for each. Where rustup cannot add them, or BUILD_STD is set, cargo
# builds them from source with conda-forge's copy of the same compiler, and BUILD_STD is left set.
need_targets() {
    if [[ -z ${BUILD_STD:-} ]] && timeout 120 rustup --quiet target add "$@"; then
        return
    fi
    local version
    version=$(rustc --version | cut -d ' ' -f 2)
    need_conda "rust-$version" "rust=$version" "rust-src=$version"
    export BUILD_STD=1 RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std
}
