# Shared by the benchmarks. Run them from the repository's root, on an otherwise idle machine.

source("tools/setup.R")
if (!nzchar(Sys.getenv("BNPROBUST_BENCH_INSTALLED"))) {
  set_up(c("Imports", "LinkingTo", "Config/Needs/bench"))
}
library(bnprobust)
set.seed(1)
options(cli.progress_show_after = Inf)

# The median time of one evaluation, garbage collection included.
seconds <- function(expr, budget = 1, least = 3) {
  timing <- eval.parent(substitute(bench::mark(
    expr,
    min_time = budget, min_iterations = least, check = FALSE, memory = FALSE, filter_gc = FALSE
  )))
  as.numeric(timing$median)
}

use_path <- function(path) {
  Sys.setenv(BNPROBUST_SIMD = path)
  invisible(bnprobust:::cpp_choose_path())
}

paths <- function() {
  rev(bnprobust:::cpp_supported_paths())
}

milliseconds <- function(time) {
  format(signif(1000 * time, 3), big.mark = ",", scientific = FALSE, trim = TRUE)
}

table_row <- function(...) {
  cat("|", paste(c(...), collapse = " | "), "|\n")
}

table_head <- function(...) {
  cat("\n")
  table_row(...)
  table_row(rep("---", length(c(...))))
}

times_faster <- function(peer, ours) {
  paste0(format(signif(peer / ours, 3), big.mark = ","), "x")
}

compare_times <- function(work, beside, target, peer, ours) {
  table_row(work, beside, milliseconds(peer), milliseconds(ours), target, times_faster(peer, ours))
}

# The cases that the numbers after the command choose, or all.
chosen <- function(cases) {
  numbers <- as.integer(commandArgs(TRUE))
  if (length(numbers) > 0) cases[numbers] else cases
}

# The `value` of `work`, and the resident bytes `before` it and at their `peak`, which Linux keeps.
in_fresh_process <- function(work, ...) {
  callr::r(function(work, arguments) {
    library(bnprobust)
    bytes <- function() {
      status <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
      1024 * as.numeric(gsub("\\D", "", status))
    }
    list(before = bytes(), value = do.call(work, arguments), peak = bytes())
  }, list(work, list(...)))
}

# NIMBLE needs a compiler at run time. `BNPROBUST_NIMBLE_RSCRIPT` may name another R's Rscript that
# has it. This returns the `time` of the sampling alone, and the draws of the `monitor`.
run_nimble <- function(code, constants, data, inits, monitor, sweeps) {
  files <- tempfile(fileext = c(".R", ".rds"))
  script <- bquote({
    # Its models look for their parts on the search path.
    do.call(library, list("nimble"))
    model <- nimble::nimbleModel(str2lang(.(code)), .(constants), .(data), .(inits))
    sampler <- nimble::buildMCMC(nimble::configureMCMC(model, monitors = .(monitor)))
    chain <- nimble::compileNimble(model, sampler)[[2]]
    time <- system.time(chain$run(.(sweeps), nburnin = .(sweeps %/% 10), progressBar = FALSE))
    saveRDS(list(time = time[["elapsed"]], draws = as.matrix(chain$mvSamples)), .(files[2]))
  })
  dput(script, files[1])
  withr::local_envvar(R_LIBS = NA, R_HOME = NA, R_LIBS_SITE = NA, R_MAKEVARS_USER = NA)
  rscript <- Sys.getenv("BNPROBUST_NIMBLE_RSCRIPT", "Rscript")
  system2(rscript, files[1], stdout = FALSE, stderr = FALSE)
  readRDS(files[2])
}

peak_bytes <- function(work, ...) {
  run <- in_fresh_process(function(work, ...) is.null(work(...)), work, ...)
  run$peak - run$before
}

entropy <- function(sizes) {
  shares <- sizes[sizes > 0] / sum(sizes)
  -sum(shares * log(shares))
}
