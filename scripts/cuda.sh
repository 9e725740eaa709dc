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
    local version prefix environment=$root/scripts/cuda-environment.yml
    case $1 in
    0) return ;;
    1) version=$(python3 "$root/scripts/cuda_version.py" --force '') ;;
    '') version=$(python3 "$root/scripts/cuda_version.py" "$(cmake -P "$root/cmake/Nvcc.cmake")") ;;
    *) fail "KILN_FETCH_CUDA must be 0 or 1" ;;
    esac
    [[ $version ]] || return 0

    prefix=$cache/cuda-$version
    if ! conda_has "$prefix" "$environment"; then
        say "Fetching NVIDIA's CUDA $version compiler and NVRTC, and a GCC that they accept, from conda-forge."
        say "That is about 350 MB to download, and 1.3 GB in $prefix."
        say "NVIDIA's licence for the toolkit applies. The driver is left as it is. KILN_FETCH_CUDA=0 forbids this."
        if ! conda_install "$prefix" "$environment" "cuda-version=$version"; then
            [[ $1 != 1 ]] || fail "CUDA could not be fetched"
            say "CUDA could not be fetched, so Kiln is built without it. KILN_FETCH_CUDA=1 tries again."
            return
        fi
    fi
    toolkit=$prefix
}
