name: Dirichlet-process analysis
description: Estimates, a density and comparisons of groups for one variable, with how much the prior matters.
create_dir: false
