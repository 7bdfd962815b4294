# What the plots share.

# Okabe and Ito's colours, which colour-blind readers can tell apart.
palette_of <- c(posterior = "#0072B2", band = "#A6D3EF", prior = "#D55E00", data = "#000000")
group_colours <- unname(grDevices::palette.colors(9)[c(6, 7, 4, 8, 2, 3, 1, 9)])
