#!/usr/bin/env bash
# Runs the tests under Debian's R for aarch64, emulated: bash tools/arm.sh [pattern]
# It needs qemu-user, g++-aarch64-linux-gnu, and the packages that tools/test.R installs. The
# emulated system is kept in R's cache folder, and nothing else on the machine changes.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=$(Rscript -e 'cat(tools::R_user_dir("bnprobust", "cache"))')/arm64
root=$cache/root
home=$root/usr/lib/R
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ ! -d "$root" ]; then
  mkdir -p "$work"/{lists,archives}/partial "$work/root" "$cache"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$work"
    -o Dir::State::Lists="$work/lists" -o Dir::State::status=/dev/null)
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends r-recommended \
    r-cran-{bit64,coda,cubature,ggplot2,mcmc,posterior,quantreg,rcpp,sandwich,survey,testthat}
  for package in "$work"/archives/*.deb; do dpkg-deb -x "$package" "$work/root"; done
  mv "$work/root" "$root"
fi

mkdir "$work/library"
# Debian's are too old, and these two have no compiled code.
Rscript -e 'invisible(file.copy(find.package(c("distributional", "posterior")), commandArgs(TRUE),
  recursive = TRUE))' "$work/library"
source=$PWD
(cd "$work" && R CMD build --no-build-vignettes "$source")
# Rcpp's headers must match the emulated library.
printf '%s\n' "CXX17 = aarch64-linux-gnu-g++ -I$home/site-library/Rcpp/include" "LIBR =" \
  "CXX17FLAGS = -O2" > "$work/Makevars"
R_MAKEVARS_USER="$work/Makevars" MAKEFLAGS="${MAKEFLAGS:--j$(nproc)} -s" \
  R CMD INSTALL --no-test-load --library="$work/library" "$work"/bnprobust_*.tar.gz

# Some tests start another R, which must be emulated too. Rscript runs the one in RHOME.
cat > "$home/bin/R" <<END
#!/bin/sh
export R_HOME="$home" R_SHARE_DIR="$root/usr/share/R/share" R_ENVIRON=/dev/null
exec qemu-aarch64 -cpu neoverse-n1 -L "$root" \\
  -E LD_LIBRARY_PATH="$home/lib:$(printf '%s:' "$root"/usr/lib/*-gnu/{blas,lapack})" \\
  "$home/bin/exec/R" "\$@"
END
cp "$(R RHOME)/bin/Rscript" "$home/bin"
RHOME=$home R_LIBS=$work/library R_LIBS_USER=$work/library R_LIBS_SITE=$home/site-library \
  BNPROBUST_TESTS=${1:-.} "$home/bin/Rscript" tools/run-tests.R
