#!/usr/bin/env bash
# Runs the demo and the tests beside Debian 12's tidyverse, on the oldest versions that can be had
# of everything else, and fails if set-up replaces any of them: bash tools/floors.sh
# It needs root and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  r-cran-{tidyverse,bit64,brms,coda,cubature,future.apply,mcmc,rcppeigen,rstanarm,sandwich} \
  r-cran-testthat > "$work/apt.log" || { cat "$work/apt.log"; exit 1; }
# Debian's are too old, and these two have no compiled code, so another R's build serves.
for package in r-distributional=0.7.0 r-bh=1.81.0_1; do
  micromamba create -y -q -p "$work/$package" -c conda-forge --no-deps "$package"
done
mkdir "$work/library"
mv "$work"/r-*/lib/R/library/* "$work/library"

export R_LIBS="$work/library" R_LIBS_USER="$work/library" R_LIBS_SITE=/usr/lib/R/site-library
Rscript tools/demo.R > /dev/null
Rscript tools/test.R
Rscript -e 'stopifnot(setequal(dir(.libPaths()[1]), c("BH", "bnprobust", "distributional", "posterior")))'
Rscript -e 'library(bnprobust); print(broom::tidy(lm(dist ~ speed, dplyr::filter(cars, speed > 5))))'
