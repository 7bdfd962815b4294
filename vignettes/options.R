# What the vignettes share.
knitr::opts_chunk$set(comment = "#>", collapse = TRUE, fig.width = 6.5, fig.height = 3.6)
ggplot2::theme_set(ggplot2::theme_minimal())
options(digits = 4, width = 90)
set.seed(1)
