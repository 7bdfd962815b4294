// A model's predictions, averaged over the rows with the weights that fitted it. `changes` has the
// whitened coefficients of each draw of the sample, as draws.h gives them.
#pragma once

#include <vector>

#include "loss.h"
#include "sample.h"

namespace bnp {

// The rows of a sample, with some variable set to one value.
struct Scenario {
  DesignRows data, from_base;
};

// `out` has a column for each scenario.
void average_means(Host& host, const Sample& sample, Deviance deviance,
                   const std::vector<Scenario>& scenarios, MatrixView<const double> changes,
                   MatrixView<double> out);

// `out` has a column for each time of each scenario.
void average_survival(Host& host, const Sample& sample, const std::vector<double>& times,
                      std::size_t strata, const std::vector<Scenario>& scenarios,
                      MatrixView<const double> changes, MatrixView<double> out);

}  // namespace bnp
