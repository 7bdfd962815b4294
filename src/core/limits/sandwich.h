// The bias-reduced sandwich variance of a regression, and the degrees of freedom that Bell and
// McCaffrey (2002) give it. All is in coordinates where the information is the identity.
#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"

namespace bnp {

// In a survey, the scores of a stratum's `sizes` units are centred, and their squares are
// multiplied by its `factors`. `of_row` counts from 1.
struct Strata {
  std::vector<int> of_row;
  std::vector<double> sizes, factors;
  // For the linearised variance, which has no correction for leverage.
  bool plain = false;
};

// `design` has a column for each row. A unit is the rows that share an owner, and those are sorted.
// A unit of one row may be repeated `counts` times.
struct FittedRows {
  MatrixView<const double> design;
  const double *information, *residuals, *counts;
  const int* owners;
  Strata strata = {};
  // If it has any rows, the score of each row, which is otherwise design * information * residual.
  MatrixView<const double> scores = {};
  // Scores of further parameters, which join the covariance with no correction for leverage.
  MatrixView<const double> extras = {};
};

// The information of a unit is a sum of squares of orthogonal vectors, its axes. Their squared
// lengths are its leverages. Matrices are by column, with a row for each coefficient.
struct Sandwich {
  std::vector<double> covariance;
  // Axes of leverage 1, along which the residuals say nothing.
  std::vector<double> blind;
  // The other axes of the units with some leverage, and the count and owner of each.
  std::vector<double> axes, counts;
  std::vector<int> owners;
  // The greatest leverage among the units left out of those.
  double light_leverage = 0;
};

Sandwich make_sandwich(Host& host, const FittedRows& rows);

struct Spread {
  double error, degrees;
};

// Of each column of `contrasts`. The error is infinite where the residuals cannot show it.
std::vector<Spread> contrast_spreads(Host& host, const Sandwich& sandwich,
                                     MatrixView<const double> contrasts);

}  // namespace bnp
