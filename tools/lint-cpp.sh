#!/usr/bin/env bash
# Fails on unformatted C++, a type defined twice, or any warning from g++ or clang:
# bash tools/lint-cpp.sh
set -euo pipefail

mapfile -t sources < <(find src -name '*.cpp' ! -name RcppExports.cpp)
mapfile -t headers < <(find src -name '*.h')
clang-format --dry-run --Werror "${sources[@]}" "${headers[@]}"

# The linker silently merges the templates of two types that share a name.
twice=$(sed -nE 's/^(struct|class|enum class) (\w+)( final)? [:{].*/\2/p' "${headers[@]}" | sort | uniq -d)
[ -z "$twice" ] || { echo "Defined in two headers: $twice" >&2; exit 1; }

mapfile -t libraries < <(Rscript -e '
  packages <- vapply(c("Rcpp", "RcppEigen", "BH"), \(p) system.file("include", package = p), "")
  writeLines(paste0("-isystem", c(R.home("include"), packages)))')
# Some of g++'s warnings come only from its optimiser.
for compiler in g++ clang++; do
  printf '%s\n' "${sources[@]}" | xargs -P "$(nproc)" -I {} \
    "$compiler" -std=c++17 -O2 -Wall -Wextra -Werror -Isrc "${libraries[@]}" -c {} -o /dev/null
done
