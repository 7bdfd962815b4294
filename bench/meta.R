# dp_meta() on 50 studies beside NIMBLE's dCRP: Rscript bench/meta.R
# NIMBLE needs a compiler at run time. `BNPROBUST_NIMBLE_RSCRIPT` may name another R's Rscript that
# has it.

source("bench/common.R")

errors <- stats::runif(50, 0.1, 0.4)
estimates <- stats::rnorm(50, sample(c(-0.5, 0, 0.6), 50, TRUE), errors)

# The same model in both: a standard normal base, and a concentration of 1.
peer <- function(y, s) {
  # Its models look for their parts on the search path.
  do.call(library, list("nimble"))
  code <- str2lang("{
    label[1:50] ~ dCRP(1, size = 50)
    for (i in 1:50) {
      atom[i] ~ dnorm(0, sd = 1)
      effect[i] <- atom[label[i]]
      y[i] ~ dnorm(effect[i], sd = s[i])
    }
  }")
  model <- nimble::nimbleModel(
    code, list(s = s), list(y = y), list(label = rep(1, 50), atom = 0 * y)
  )
  chain <- nimble::buildMCMC(nimble::configureMCMC(model, monitors = "effect"))
  compiled <- nimble::compileNimble(model, chain)[[2]]
  time <- system.time(compiled$run(44000, nburnin = 4000, progressBar = FALSE))[["elapsed"]]
  list(time = time, effects = as.matrix(compiled$mvSamples))
}

files <- tempfile(fileext = c(".R", ".rds"))
dput(
  bquote(saveRDS(.(`environment<-`(peer, globalenv()))(.(estimates), .(errors)), .(files[2]))),
  files[1]
)
withr::with_envvar(c(R_LIBS = NA, R_HOME = NA, R_LIBS_SITE = NA, R_MAKEVARS_USER = NA), {
  system2(
    Sys.getenv("BNPROBUST_NIMBLE_RSCRIPT", "Rscript"), files[1], stdout = FALSE, stderr = FALSE
  )
})
theirs <- readRDS(files[2])
time <- seconds(
  fit <- dp_meta(estimates, errors, mean = 0, sd = 1, concentration = 1, draws = 10000)
)

sizes <- function(effects, chains) {
  series <- list(rowMeans(effects), apply(effects, 1, function(x) length(unique(x))))
  vapply(series, function(x) posterior::ess_bulk(matrix(x, ncol = chains)), double(1))
}
rates <- cbind(
  sizes(theirs$effects, 1) / theirs$time, sizes(bnprobust:::study_effects(fit), 4) / time
)
table_head("Effective draws a second of", "NIMBLE", "bnprobust", "Target", "Reached")
for (j in 1:2) {
  table_row(
    c("the studies' average effect", "the number of clusters")[j], round(rates[j, ]), "10x",
    times_faster(rates[j, 2], rates[j, 1])
  )
}
cat("The default call takes", milliseconds(seconds(dp_meta(estimates, errors))), "ms.\n")
