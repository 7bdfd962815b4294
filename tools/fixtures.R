# Remakes the stored fits of the tests and of the robustness vignette. It needs brms and rstanarm:
# Rscript tools/fixtures.R

library(bnprobust)
source("tools/fit-models.R")

fit_all <- function(models) {
  lapply(models, function(model) model(chains = 2, iter = 900, warmup = 500, refresh = 0, seed = 1))
}
record <- function(fit) bnprobust:::record_fit(fit, NULL)

# A record is all that the package takes from a fit, and needs neither package to be read.
from_brms <- fit_all(brms_models)
records <- lapply(list(rstanarm = fit_all(rstanarm_models), brms = from_brms), lapply, record)
saveRDS(records, "tests/testthat/fit-records.rds", compress = "xz")

# One whole fit, but for its compiled model.
whole <- from_brms$linear
whole$fit@stanmodel <- methods::new("stanmodel")
whole$fit@.MISC <- new.env(parent = emptyenv())
attr(whole$data, "terms") <- NULL
environment(whole$formula$formula) <- globalenv()
saveRDS(whole, "tests/testthat/fit-brms.rds", compress = "xz")

fit <- rstanarm::stan_glm(low ~ smoke + ht + ui, binomial, MASS::birthwt, refresh = 0, seed = 1)
saveRDS(record(fit), "vignettes/birthwt.rds", compress = "xz")
