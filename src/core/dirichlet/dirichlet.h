// The Dirichlet distribution. Shapes are finite and not negative, with a positive sum in each row.
#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/random/random.h"

namespace bnp {

// Draws blocks of rows, and keeps its buffers from one block to the next.
class DirichletSampler {
 public:
  // `shapes` is column-major, with the dimensions of `out`.
  void draw(Random& random, const double* shapes, bool log, MatrixView<double> out);

 private:
  std::vector<double> gamma_, uniform_;
};

// The rows of `shapes` are recycled.
void draw_dirichlet(Host& host, Key key, MatrixView<const double> shapes, bool log,
                    MatrixView<double> out);

// `x` and `shapes` each have one row, or as many as there are densities.
void dirichlet_density(Host& host, MatrixView<const double> x, MatrixView<const double> shapes,
                       bool log, double* out);

}  // namespace bnp
