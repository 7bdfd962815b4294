#pragma once

#include "core/dp/process.h"
#include "r_law.h"

// `process` is from as_process() in R, and must outlive the result, which points into it.
inline bnp::Process as_process(const Rcpp::List& process) {
  const SEXP values = process["values"], counts = process["counts"];
  return bnp::Process(process["concentration"], as_law(process["law"]), REAL(values), REAL(counts),
                      Rf_xlength(values));
}
