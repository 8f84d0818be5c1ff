#!/usr/bin/env bash
# Usage: fetch_sources.sh WHEEL FOLDER
# Downloads the exact sources of the libraries that a wheel bundles. The LGPL asks that they be
# offered wherever the wheel is. It needs no root, and leaves the system's apt as it was.
set -euo pipefail
if [[ $1 != *manylinux* ]]; then
  echo "$1 suits this machine alone: a manylinux wheel needs Debian's or Ubuntu's libraries." >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m zipfile --extract "$1" "$scratch/wheel"
libraries=$scratch/wheel/tallymark/notices/libraries.tsv
mapfile -t sources < <(awk 'NR > 1 { print $3 "=" $4 }' "$libraries" | sort -u)
mapfile -t packages < <(awk 'NR > 1 { print $2 }' "$libraries" | sort -u)

# The system's own repositories, asked for sources instead of binaries.
mkdir -p "$scratch/parts" "$scratch/lists/partial" "$2"
for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
  [[ -f $list ]] || continue
  sed 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$scratch/parts/${list##*/}"
done
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$scratch/parts"
  -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch" -o APT::Sandbox::User="$(id -un)")
# Another vendor's repository may have no sources, and any that matter are missed below.
"${apt[@]}" update || true
cd "$2"
"${apt[@]}" source --download-only --only-source "${sources[@]}" || {
  echo "Do not pass this wheel on without its sources. If apt cannot find a version," \
    "it is superseded, so update the libraries and build again:" >&2
  echo "  sudo apt-get update && sudo apt-get install --only-upgrade ${packages[*]}" >&2
  exit 1
}
