#include "newton.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/math/special.h"
#include "core/simd/routines.h"

namespace bnp {
namespace {

using Eigen::VectorXd;

constexpr int kMostSteps = 200;

// Eliminates the diagonal block first, and overwrites `information`. False if it is singular.
bool solve(Information& information, const VectorXd& score, VectorXd& step) {
  const Eigen::Index apart = information.diagonal.size(), rest = score.size() - apart;
  step = score;
  if (apart > 0) {
    if (!(information.diagonal.minCoeff() > 0)) return false;
    const Eigen::MatrixXd shares =
        information.cross * information.diagonal.cwiseInverse().asDiagonal();
    information.dense.noalias() -= shares * information.cross.transpose();
    step.tail(rest).noalias() -= shares * score.head(apart);
  }
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factors(information.dense);
  step.tail(rest) = factors.solve(step.tail(rest));
  if (apart > 0) {
    step.head(apart).noalias() -= information.cross.transpose() * step.tail(rest);
    step.head(apart).array() /= information.diagonal.array();
  }
  return factors.info() == Eigen::Success && step.allFinite();
}

double curvature(const Information& information, const VectorXd& step) {
  const Eigen::Index apart = information.diagonal.size();
  const VectorXd head = step.head(apart), tail = step.tail(step.size() - apart);
  return tail.dot(information.dense.selfadjointView<Eigen::Lower>() * tail) +
         (apart == 0 ? 0
                     : head.cwiseAbs2().dot(information.diagonal) +
                           2 * tail.dot(information.cross * head));
}

// One draw. A step that overshoots, or leaves the family's range, is halved.
struct Descent {
  enum class Status { running, converged, failed };

  // Returns the change to make in the coefficients.
  VectorXd advance(const VectorXd& score, Information& information, Stopping stopping) {
    if (step.size() > 0 && !(score.dot(step) > -0.5 * slope)) {
      double kept = 0.5;
      if (stopping.has_wall) {
        // Halving would leap the wall's thin layer. Newton's step along the line lands in it.
        const double back = -score.dot(step) / curvature(information, step);
        if (back > 0.01 && back < 1) kept = 1 - back;
      }
      const VectorXd change = (kept - 1) * step;
      step *= kept;
      slope *= kept;
      return change;
    }
    if (!solve(information, score, step)) {
      status = Status::failed;
      return VectorXd::Zero(score.size());
    }
    slope = score.dot(step);
    if (step.lpNorm<Eigen::Infinity>() <= stopping.tolerance) status = Status::converged;
    return step;
  }

  Status status = Status::running;
  VectorXd step;
  double slope = 0;
};

}  // namespace

void minimise_block(Host& host, BlockLoss& loss, Stopping stopping, MatrixView<double> out) {
  const std::size_t size = out.columns;
  std::vector<double> coefficients(size * kLanes);
  std::vector<Descent> draws(out.rows);
  VectorXd score(size);
  Information information;
  const auto running = [](const Descent& draw) { return draw.status == Descent::Status::running; };
  for (int step = 0; step < kMostSteps && std::any_of(draws.begin(), draws.end(), running);
       ++step) {
    loss.evaluate(host, coefficients, step > 0);
    for (std::size_t lane = 0; lane < out.rows; ++lane) {
      if (!running(draws[lane])) continue;
      if (size > 64) host.checkpoint();
      loss.read(lane, score, information);
      const VectorXd change = draws[lane].advance(score, information, stopping);
      for (std::size_t j = 0; j < size; ++j) coefficients[j * kLanes + lane] += change[j];
    }
  }
  for (std::size_t lane = 0; lane < out.rows; ++lane) {
    const bool converged = draws[lane].status == Descent::Status::converged;
    for (std::size_t j = 0; j < size; ++j) {
      out(lane, j) = converged ? coefficients[j * kLanes + lane] : kNotANumber;
    }
  }
}

void read_triangle(const std::vector<double>& sums, std::size_t size, std::size_t stride,
                   std::size_t lane, Eigen::MatrixXd& triangle) {
  triangle.setZero(size, size);
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t k = 0; k <= j; ++k) triangle(j, k) = sums[(j * stride + k) * kLanes + lane];
  }
}

}  // namespace bnp
