#include "draws.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <vector>

#include "core/math/special.h"

namespace bnp {
namespace {

constexpr std::size_t kTile = Weights::kRun;
constexpr int kMostSteps = 200;

// The scores and information of kLanes draws, at their current coefficients.
class Derivatives {
 public:
  Derivatives(const Regression& regression, std::size_t size)
      : regression_(regression),
        size_(size),
        stride_(regression.data.design.rows),
        scores_(stride_ * kLanes),
        information_(size * stride_ * kLanes) {}

  // `first` is the first of these draws in `from_base`.
  void evaluate(Host& host, Weights& source, const double* base_weights, int first,
                const std::vector<double>& coefficients, bool moved) {
    std::fill(scores_.begin(), scores_.end(), 0.0);
    std::fill(information_.begin(), information_.end(), 0.0);
    const Observations &data = regression_.data, &base = regression_.from_base;
    source.rewind();
    for (std::size_t row = 0; row < data.design.columns; row += kTile) {
      const std::size_t rows = std::min(kTile, data.design.columns - row);
      source.next(rows, weights_);
      add_tile(host, data, row, rows, coefficients, moved);
    }
    const auto row_of = [&](int draw) -> std::size_t {
      return std::lower_bound(base.owners, base.owners + base.design.columns, draw) - base.owners;
    };
    for (std::size_t row = row_of(first), end = row_of(first + kLanes); row < end; row += kTile) {
      const std::size_t rows = std::min(kTile, end - row);
      std::fill_n(weights_, rows * kLanes, 0.0);
      for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t lane = base.owners[row + i] - first;
        weights_[i * kLanes + lane] = base_weights[lane] * base.weights[row + i];
      }
      add_tile(host, base, row, rows, coefficients, moved);
    }
  }

  void read(std::size_t lane, Eigen::VectorXd& score, Eigen::MatrixXd& information) const {
    for (std::size_t j = 0; j < size_; ++j) {
      score[j] = scores_[j * kLanes + lane];
      for (std::size_t k = 0; k <= j; ++k)
        information(j, k) = information_[(j * stride_ + k) * kLanes + lane];
    }
  }

 private:
  void add_tile(Host& host, const Observations& from, std::size_t row, std::size_t rows,
                const std::vector<double>& coefficients, bool moved) {
    if (tiles_++ % (1 + 4096 / (64 + size_ * size_)) == 0) host.checkpoint();
    const RowTile tile{from.design.column(row), rows, stride_};
    routines().linear_predictors(tile, moved ? size_ : 0, from.start + row, coefficients.data(),
                                 predictors_);
    regression_.deviance.differentiate(from.y + row, rows, predictors_, weights_);
    const double one = 1;
    routines().add_products(predictors_, &one, 0, tile, size_, scores_.data());
    for (std::size_t j = 0; j < size_; ++j) {
      routines().add_products(weights_, tile.values + j, stride_, tile, j + 1,
                              information_.data() + j * stride_ * kLanes);
    }
  }

  const Regression& regression_;
  std::size_t size_, stride_, tiles_ = 0;
  std::vector<double> scores_, information_;
  alignas(64) double weights_[kTile * kLanes], predictors_[kTile * kLanes];
};

// Fisher scoring for one draw. A step that overshoots, or leaves the family's range, is halved.
struct Scoring {
  enum class Status { running, converged, failed };

  // Returns the change to make in the coefficients.
  Eigen::VectorXd advance(const Eigen::VectorXd& score, Eigen::MatrixXd& information,
                          double tolerance, bool has_wall) {
    if (step.size() > 0 && !(score.dot(step) > -0.5 * slope)) {
      double kept = 0.5;
      if (has_wall) {
        // Halving would leap the wall's thin layer. Newton's step along the line lands in it.
        const double back =
            -score.dot(step) / step.dot(information.selfadjointView<Eigen::Lower>() * step);
        if (back > 0.01 && back < 1) kept = 1 - back;
      }
      const Eigen::VectorXd change = (kept - 1) * step;
      step *= kept;
      slope *= kept;
      return change;
    }
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factors(information);
    step = factors.solve(score);
    slope = score.dot(step);
    if (factors.info() != Eigen::Success || !step.allFinite()) {
      status = Status::failed;
    } else if (step.lpNorm<Eigen::Infinity>() <= tolerance) {
      status = Status::converged;
    }
    return step;
  }

  Status status = Status::running;
  Eigen::VectorXd step;
  double slope = 0;
};

void solve_block(Host& host, Key key, const Regression& regression, std::size_t block, int first,
                 MatrixView<double> out) {
  const std::size_t size = out.columns;
  // In posterior standard deviations. After a Newton step the error is about the step's square.
  const Deviance& deviance = regression.deviance;
  const double tolerance = deviance.quadratic() ? kInfinity : deviance.by_newton() ? 1e-5 : 1e-9;
  double base_weights[kLanes];
  draw_prior_weights(regression.concentration, key, block, base_weights);
  Weights source(regression.scheme, key, block);

  Derivatives derivatives(regression, size);
  std::vector<double> coefficients(size * kLanes);
  std::vector<Scoring> draws(out.rows);
  Eigen::VectorXd score(size);
  Eigen::MatrixXd information(size, size);
  const auto running = [](const Scoring& draw) { return draw.status == Scoring::Status::running; };
  for (int step = 0; step < kMostSteps && std::any_of(draws.begin(), draws.end(), running);
       ++step) {
    derivatives.evaluate(host, source, base_weights, first, coefficients, step > 0);
    for (std::size_t lane = 0; lane < out.rows; ++lane) {
      if (!running(draws[lane])) continue;
      if (size > 64) host.checkpoint();
      derivatives.read(lane, score, information);
      const Eigen::VectorXd change =
          draws[lane].advance(score, information, tolerance, deviance.has_wall());
      for (std::size_t j = 0; j < size; ++j) coefficients[j * kLanes + lane] += change[j];
    }
  }
  for (std::size_t lane = 0; lane < out.rows; ++lane) {
    const bool converged = draws[lane].status == Scoring::Status::converged;
    for (std::size_t j = 0; j < size; ++j)
      out(lane, j) = converged ? coefficients[j * kLanes + lane] : kNotANumber;
  }
}

}  // namespace

void draw_coefficients(Host& host, Key key, const Regression& regression, std::size_t first,
                       MatrixView<double> out) {
  const Blocks blocks{out.rows, kLanes};
  const double cost = 2e4 + (20.0 + out.columns * out.columns / 2) * regression.data.design.columns;
  host.run(blocks.count(), cost, [&](std::size_t block) {
    solve_block(host, key, regression, first / kLanes + block,
                static_cast<int>(blocks.first(block)),
                out.row_block(blocks.first(block), blocks.length(block)));
  });
}

}  // namespace bnp
