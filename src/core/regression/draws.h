// Draws of the coefficients that minimise a deviance under the random distribution.
#pragma once

#include <cstddef>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/weights/scheme.h"
#include "loss.h"

namespace bnp {

// The design has a column for each observation, padded with zeros to a multiple of kColumnGroup. It
// is whitened, so the information of the unweighted fit is the identity, and `start` is that fit's
// linear predictor.
struct Observations {
  MatrixView<const double> design;
  const double *y, *start;
  // For rows from the base: their shares of its weight, and their draws, sorted and from 0.
  const double* weights;
  const int* owners;
};

struct Regression {
  Deviance deviance;
  Observations data, from_base;
  Scheme scheme;
  double concentration;
};

// Draws first, ..., where `first` is a multiple of kLanes. Each row of `out` is the change in the
// whitened coefficients, or NaN if scoring did not converge.
void draw_coefficients(Host& host, Key key, const Regression& regression, std::size_t first,
                       MatrixView<double> out);

}  // namespace bnp
