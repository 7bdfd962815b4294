# The draws of several groups, side by side.

draw_groups <- function(host, object, draw, draws, tol) {
  done <- 0
  each <- map_groups(with_all_levels(with_shared_units(object)), function(process) {
    result <- draw(host, process, draws, tol)
    # Two groups with the same rows still move apart.
    for (j in which(lengths(lapply(result$allowances, `[[`, "lineage")) > 0)) {
      result$allowances[[j]]$lineage$source$key <- paste(
        result$allowances[[j]]$lineage$source$key, done
      )
    }
    check_size(5 * length(result$values) * length(object$processes), host$call)
    done <<- done + 1
    host$report(done / length(object$processes))
    result
  }, host$call)
  names <- lapply(each, function(result) colnames(result$values))
  odd <- which(!vapply(names, identical, logical(1), names[[1]]))
  if (length(odd) > 0) {
    refuse(
      "{.arg statistic} must give the same names in every group, unlike in {.val {names(odd)[1]}}.",
      host$call
    )
  }
  keys <- lapply(each, function(result) result$allowances[[1]]$lineage$source$key)
  lapply(each, with_design_key, rlang::hash(keys))
}

# The label goes first in each name's brackets.
join_groups <- function(each, labels) {
  names <- colnames(each[[1]]$values)
  indexed <- grepl("^[^[]+\\[.*\\]$", names)
  stem <- ifelse(indexed, sub("\\[.*", "", names), names)
  rest <- ifelse(indexed, sub("^[^[]+\\[", ",", names), "]")
  values <- unlist(lapply(each, `[[`, "values"), use.names = FALSE)
  dim(values) <- c(nrow(each[[1]]$values), length(names) * length(each))
  dimnames(values) <- list(NULL, paste0(stem, "[", rep(labels, each = length(names)), rest))
  list(values = values, allowances = do.call(c, unname(lapply(each, all_allowances))))
}
