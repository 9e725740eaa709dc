# Installs what Kiln builds on, from apt or from conda-forge. Sourced by common.sh.

# Sets `packages` to apt, conda or none. Systems older than Debian 12, whose glibc is 2.36, lack some of the packages.
choose_packages() {
    packages=${KILN_PACKAGES-}
    if [[ -z $packages ]]; then
        packages=conda
        if [[ ${CONDA_DEFAULT_ENV-} != kiln ]] && command -v apt-get >/dev/null &&
            dpkg --compare-versions "$(dpkg-query -W -f='${Version}' "libc6:$(dpkg --print-architecture)")" ge 2.36; then
            packages=apt
        fi
    fi
    [[ $packages =~ ^(apt|conda|none)$ ]] || fail "KILN_PACKAGES must be apt, conda or none"
}

# apt_install LIST...: installs those of the packages named in the files that are missing.
apt_install() {
    local package missing=() as_root=()
    for package in $(cat "$@"); do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 || say "Going on with the package lists that apt has"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_has PREFIX ENVIRONMENT_FILE: whether that file has been installed there, as it is now and in full.
conda_has() { cmp -s "$2" "$1/installed.yml"; }

# conda_install PREFIX ENVIRONMENT_FILE SPEC...: needs only Python, into which it puts the conda project's own installer.
conda_install() (
    mkdir -p "$cache" && exec 9>"$1.lock" && flock 9 || exit
    conda_has "$1" "$2" && exit
    installer=$(mktemp -d "$cache/installer.XXXXXX") || exit
    trap 'rm -rf "$installer"' EXIT
    python3 -m venv "$installer" >&2 || fail "Packages from conda-forge need Python 3.10 or later, with its venv module"
    "$installer/bin/python" -m pip install --quiet --disable-pip-version-check --only-binary :all: \
        --requirement "$root/scripts/installer-requirements.txt" >&2 &&
        "$installer/bin/python" "$root/scripts/conda_install.py" "$@" >&2 &&
        cp "$2" "$1/installed.yml"
)

# Makes the environment of environment.yml the active one, unless the user has activated their own.
enter_conda() {
    [[ ${CONDA_DEFAULT_ENV-} != kiln ]] || return 0
    local script prefix=$cache/environment
    if ! conda_has "$prefix" "$root/environment.yml"; then
        say "Installing a compiler and Kiln's libraries from conda-forge into $prefix (about 450 MB to download)"
        conda_install "$prefix" "$root/environment.yml" || fail "KILN_PACKAGES=none builds with the system's own packages"
    fi
    export CONDA_PREFIX=$prefix CONDA_DEFAULT_ENV=kiln PATH=$prefix/bin:$PATH
    # These scripts, which name the compiler and its options, read unset variables.
    set +u
    for script in "$prefix"/etc/conda/activate.d/*.sh; do source "$script" >/dev/null; done
    set -u
}

# install_packages LIST...: makes ready what the renderer needs, and with apt also what the lists name.
install_packages() {
    case $packages in
    conda) enter_conda ;;
    apt)
        apt_install "$root/scripts/packages.txt" "$@" || fail "KILN_PACKAGES=conda builds without the system's packages"
        # Tried once for each build folder, so that someone who goes without them is not asked on every run.
        [[ -f $root/build/build.ninja ]] || apt_install "$root/scripts/packages-optional.txt" ||
            say "Going on without some of scripts/packages-optional.txt"
        ;;
    esac
}
