# Installs what is needed, builds the package and analyses a real data set: Rscript tools/demo.R

source("tools/setup.R")
set_up(c("Imports", "LinkingTo"))
library(bnprobust)
set.seed(1)

show <- function(title, result) {
  cat("\n== ", title, " ==\n", sep = "")
  print(result)
}

post <- dp_posterior(rivers, prior = dp_prior(5, dist_lognormal(6, 1)))
show("The lengths of 141 North American rivers, in miles", summary(post))
show("The share no longer than 500, 1000 and 2000 miles", dp_cdf(post, c(500, 1000, 2000)))

share_in_long_rivers <- function(x, w) c(share = sum((w * x)[x > 1000]) / sum(w * x))
show("The share of all miles in rivers over 1000 miles", dp_draws(post, share_in_long_rivers))

margin <- dr_breakdown(dp_draws(post, "mean"), above = 500)
show("How far could the prior move before 'the mean is over 500 miles' fails?", margin)
show(
  "The most that any posterior probability can move, at separations 0.1, 1 and 3",
  tv_bound(c(0.1, 1, 3))
)
