# Sourced by scripts/run, scripts/test and .ci/run. Everything here reports on stderr, so stdout stays kiln's own.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kiln

say() { echo "$*" >&2; }
fail() {
    say "$*"
    exit 1
}

source "$root/scripts/packages.sh"
source "$root/scripts/cuda.sh"
choose_packages

# recorded KEY: what the build folder was configured for; nothing if it is new, or was configured by hand.
recorded() { [[ ! -f $root/build/setup.txt ]] || sed -n "s/^$1 //p" "$root/build/setup.txt"; }

# configure CMAKE_OPTION...: does nothing unless there are options, or the machine or the user's wishes have changed.
configure() {
    # KILN_FETCH_CUDA need be given only once.
    local fetch=${KILN_FETCH_CUDA:-$(recorded fetch)} libraries=system driver toolkit preset=release options
    if [[ $packages == conda ]]; then
        preset=conda
        libraries="$CONDA_PREFIX $(cksum <"$root/environment.yml")"
    fi
    driver=$(driver_file)
    toolkit=$(recorded toolkit)
    if [[ ! -f $root/build/build.ninja || $libraries != "$(recorded libraries)" || $driver != "$(recorded driver)" ||
        $fetch != "$(recorded fetch)" || ($toolkit && ! -d $toolkit) ]]; then
        choose_toolkit "$fetch"
    elif (($# == 0)); then
        return
    fi

    read -ra options <<<"${KILN_CMAKE_OPTIONS-}"
    # Packages give their headers old dates, so the build cannot tell that they have changed.
    [[ -z $(recorded libraries) || $libraries == "$(recorded libraries)" ]] || rm -f "$root"/build/{build.ninja,.ninja_log}
    # CMake cannot change the compilers of a build folder.
    if [[ ! -f $root/build/build.ninja || $toolkit != "$(recorded toolkit)" ]]; then
        options=(--fresh -DKILN_TESTS=OFF "${options[@]}")
    fi
    add_toolkit_options
    say "Configuring Kiln"
    cmake -S "$root" --preset "$preset" "${options[@]}" "$@" >/dev/null
    printf '%s\n' "libraries $libraries" "driver $driver" "fetch $fetch" "toolkit $toolkit" >"$root/build/setup.txt"
}

# build TARGET...: shows a numbered line for each step, and nothing if the targets are up to date.
build() {
    cmake --build "$root/build" --parallel "$(nproc)" --target "$@" | sed -u '/^ninja: no work/d;/Re-checking glob/d' >&2
}
