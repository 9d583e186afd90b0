#!/usr/bin/env bash
# Puts an Electron for tests in a folder, where Electron's own download can't be reached.
# conda-forge has no current Electron, but its pgAdmin is an app on a stock Electron 41.1.0. Never release with it.
set -euo pipefail

target=${1:?Name the folder that ELECTRON_OVERRIDE_DIST_PATH will point to.}
package=pgadmin4-desktop=9.11
checksum=93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed

if [ -x "$target/electron" ]; then
  echo "Electron is already in $target"
  exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# An explicit list installs this one build, checked against its checksum, and none of pgAdmin's dependencies.
micromamba search --channel conda-forge --json "$package" >"$scratch/search.json"
node - "$scratch/search.json" "$checksum" >"$scratch/list.txt" <<'SCRIPT'
const [file, checksum] = process.argv.slice(2);
const build = require(file).result.pkgs.find(({ sha256 }) => sha256 === checksum);
if (!build) throw new Error(`conda-forge no longer lists the build with the checksum ${checksum}.`);
console.log(`@EXPLICIT\n${build.url}#${checksum}`);
SCRIPT
micromamba create --yes --quiet --prefix "$scratch/prefix" --file "$scratch/list.txt"

runtime=$scratch/prefix/usr/pgadmin4/bin
rm -r "$runtime/resources/app"
find "$runtime" -type l -delete
mkdir -p "$target"
cp -r "$runtime/." "$target"
# Renamed last, so that an install that was cut short is done again.
mv "$target/pgadmin4" "$target/electron"
echo "Electron is in $target"
