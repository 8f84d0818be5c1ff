# The compiler and libraries from conda-forge, for a Linux whose own are too old.
name: tallymark
channels: [conda-forge, nodefaults]
dependencies:
  - binutils
  - cli11
  - cmake
  - cpp-httplib
  - cxx-compiler
  - fast_float
  - gmock
  - gtest
  - libabseil
  - libboost-devel
  - libhwy
  - libpq
  - libsqlite
  - ninja
  - nlohmann_json
  - pip
  - prometheus-cpp
  - python
  - simdjson
  - zlib
  - zstd
variables:
  TALLYMARK_NO_APT: "1"
