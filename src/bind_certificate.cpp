#include "core/separation/certificate.h"
#include "r_host.h"

namespace {

// Each row is one independent coordinate, from new_evidence() in R.
bnp::Evidence as_evidence(const Rcpp::NumericMatrix& rows) {
  bnp::Evidence joint{{0, 0}, {0, 0}, {1, 0}, {1, 0}};
  for (int i = 0; i < rows.nrow(); ++i) {
    joint = bnp::multiply(joint, {{rows(i, 0), rows(i, 1)},
                                  {rows(i, 2), rows(i, 3)},
                                  {rows(i, 4), rows(i, 5)},
                                  {rows(i, 6), rows(i, 7)}});
  }
  return joint;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_certify(const Rcpp::NumericMatrix& evidence) {
  const bnp::Evidence joint = as_evidence(evidence);
  const bnp::AllBounds bounds = bnp::certify(joint);
  return Rcpp::List::create(
      Rcpp::Named("bounds") = Rcpp::NumericVector(bounds.begin(), bounds.end()),
      Rcpp::Named("log_ranges") =
          Rcpp::NumericVector{joint.everywhere.width(), joint.inside.width()},
      Rcpp::Named("masses") = Rcpp::NumericVector{joint.f.inside, joint.g.inside});
}

// `cells` has the columns low, high, f and g. The result is the first and last cell of the run.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_best_run(const Rcpp::NumericMatrix& cells,
                                 const Rcpp::NumericMatrix& others) {
  std::vector<bnp::Cell> partition;
  for (int i = 0; i < cells.nrow(); ++i) {
    partition.push_back({{cells(i, 0), cells(i, 1)}, cells(i, 2), cells(i, 3)});
  }
  const bnp::Run run = bnp::best_run(partition, as_evidence(others));
  return {static_cast<int>(run.first) + 1, static_cast<int>(run.last)};
}
