#!/usr/bin/env bash
# Runs the tests under g++'s sanitizers, on Linux: bash tools/sanitize.sh [address|thread] [pattern]
# The pattern chooses among the test files. The packages that tools/test.R installs must be there.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$PWD
(cd "$work" && R CMD build --no-build-vignettes "$source")

# Takes the sanitizers, a pattern for the test files, and then the sanitizers' runtimes.
run() {
  local sanitizers=$1 pattern=$2 library="$work/$3" preload=""
  # R itself is not instrumented, so the runtimes are preloaded, with libstdc++ for exceptions.
  for runtime in "${@:3}" libstdc++; do preload+="$(g++ -print-file-name="$runtime.so") "; done
  mkdir "$library"
  echo "CXX17FLAGS = -w -O2 -g1 -fsanitize=$sanitizers -fno-sanitize-recover=all" \
    -D_GLIBCXX_ASSERTIONS > "$work/Makevars"
  R_MAKEVARS_USER="$work/Makevars" MAKEFLAGS="${MAKEFLAGS:--j$(nproc)} -s" \
    R CMD INSTALL --no-test-load --library="$library" "$work"/bnprobust_*.tar.gz
  # R's own leaks are not ours, and a long trace of each of its allocations is slow. The runtimes
  # need the address space laid out as they expect.
  R_LIBS="$library:${R_LIBS:-}" NOT_CRAN=true BNPROBUST_TESTS=$pattern TSAN_OPTIONS=halt_on_error=1 \
    ASAN_OPTIONS=detect_leaks=0:malloc_context_size=2 UBSAN_OPTIONS=print_stacktrace=1 \
    setarch -R R CMD env LD_PRELOAD="$preload" "$(R RHOME)/bin/exec/R" --no-echo -f tools/run-tests.R
}

case ${1:-both} in
  address) run address,undefined "${2:-.}" libasan libubsan ;;
  # That file runs everything that uses threads, on two.
  thread) run thread "${2:-^threads}" libtsan ;;
  both) run thread ^threads libtsan; run address,undefined . libasan libubsan ;;
  *) echo "Unknown sanitizer: $1" >&2; exit 2 ;;
esac
