#!/usr/bin/env bash
# Usage: platforms.sh [PLATFORM...]
# Builds this folder's project, with Tallymark as a subproject, and so makes the frozen states again
# on each platform. ./dev platforms installs the compilers first.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")

# check CMAKE ARGUMENTS
check() {
  cmake -S "$root/tests/consumer" -B . -G Ninja --log-level=WARNING -DTALLYMARK_SOURCE="$root" \
    -DCMAKE_UNITY_BUILD=ON "$@"
  cmake --build . --parallel "$(nproc)"
  ctest --output-on-failure --no-tests=error
}

# The flag reaches Tallymark's own sources, as it would in a project that sets it for all.
gcc_debug() { check -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS=-ffast-math; }

clang_release() {
  check -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_CXX_FLAGS="-ffast-math -march=native"
}

# Unpacks the system's own releases of the libraries, as built for arm64, without installing them.
aarch64() {
  local apt=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$PWD/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD/apt")
  if [[ ! -d arm64 ]]; then
    mkdir -p apt/lists/partial
    apt-get "${apt[@]}" update
    (cd apt && apt-get "${apt[@]}" download 'libabsl[0-9]*' libabsl-dev 'libhwy[0-9]*' libhwy-dev \
      libgmock-dev libgtest-dev)
    for package in apt/*.deb; do dpkg-deb --extract "$package" arm64; done
  fi
  # Boost is headers alone, so the host's will do.
  check -DCMAKE_BUILD_TYPE=Release --toolchain "$root/tests/consumer/aarch64.cmake" \
    -DCMAKE_PREFIX_PATH="$PWD/arm64/usr" -DBoost_DIR="$(echo /usr/lib/*/cmake/Boost-[0-9]*)"
}

# The current compiler, CMake and libraries. It is the way that ./dev offers to older systems.
conda_forge() {
  local manager
  manager=$(command -v micromamba || command -v mamba || command -v conda) ||
    { echo "conda_forge needs micromamba, mamba or conda" >&2 && false; }
  [[ -d env ]] || "$manager" env create --yes --quiet --prefix "$PWD/env" \
    --file "$root/environment.yml"
  PATH=$PWD/env/bin:$PATH check -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$PWD/env" \
    -DCMAKE_CXX_COMPILER="$PWD/env/bin/c++" -DTALLYMARK_BUILD_CLI=ON
  tallymark/tallymark --version
}

(($#)) || set -- gcc_debug clang_release aarch64 conda_forge
for platform; do
  echo "== $platform"
  mkdir -p "$root/build-platforms/$platform"
  cd "$root/build-platforms/$platform"
  "$platform"
done
