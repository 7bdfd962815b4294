// log(1 + separation) on a box, for two multivariate normals or two Dirichlets. An extreme is a
// stationary point of some face of the box, so every face is tried.
#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"

namespace bnp {

// Faces number 3 to the power of the coordinates that the ratio ties together.
constexpr std::size_t kMostCoupled = 12;

struct MultivariateNormal {
  const double *mean, *covariance;
};

// `box` has a row for each coordinate, with its two ends. Covariances are positive definite.
double normal_log_range(Host& host, MultivariateNormal f, MultivariateNormal g,
                        MatrixView<const double> box);

// On the part of the box that lies on the simplex. Shapes are positive.
double dirichlet_log_range(Host& host, const double* f, const double* g,
                           MatrixView<const double> box);

// Calls visit(sides) for each face, where a side is 0 or 1 for an end, or kFree.
constexpr int kFree = 2;
void for_each_face(Host& host, std::size_t coordinates,
                   const std::function<void(const std::vector<int>&)>& visit);

}  // namespace bnp
