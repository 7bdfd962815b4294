# Redraws the README's figure from the installed package: Rscript tools/figure.R

library(bnprobust)
post <- dp_posterior(rivers, prior = dp_prior(5, dist_lognormal(6, 1)))
figure <- plot(post) + ggplot2::labs(x = "Length of a river, miles") + ggplot2::theme_minimal()
ggplot2::ggsave("man/figures/rivers.png", figure, width = 7, height = 3.2, dpi = 110, bg = "white")
