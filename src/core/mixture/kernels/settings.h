// The columns of a row: the normal block; then, if there is one and anything follows, 1 or 0 for
// whether the row takes part in it; a code for each categorical column; and three numbers for each
// summed one.
#pragma once

#include <cstddef>
#include <vector>

namespace bnp {

// A parameter that is learned starts from the value given. There may be no columns.
struct NormalSettings {
  bool diagonal;
  std::vector<double> mean;
  double mean_weight, df;
  // The diagonal alone for a diagonal kernel.
  std::vector<double> scale;
  // The last three are for a full covariance.
  bool learn_mean_weight, learn_scale, learn_mean, learn_df, learn_correlation;
};

struct CategoricalSettings {
  std::vector<std::size_t> levels;
  // NaN for one that is learned.
  std::vector<double> shapes;
};

// summed.cpp gives each family's columns and two hyperparameters.
enum class SummedFamily { poisson, binomial, effect };
struct SummedSettings {
  SummedFamily family;
  double first, second;
  bool learn_first, learn_second;
  // No row's log density is greater.
  double log_peak;
};

struct KernelSettings {
  NormalSettings normal;
  CategoricalSettings categorical;
  std::vector<SummedSettings> summed;
  // The most that a cluster can hold.
  std::size_t observations;

  std::size_t dimension() const { return normal.mean.size(); }
  bool only_normal() const { return categorical.levels.empty() && summed.empty(); }
  std::size_t first_code() const { return dimension() + (dimension() > 0 && !only_normal()); }
  std::size_t first_sum(std::size_t part) const {
    return first_code() + categorical.levels.size() + 3 * part;
  }
  std::size_t width() const { return first_sum(summed.size()); }
};

}  // namespace bnp
