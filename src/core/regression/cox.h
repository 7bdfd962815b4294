// Cox's partial likelihood under a block of weights, with Efron's (1977) rule for ties. As in the
// survival package, tied events share the mean of their weights.
#pragma once

#include <cstddef>
#include <vector>

#include "newton.h"
#include "risk_sets.h"

namespace bnp {

// Sums over Efron's nodes of the events' weight, times `gone` to the power of the index, over the
// risk that is left (`hazard`) or its square (`bend`).
struct CellTerms {
  Lanes events, hazard[2], bend[3];
};

// What one fit says of each cell and row, for its residuals and their influence. Vectors are in
// whitened coordinates.
struct CoxPieces {
  double log_likelihood = 0;
  Eigen::VectorXd score;
  Eigen::MatrixXd information;
  // By original row, for a weight of 1: the expected events, the score, and the row less the mean
  // of those at risk with it.
  Eigen::VectorXd expected;
  Eigen::MatrixXd scores, centred;
  // By cell. `drift` is how fast its hazard falls as the coefficients rise.
  Eigen::VectorXd events, hazard, bend, tied_bend;
  Eigen::MatrixXd drift;
};

class PartialLikelihood : public BlockLoss {
 public:
  // `weights` has kLanes for each original row. It and `sets` must outlive this.
  PartialLikelihood(const RiskSets& sets, std::size_t size, const double* weights);

  void evaluate(Host& host, const std::vector<double>& coefficients, bool moved) override;
  void read(std::size_t lane, Eigen::VectorXd& score, Information& information) const override;

  // The baseline's cumulative hazard: kLanes values for each of the `times` of each stratum.
  std::vector<double> cumulative_hazards(Host& host, const std::vector<double>& coefficients,
                                         const std::vector<double>& times, std::size_t strata);
  // Of the first lane, where the coefficients are 0. There are `rows` original rows.
  CoxPieces pieces(Host& host, std::size_t rows);

 private:
  void find_risks(Host& host, const std::vector<double>& coefficients);
  // Finds the hazards, and shows `visit` each cell's terms. With `moments` it also keeps the sums
  // of risk times design over the risk set and, where events are tied, over them.
  template <typename Visit>
  void sweep(Host& host, bool moments, const Visit& visit);
  void add_moments(const double* risks, std::size_t first, std::size_t rows,
                   std::vector<double>& to) const;
  void subtract_mean(const Lanes& weight, const std::vector<double>& sums);
  void flush_means();
  void add_rows(Host& host, bool with_information);
  // The hazard that a row of cell `c` has met.
  Lanes exposure(std::size_t c, std::size_t row) const;
  bool information_is_stale(const std::vector<double>& coefficients) const;

  const RiskSets& sets_;
  std::size_t size_, stride_, waiting_ = 0;
  const double* weights_;
  double longest_row_ = 0;
  std::vector<double> risks_, observed_, scores_, information_, informed_at_;
  std::vector<double> at_risk_, dying_, means_, mean_weights_;
  // By cell: the events' weight, the hazard up to its time, and what its events are spared.
  std::vector<Lanes> events_, cumulative_, spared_;
};

}  // namespace bnp
