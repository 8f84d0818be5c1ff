#!/usr/bin/env bash
# Usage: run.sh BUILD_FOLDER [LIBFUZZER FLAGS]
# Runs the fuzzers, two at a time, on their seeds and on what earlier runs have found. An input that
# fails is left in BUILD_FOLDER/fuzz; to see the failure again, give it to the fuzzer as its only
# argument.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=$(realpath "$1")
shift
mkdir -p "$build"/fuzz/{options,reader,state,store}
cd "$build/fuzz"

{
  "$build/tallymark" eval --help
  "$build/tallymark" watch --help
  "$build/tallymark" metrics
} | grep -oE -- '--[a-z-]+|[a-z0-9]+(_[a-z0-9]+)+' | sort -u | sed 's/.*/"&"/' >words

# fuzz NAME SEEDS LONGEST_INPUT [FLAGS]
# With this much code, the bookkeeping of -entropic would take three quarters of the time.
fuzz() {
  "$build/tests/fuzz/$1_fuzzer" "$1" "$2" -max_len="$3" -artifact_prefix="$1-" -close_fd_mask=3 \
    -entropic=0 -malloc_limit_mb=256 -timeout=60 -print_final_stats=1 "${@:4}" 2>"$1.log" ||
    { tail -n 60 "$1.log" && false; }
  echo "$1: $(grep ^Done "$1.log"), $(grep -o 'cov: [0-9]*' "$1.log" | tail -n 1)"
}

fuzz state "$here/../frozen/v1" 16384 -dict=words "$@" &
fuzz store "$here/store" 32 "$@"
wait $!
fuzz reader "$here/reader" 1024 "$@" &
fuzz options "$here/options" 512 -dict=words "$@"
wait $!
