# What the plots share.

# Okabe and Ito's colours, which colour-blind readers can tell apart.
palette_of <- c(posterior = "#0072B2", band = "#A6D3EF", prior = "#D55E00", data = "#000000")
group_colours <- c(
  "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"
)
