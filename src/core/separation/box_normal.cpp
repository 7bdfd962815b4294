#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/LU>
#include <cmath>

#include "box.h"
#include "extremes.h"

namespace bnp {
namespace {

// x' curvature x / 2 + slope' x, on a box.
struct Quadratic {
  Eigen::MatrixXd curvature, box;
  Eigen::VectorXd slope;
};

// The coordinates that the curvature ties to `first`, which are then marked as taken.
std::vector<Eigen::Index> take_group(const Eigen::MatrixXd& curvature, Eigen::Index first,
                                     std::vector<bool>& taken) {
  std::vector<Eigen::Index> group = {first};
  taken[first] = true;
  for (std::size_t next = 0; next < group.size(); ++next) {
    for (Eigen::Index j = 0; j < curvature.rows(); ++j) {
      if (taken[j] || curvature(j, group[next]) == 0) continue;
      taken[j] = true;
      group.push_back(j);
    }
  }
  return group;
}

double group_width(Host& host, const Quadratic& q, const std::vector<Eigen::Index>& group) {
  // Measuring from the box's centre, in units of its half-widths, keeps the faces well scaled.
  const Eigen::Index size = group.size();
  Eigen::MatrixXd curvature(size, size);
  Eigen::VectorXd slope(size), centre(size), half(size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j) curvature(i, j) = q.curvature(group[i], group[j]);
    slope[i] = q.slope[group[i]];
    centre[i] = q.box.row(group[i]).mean();
    half[i] = (q.box(group[i], 1) - q.box(group[i], 0)) / 2;
  }
  if (size == 1 && curvature(0, 0) == 0 && slope[0] == 0) return 0;
  if (!half.allFinite()) return kInfinity;
  slope = half.cwiseProduct(slope + curvature * centre);
  curvature = half.asDiagonal() * curvature * half.asDiagonal();

  Extremes found;
  Eigen::MatrixXd system(size, size);
  Eigen::VectorXd target(size), x(size);
  Eigen::PartialPivLU<Eigen::MatrixXd> factors(size);
  for_each_face(host, size, [&](const std::vector<int>& sides) {
    for (Eigen::Index i = 0; i < size; ++i) {
      const bool free = sides[i] == kFree;
      for (Eigen::Index j = 0; j < size; ++j) system(i, j) = free ? curvature(i, j) : i == j;
      target[i] = free ? -slope[i] : 2 * sides[i] - 1;
    }
    // Any point of the box may be tried. A singular face has its extremes on its own edges.
    x = factors.compute(system).solve(target);
    if (!x.allFinite()) return;
    x = x.cwiseMax(-1).cwiseMin(1);
    found.include(x.dot(curvature * x) / 2 + slope.dot(x));
  });
  return found.width();
}

}  // namespace

double normal_log_range(Host& host, MultivariateNormal f, MultivariateNormal g,
                        MatrixView<const double> box) {
  using Matrix = Eigen::Map<const Eigen::MatrixXd>;
  using Vector = Eigen::Map<const Eigen::VectorXd>;
  const Eigen::Index size = box.rows;
  const Matrix f_covariance(f.covariance, size, size), g_covariance(g.covariance, size, size);
  const Vector f_mean(f.mean, size), g_mean(g.mean, size);
  const Eigen::LLT<Eigen::MatrixXd> f_factors(f_covariance), g_factors(g_covariance);

  // The difference of the precisions, formed so that nearly equal covariances do not cancel.
  const Eigen::MatrixXd half_solved = f_factors.solve(g_covariance - f_covariance);
  const Eigen::MatrixXd difference = g_factors.solve(half_solved.transpose());
  const Quadratic q{(difference + difference.transpose()) / 2,
                    Matrix(box.data, size, 2).colwise() - f_mean, g_factors.solve(g_mean - f_mean)};
  if ((q.box.col(0).array() >= q.box.col(1).array()).any()) return 0;

  double width = 0;
  std::vector<bool> taken(size);
  for (Eigen::Index j = 0; j < size; ++j) {
    if (!taken[j]) width += group_width(host, q, take_group(q.curvature, j, taken));
  }
  return width;
}

}  // namespace bnp
