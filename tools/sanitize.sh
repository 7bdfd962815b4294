#!/usr/bin/env bash
# Runs the tests under g++'s sanitizers, on Linux: bash tools/sanitize.sh [address] [thread]
# The packages that tools/test.R installs must be there.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$PWD
(cd "$work" && R CMD build --no-build-vignettes "$source")

# Takes the sanitizers, a pattern for the test files, and then the sanitizers' runtimes.
run() {
  local sanitizers=$1 filter=$2 library="$work/$3" preload=""
  # R itself is not instrumented, so the runtimes are preloaded, with libstdc++ for exceptions.
  for runtime in "${@:3}" libstdc++; do preload+="$(g++ -print-file-name="$runtime.so") "; done
  mkdir "$library"
  echo "CXX17FLAGS = -w -O1 -g1 -fsanitize=$sanitizers -fno-sanitize-recover=all" \
    -D_GLIBCXX_ASSERTIONS > "$work/Makevars"
  R_MAKEVARS_USER="$work/Makevars" MAKEFLAGS="-s -j$(nproc)" \
    R CMD INSTALL --no-test-load --library="$library" "$work"/bnprobust_*.tar.gz
  # R's own leaks are not ours, and the runtimes need the address space laid out as they expect.
  R_LIBS="$library" NOT_CRAN=true ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=halt_on_error=1 \
    setarch -R R CMD env LD_PRELOAD="$preload" "$(R RHOME)/bin/exec/R" --no-echo -e \
    "testthat::test_dir('tests/testthat',filter='$filter',package='bnprobust',load_package='installed')"
}

[ $# -gt 0 ] || set -- address thread
for kind; do
  case $kind in
    address) run address,undefined . libasan libubsan ;;
    # That file runs everything that uses threads, on two.
    thread) run thread '^threads' libtsan ;;
    *) echo "Unknown sanitizer: $kind" >&2; exit 2 ;;
  esac
done
