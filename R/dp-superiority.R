# Comparisons of two whole distributions, which one pass over their merged values gives.

# As as_groups() in src/bind_dp_draw.cpp takes them. `what` names the comparison.
ranked_groups <- function(host, object, tol, what) {
  map_groups(with_all_levels(with_shared_units(object)), function(process) {
    check_uncensored(process, what, host$call)
    if (has_categories(process)) process <- as_ranks(process, object, what, host$call)
    job <- new_job(host, process, 1L, tol)
    if (job$width > 1) {
      refuse("{what} must have 1 column of data, not {job$width}.", host$call)
    }
    check_size(48 * expected_sticks(process, tol) * length(object$processes), host$call)
    list(
      concentration = process$concentration, scheme = atom_scheme(process), base = job_base(job),
      values = if (is.null(process$atoms)) double() else as.vector(job$values)
    )
  }, host$call)
}

# `process` is one of the groups of `object`. A level that only a prior has is in no known place.
as_ranks <- function(process, object, what, call) {
  atoms <- Find(is.ordered, lapply(object$processes, category_atoms))
  if (is.null(atoms) || !all(process$levels %in% levels(atoms))) {
    refuse("{what} must have numbers, or an {.fn ordered} factor that has every level.", call)
  }
  as_coded(process, levels(atoms), call)
}

# How many observations one more stands beside, in each group. A prior leaves no room for it.
open_sizes <- function(object) {
  vapply(object$processes, function(one) if (has_no_prior(one)) sum(one$counts) else Inf, double(1))
}

# `pairs` is from contrast_pairs().
draw_superiority <- function(host, object, pairs, draws, tol) {
  labels <- names(object$processes)
  sizes <- pmin(open_sizes(object)[pairs$other], open_sizes(object)[pairs$base])
  # The reference has the first random stream.
  order <- unique(c(pairs$base[1], seq_along(labels)))
  draw_by_design(object, draws = draws, function(object, draws) {
    groups <- ranked_groups(host, object, tol, "Superiority")[order]
    values <- in_core(cpp_draw_superiority(
      host, key_of(object), groups, match(pairs$base, order), match(pairs$other, order), tol, draws
    ), host$call)
    colnames(values) <- paste0("superiority[", labels[pairs$other], " > ", labels[pairs$base], "]")
    list(
      values = values, groups = Map(c, labels[pairs$other], labels[pairs$base]),
      allowances = lapply(unname(sizes), function(size) {
        if (size < Inf) new_allowance("observation", places = c(0, 1), sizes = c(size, size))
      })
    )
  })
}
