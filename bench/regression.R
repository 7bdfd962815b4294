# Regression draws beside a loop over R's fitters: Rscript bench/regression.R

source("bench/common.R")

simulate <- function(n, size) {
  x <- matrix(rnorm(n * (size - 1)), n)
  signal <- drop(x %*% rep(1 / sqrt(size), size - 1))
  list(x = x, y = signal + rnorm(n), event = rbinom(n, 1, plogis(signal)))
}

table_head("One draw, set-up included", "Beside", "Peer, ms", "Ours, ms", "Target", "Reached")
for (case in list(c(1e4, 10, 4000), c(50, 3, 4000), c(1e6, 10, 320), c(1e4, 100, 320))) {
  data <- simulate(case[1], case[2])
  design <- cbind(1, data$x)
  shape <- sprintf("n = %g, %d coefficients, %d draws", case[1], case[2], case[3])
  targets <- if (case[1] == 1e4 && case[2] == 10) c("40x", "30x") else c("none", "none")
  compare_times(
    paste("`dp_lm()`,", shape), "`lm.wfit()`", targets[1],
    seconds(lm.wfit(design, data$y, rexp(case[1]))),
    seconds(dp_lm(y ~ x, data, draws = case[3]), least = 1) / case[3]
  )
  compare_times(
    paste("logistic,", shape), "`glm.fit()`", targets[2],
    seconds(glm.fit(design, data$event, rexp(case[1]), family = quasibinomial()), least = 1),
    seconds(dp_glm(event ~ x, binomial, data, draws = case[3]), least = 1) / case[3]
  )
}

for (family in c("gaussian", "binomial")) {
  peak <- peak_bytes(
    function(data, family) dp_glm(event ~ x, family, data, draws = 32), simulate(1e6, 10), family
  )
  cat("Peak memory beyond the data at n = 1e6,", family, signif(peak / 8e7, 2), "model matrices.\n")
}
