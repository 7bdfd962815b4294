// Newton's method, or Fisher scoring, for a block of draws.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"

namespace bnp {

// The first coefficients may belong to columns that share no row, so that their block is
// `diagonal`. `cross` has a column for each of those, and `dense` is a lower triangle.
struct Information {
  Eigen::VectorXd diagonal;
  Eigen::MatrixXd cross, dense;
};

// The derivatives of the losses of kLanes draws.
class BlockLoss {
 public:
  virtual ~BlockLoss() = default;
  // `coefficients` has kLanes values of each. Before the first move they are all 0.
  virtual void evaluate(Host& host, const std::vector<double>& coefficients, bool moved) = 0;
  virtual void read(std::size_t lane, Eigen::VectorXd& score, Information& information) const = 0;
};

struct Stopping {
  // The last step, in posterior standard deviations.
  double tolerance;
  // As Deviance::has_wall().
  bool has_wall;
};

// After a step of Newton's the error is about the step's square.
constexpr double kNewtonTolerance = 1e-5;

// Each row of `out` gets the coefficients of a lane, or NaN if they did not converge.
void minimise_block(Host& host, BlockLoss& loss, Stopping stopping, MatrixView<double> out);

// Copies one lane of the lower triangle that add_products() has summed.
void read_triangle(const std::vector<double>& sums, std::size_t size, std::size_t stride,
                   std::size_t lane, Eigen::MatrixXd& triangle);

}  // namespace bnp
