# Sourced by scripts/run, scripts/test and .ci/run. Everything here reports on stderr, so stdout stays kiln's own.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages LIST...: installs those of the Debian packages named in the files that are missing.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "Not a Debian system: install your equivalents of the packages in $*" >&2
        return
    fi
    for package in $(cat "$@"); do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build TARGET CMAKE_OPTION...: configures if there are options or no build yet, then builds.
build() {
    local target=$1
    shift
    [[ -d /usr/local/cuda/bin ]] && PATH=$PATH:/usr/local/cuda/bin
    if (($#)) || [[ ! -f $root/build/build.ninja ]]; then
        cmake -S "$root" --preset release -DKILN_TESTS=OFF "$@" >&2
    fi
    cmake --build "$root/build" --target "$target" --parallel "$(nproc)" | sed -u '/^ninja: no work/d;/Re-checking glob/d' >&2
}
