# What scripts/run fetches for a machine that has NVIDIA's driver and no usable toolkit. It adds the cuda-version.
channels:
  - conda-forge
dependencies:
  - cuda-nvcc-impl
  - cuda-nvrtc-dev
  - cuda-cudart-static
  # nvcc refuses a GCC or a glibc newer than itself, so it gets its own. Their objects link with any later ones.
  - gxx_impl_linux-64 12.*
  - sysroot_linux-64 2.28.*
