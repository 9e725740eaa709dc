# What Kiln builds on, for any Linux. scripts/run and scripts/test install it into the user's cache where there is no
# suitable apt. It also works with conda, mamba and micromamba; docs/development.md says how.
name: kiln
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64
  - gxx_linux-64
  - cmake >=3.25
  - ninja
  - pkg-config
  # The renderer
  - cli11
  - fmt
  - isa-l
  - libarchive
  - libdeflate
  - libiconv
  - libjpeg-turbo
  - libpng
  - nlohmann_json
  - openexr
  - pugixml
  - tbb-devel
  - xsimd
  - zlib
  # Video
  - ffmpeg >=7.1
  # The viewer
  - font-inter
  - glfw
  - imgui
  - muparser
  - pip
  # The tests
  - gmock
  - gtest
  - xorg-libx11
  - xorg-xorgproto
  - pip:
      - glad2
