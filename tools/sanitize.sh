#!/usr/bin/env bash
# Runs the tests under g++'s sanitizers, on Linux: bash tools/sanitize.sh [address] [thread]
# The packages that tools/test.R installs must be there.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$PWD
(cd "$work" && R CMD build --no-build-vignettes "$source")

# The sanitizers' flags, their runtime, and a pattern for the test files.
run() {
  local library="$work/$2"
  mkdir "$library"
  echo "CXX17FLAGS = -O1 -g1 -fsanitize=$1 -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS" \
    > "$work/Makevars"
  R_MAKEVARS_USER="$work/Makevars" MAKEFLAGS="-j$(nproc)" \
    R CMD INSTALL --no-test-load --library="$library" "$work"/bnprobust_*.tar.gz
  # R itself is not instrumented, so the runtime is preloaded, with libstdc++ for exceptions. R's
  # own leaks are not ours, and these runtimes need the address space laid out as they expect.
  R_LIBS="$library" NOT_CRAN=true ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=halt_on_error=1 \
    setarch -R R CMD env \
    LD_PRELOAD="$(g++ -print-file-name="$2.so") $(g++ -print-file-name=libstdc++.so)" \
    "$(R RHOME)/bin/exec/R" --no-echo -e "testthat::test_dir('tests/testthat',filter='$3',\
package='bnprobust',load_package='installed',reporter='check')"
}

[ $# -gt 0 ] || set -- address thread
for kind; do
  case $kind in
    address) run address,undefined libasan . ;;
    # That file runs everything that uses threads, on two.
    thread) run thread libtsan '^threads' ;;
    *) echo "Unknown sanitizer: $kind" >&2; exit 2 ;;
  esac
done
