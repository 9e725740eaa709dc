# Chooses the CUDA toolkit, and fetches one for a machine that has only the driver. Sourced by common.sh.

# The driver's library, whose name has its version; nothing if there is no driver.
driver_file() {
    local found
    found=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | sed -n 's/.*libcuda\.so\.1 .*=> //p') || true
    [[ -z $found ]] || readlink -f "${found%%$'\n'*}"
}

# choose_toolkit FETCH: sets `toolkit` to the folder of a fetched toolkit, or to nothing for the system's own.
choose_toolkit() {
    toolkit=
    local version
    case $1 in
    0) return ;;
    1) version=$(python3 "$root/scripts/cuda_version.py" --force '') ;;
    '') version=$(python3 "$root/scripts/cuda_version.py" "$(cmake -P "$root/cmake/Nvcc.cmake")") ;;
    *) fail "KILN_FETCH_CUDA must be 0 or 1" ;;
    esac
    [[ $version ]] || return 0
    fetch_toolkit "$version" && return
    [[ $1 != 1 ]] || fail "CUDA could not be fetched"
    say "CUDA could not be fetched, so Kiln is built without it. KILN_FETCH_CUDA=1 tries again."
}

# fetch_toolkit VERSION: sets `toolkit` to the folder of that version of CUDA, which it installs if need be.
fetch_toolkit() {
    local version=$1 prefix=$cache/cuda-$1 environment=$root/scripts/cuda-environment.yml
    if ! conda_has "$prefix" "$environment"; then
        say "Fetching NVIDIA's CUDA $version compiler and NVRTC, and a GCC that they accept, from conda-forge."
        say "That is about 350 MB to download, and 1.3 GB in $prefix."
        say "NVIDIA's licence for the toolkit applies. The driver is left as it is. KILN_FETCH_CUDA=0 forbids this."
        conda_install "$prefix" "$environment" "cuda-version=$version" || return
    fi
    toolkit=$prefix
}

# Adds to `options` what CMake needs to use a fetched toolkit. Its GCC has a C library of its own, and must be told where
# the system keeps fmt.
add_toolkit_options() {
    [[ -z $toolkit ]] || options+=(-DCMAKE_CUDA_COMPILER="$toolkit/bin/nvcc" -DCMAKE_CUDA_FLAGS=-Xcompiler=-idirafter,/usr/include
        -DCMAKE_CUDA_HOST_COMPILER="$toolkit/bin/x86_64-conda-linux-gnu-g++")
}
