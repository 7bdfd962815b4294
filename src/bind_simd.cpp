#include "core/simd/routines.h"
#include "r_host.h"

// [[Rcpp::export(rng = false)]]
std::string cpp_choose_path() {
  bnp::choose_path();
  return bnp::routines().name;
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_supported_paths() { return bnp::supported_paths(); }
