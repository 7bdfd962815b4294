// Draws of the integrals of a few simple functions, from which the moment statistics are made.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/weights/scheme.h"

namespace bnp {

// A function of one observation.
struct Feature {
  enum class Kind { value, product, at_most, above, capped };

  Kind kind;
  std::size_t column, other_column;
  double threshold;
};

// Values and products are of (x - centre) / unit, so that large or tiny data lose no digits.
struct Features {
  std::vector<Feature> list;
  std::vector<double> centre, unit;
};

struct BaseSampler {
  // Fills each row with one observation.
  std::function<void(Random&, MatrixView<double>)> draw;
  bool thread_safe;
};

// `out` has a row for each draw and a column for each feature.
void draw_features(Host& host, Key key, MatrixView<const double> atoms, const Scheme& scheme,
                   double concentration, const BaseSampler& base, double tolerance,
                   const Features& features, MatrixView<double> out);

}  // namespace bnp
