#include "sandwich.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/eigen_view.h"
#include "core/math/special.h"

namespace bnp {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Units below this leverage leave over 1000 degrees of freedom, so a bound serves for them all.
constexpr double kLightLeverage = 1e-3;
constexpr double kBlindLeverage = 1 - 1e-7;
// From here on, the gap between a cheap lower bound and the exact degrees changes no limit by 0.1%.
constexpr double kAmpleDegrees = 200;
// Past this many units, slight ones are left out, which raises the degrees by at most this share.
constexpr double kFewUnits = 200, kNegligible = 1e-3;

void append(std::vector<double>& to, const VectorXd& axis) {
  to.insert(to.end(), axis.data(), axis.data() + axis.size());
}

// The axes of a unit whose information is rows * rows', from the smaller eigenproblem.
MatrixXd axes_of(const MatrixXd& rows) {
  if (rows.cols() == 1) return rows;
  const bool few = rows.cols() < rows.rows();
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(few ? MatrixXd(rows.transpose() * rows)
                                                           : MatrixXd(rows * rows.transpose()));
  if (few) return rows * solver.eigenvectors();
  return solver.eigenvectors() * solver.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal();
}

// Records a unit, and corrects its `score` for the way that the fit has shrunk it.
void add_unit(const MatrixXd& rows, double count, int owner, Eigen::Ref<VectorXd> score,
              Sandwich& sandwich) {
  const double total = rows.squaredNorm();
  if (total < kLightLeverage) {
    sandwich.light_leverage = std::max(sandwich.light_leverage, total);
    if (rows.cols() == 1) {
      score /= std::sqrt(1 - total);
    } else {
      score += rows * (rows.transpose() * score) / 2;
    }
    return;
  }
  const MatrixXd axes = axes_of(rows);
  for (Index k = 0; k < axes.cols(); ++k) {
    const double leverage = axes.col(k).squaredNorm();
    if (leverage < 1e-12) continue;
    const bool blind = leverage > kBlindLeverage;
    const double gain = blind ? -1 : 1 / std::sqrt(1 - leverage) - 1;
    score += gain * axes.col(k).dot(score) / leverage * axes.col(k);
    append(blind ? sandwich.blind : sandwich.axes, axes.col(k));
    if (blind) continue;
    sandwich.counts.push_back(count);
    sandwich.owners.push_back(owner);
  }
}

Eigen::Map<const MatrixXd> columns_of(const std::vector<double>& values, Index size) {
  return {values.data(), size, static_cast<Index>(values.size()) / size};
}

// The variance estimate is a quadratic form in the errors, with a matrix G over the units. For a
// contrast of length 1 its trace is 1, and the degrees are one over the sum of its squares.
class Degrees {
 public:
  Degrees(const Sandwich& sandwich, Index size)
      : sandwich_(sandwich),
        axes_(columns_of(sandwich.axes, size)),
        stretch_((1 - axes_.colwise().squaredNorm().array()).inverse()) {}

  double of(const VectorXd& contrast) const {
    const VectorXd loadings = axes_.transpose() * contrast;
    double trace = 0, diagonal = 0, bound = 0;
    for_each_unit([&](Index first, Index last, double count) {
      double share = 0, stretched = 0;
      for (Index k = first; k < last; ++k) {
        share += loadings[k] * loadings[k];
        stretched += loadings[k] * loadings[k] * stretch_[k];
      }
      trace += count * share;
      diagonal += count * share * share;
      bound += count * share * stretched;
    });
    const double light = std::max(0.0, 1 - trace) * sandwich_.light_leverage;
    if (bound + light > 1 / kAmpleDegrees) {
      bound = std::min(bound, diagonal + between(loadings, diagonal));
    }
    return std::max(1.0, 1 / (bound + light));
  }

 private:
  template <typename Use>
  void for_each_unit(const Use& use) const {
    const std::vector<int>& owners = sandwich_.owners;
    for (std::size_t first = 0, last = 0; first < owners.size(); first = last) {
      while (last < owners.size() && owners[last] == owners[first]) ++last;
      use(first, last, sandwich_.counts[first]);
    }
  }

  // The sum of squares off the diagonal of G. A unit adds at most twice its squared pull times the
  // greatest stretched share, so those that the contrast hardly touches are left out.
  double between(const VectorXd& loadings, double diagonal) const {
    const VectorXd stretched = loadings.cwiseAbs2().cwiseProduct(stretch_);
    double greatest = 0, units = 0;
    for_each_unit([&](Index first, Index last, double) {
      greatest = std::max(greatest, stretched.segment(first, last - first).sum());
      ++units;
    });
    std::vector<double> kept;
    double own = 0;
    VectorXd pull;
    for_each_unit([&](Index first, Index last, double count) {
      double squares = 0;
      for (Index k = first; k < last; ++k) squares += count * stretched[k] * (1 - 1 / stretch_[k]);
      if (units > kFewUnits && 2 * greatest * squares * units < kNegligible * diagonal) return;
      pull.setZero(axes_.rows());
      for (Index k = first; k < last; ++k) {
        pull += loadings[k] * std::sqrt(count * stretch_[k]) * axes_.col(k);
      }
      append(kept, pull);
      own += squares * squares / count;
    });
    const Eigen::Map<const MatrixXd> pulls = columns_of(kept, axes_.rows());
    const double total = pulls.cols() < pulls.rows() ? (pulls.transpose() * pulls).squaredNorm()
                                                     : (pulls * pulls.transpose()).squaredNorm();
    return std::max(0.0, total - own);
  }

  const Sandwich& sandwich_;
  Eigen::Map<const MatrixXd> axes_;
  VectorXd stretch_;
};

}  // namespace

Sandwich make_sandwich(Host& host, const FittedRows& rows) {
  const EigenView<const double> design = as_eigen(rows.design);
  const Index size = design.rows();
  Sandwich sandwich;
  const Index extras = rows.extras.rows, height = size + extras;
  MatrixXd covariance = MatrixXd::Zero(height, height), scores(height, 64), unit;
  MatrixXd sums = MatrixXd::Zero(height, rows.strata.sizes.size());
  VectorXd score;
  Index waiting = 0;
  for (Index first = 0, last = 0; first < design.cols(); first = last) {
    while (last < design.cols() && rows.owners[last] == rows.owners[first]) ++last;
    unit.resize(size, last - first);
    score.setZero(height);
    for (Index i = first; i < last; ++i) {
      unit.col(i - first) = std::sqrt(rows.information[i]) * design.col(i);
      if (rows.scores.rows > 0) {
        score.head(size) += as_eigen(rows.scores).col(i);
      } else {
        score.head(size) += rows.information[i] * rows.residuals[i] * design.col(i);
      }
      if (extras > 0) score.tail(extras) += as_eigen(rows.extras).col(i);
    }
    if (!rows.strata.plain) {
      add_unit(unit, rows.counts[first], rows.owners[first], score.head(size), sandwich);
    }
    if (sums.cols() > 0) {
      const int stratum = rows.strata.of_row[first] - 1;
      score *= std::sqrt(rows.strata.factors[stratum]);
      sums.col(stratum) += rows.counts[first] / std::sqrt(rows.strata.sizes[stratum]) * score;
    }
    scores.col(waiting++) = std::sqrt(rows.counts[first]) * score;
    if (waiting == scores.cols() || last - first > 1) host.checkpoint();
    if (waiting < scores.cols() && last < design.cols()) continue;
    covariance.selfadjointView<Eigen::Lower>().rankUpdate(scores.leftCols(waiting));
    waiting = 0;
  }
  if (sums.cols() > 0) covariance.selfadjointView<Eigen::Lower>().rankUpdate(sums, -1);
  const MatrixXd whole = covariance.selfadjointView<Eigen::Lower>();
  sandwich.covariance.assign(whole.data(), whole.data() + whole.size());
  return sandwich;
}

std::vector<Spread> contrast_spreads(Host& host, const Sandwich& sandwich,
                                     MatrixView<const double> contrasts) {
  const Index size = contrasts.rows;
  const Eigen::Map<const MatrixXd> covariance = columns_of(sandwich.covariance, size),
                                   blind = columns_of(sandwich.blind, size);
  const double rounding = 1e-14 * covariance.trace();
  const Degrees degrees(sandwich, size);
  std::vector<Spread> spreads(contrasts.columns, {0, kInfinity});
  host.run(spreads.size(), 200.0 + sandwich.axes.size(), [&](std::size_t i) {
    const double length = as_eigen(contrasts).col(i).stableNorm();
    if (length == 0) return;
    const VectorXd contrast = as_eigen(contrasts).col(i) / length;
    const double variance = contrast.dot(covariance * contrast);
    const bool known = variance > rounding && (blind.transpose() * contrast).squaredNorm() < 1e-10;
    spreads[i] =
        known ? Spread{length * std::sqrt(variance), degrees.of(contrast)} : Spread{kInfinity, 1};
  });
  return spreads;
}

}  // namespace bnp
