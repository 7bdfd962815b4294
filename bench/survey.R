# Surveys beside the survey package: Rscript bench/survey.R

source("bench/common.R")
data(api, nhanes, package = "survey")
designs <- list(
  apistrat = survey::svydesign(~1, strata = ~stype, weights = ~pw, fpc = ~fpc, data = apistrat),
  apiclus1 = survey::svydesign(~dnum, weights = ~pw, fpc = ~fpc, data = apiclus1),
  nhanes = survey::svydesign(
    ~SDMVPSU, strata = ~SDMVSTRA, weights = ~WTMEC2YR, nest = TRUE, data = nhanes
  )
)

table_head("Work, for a draw", "Beside", "Theirs (ms)", "Ours (ms)", "Target", "Reached")
ours <- seconds(tidy(dp_draws(dp_posterior(HI_CHOL ~ 1, designs$nhanes), "mean", threads = 1)))
for (replicates in c(50, 1000)) {
  peer <- seconds(least = 1, survey::svymean(
    ~HI_CHOL, survey::as.svrepdesign(designs$nhanes, "subbootstrap", replicates = replicates),
    na.rm = TRUE
  ))
  compare_times(
    "a mean on `nhanes`", paste(replicates, "replicates and `svymean()`"), "1000x",
    peer / replicates, ours / 4000
  )
}

models <- list(
  apistrat = list(api00 ~ awards, api00 ~ ell + meals + mobility, "gaussian"),
  apiclus1 = list(api00 ~ stype, api00 ~ ell + meals + mobility, "gaussian"),
  nhanes = list(HI_CHOL ~ race, HI_CHOL ~ factor(race) + agecat + RIAGENDR, "quasibinomial")
)
ratios <- function(ours, theirs) {
  paste(unique(sprintf("%.2f", range(ours / survey::SE(theirs)))), collapse = " to ")
}

table_head("Design", rbind(c("Mean", "Subgroups", "Regression"), "Its draws"))
for (name in names(designs)) {
  design <- designs[[name]]
  groups <- models[[name]][[1]]
  means <- function(formula, theirs) {
    post <- dp_posterior(formula, design)
    drawn <- tidy(dp_draws(post, "mean", 4e4))
    c(ratios(dp_mean(post)$std.error, theirs), ratios(drawn$std.error, theirs))
  }
  fit <- dp_glm(models[[name]][[2]], models[[name]][[3]], design, draws = 2e4)
  peer <- survey::svyglm(models[[name]][[2]], design, family = fit$family)
  table_row(
    paste0("`", name, "`"),
    means(update(groups, ~1), survey::svymean(groups[-3], design, na.rm = TRUE)),
    means(groups, survey::svyby(groups[-3], groups[-2], design, survey::svymean, na.rm = TRUE)),
    ratios(tidy(fit)$std.error, peer), ratios(tidy(posterior::as_draws(fit))$std.error, peer)
  )
}
