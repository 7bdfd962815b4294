name: Dirichlet-process analysis
description: Estimates and comparisons of groups for a numeric, binary, categorical or censored outcome, with how much the prior matters.
create_dir: false
