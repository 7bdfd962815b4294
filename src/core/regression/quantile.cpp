#include "quantile.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/math/special.h"
#include "core/random/random.h"

namespace bnp {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Tied responses would let the simplex cycle. A fixed jitter this small parts them while the basis
// is chosen, and the coefficients are then solved without it.
constexpr double kJitter = 1e-9;
// A row that moves by less than this share of its length is parallel to the edge.
constexpr double kLeastPivot = 1e-10;
// A slope below this share of the greatest possible is rounding.
constexpr double kFlat = 1e-13;
constexpr double kEndless = 1e150;
constexpr std::size_t kNoRow = static_cast<std::size_t>(-1);

// Where a row changes sides along an edge, and how much that adds to the slope.
struct Crossing {
  double at, rise;
  std::size_t row;
};

class Simplex {
 public:
  Simplex(const RowsByReach& rows, const double* weights)
      : rows_(rows), weights_(weights), size_(rows.size), basis_(size_) {}

  // `pull` is the weighted sum of the rows times their slopes. No row is in the basis at first:
  // each place holds a coefficient still, and is freed in turn.
  bool solve(Host& host, std::size_t lane, const VectorXd& pull, double flat) {
    lane_ = lane;
    pull_ = pull;
    flat_ = flat;
    active_ = 0;
    change_.setZero(size_);
    edges_.setIdentity(size_, size_);
    std::fill(basis_.begin(), basis_.end(), kNoRow);
    const std::size_t count = rows_.rows.count();
    stride_ = std::clamp(rows_.reach[static_cast<std::size_t>(std::sqrt(count - 1.0))], 1e-6, 1e6);
    for (std::size_t pivot = 0; pivot < 1000 * size_ + count; ++pivot) {
      if (pivot % 64 == 63 || active_ * size_ > 100000) host.checkpoint();
      const Edge edge = steepest_edge();
      if (edge.place == kNoRow) return true;
      if (!follow(edge)) return false;
    }
    return false;
  }

  VectorXd exact_change() const {
    MatrixXd design(size_, size_);
    VectorXd residuals(size_);
    for (std::size_t j = 0; j < size_; ++j) {
      const std::size_t row = rows_.source[basis_[j]];
      design.row(j) = row_of(basis_[j]);
      residuals[j] = rows_.rows.y(0, row) - rows_.rows.start[row];
    }
    return design.partialPivLu().solve(residuals);
  }

 private:
  // The row at `place` leaves the basis, and the fit rises there if `sign` is 1.
  struct Edge {
    std::size_t place;
    double sign, slope;
  };

  double weight_of(std::size_t i) const { return weights_[rows_.source[i] * kLanes + lane_]; }
  double slope_on(double side) const { return side > 0 ? rows_.prob : rows_.prob - 1; }
  Eigen::Map<const VectorXd> row_of(std::size_t i) const {
    return {rows_.rows.design.column(rows_.source[i]), static_cast<Index>(size_)};
  }

  Edge steepest_edge() const {
    const bool filling = std::find(basis_.begin(), basis_.end(), kNoRow) != basis_.end();
    Edge best{kNoRow, 0, filling ? kInfinity : -flat_};
    for (std::size_t j = 0; j < size_; ++j) {
      if (filling && basis_[j] != kNoRow) continue;
      const double pull = pull_.dot(edges_.col(j)), sign = pull > 0 ? 1 : -1;
      const double own = filling ? 0 : weight_of(basis_[j]) * std::abs(slope_on(-sign));
      if (!filling && own >= std::abs(pull)) continue;
      const double slope = (own - std::abs(pull)) / edges_.col(j).norm();
      if (slope < best.slope) best = {j, sign, slope};
    }
    return best;
  }

  void add_design(std::size_t first, const VectorXd& factors, std::vector<double>& to) const {
    routines().add_columns(rows_.design.data() + first, active_ - first, rows_.reach.size(), size_,
                           factors.data(), to.data() + first);
  }

  // The new rows were out of reach until now, so they are still on their first sides.
  void activate(double distance) {
    const std::size_t first = active_;
    while (active_ < rows_.reach.size() && rows_.reach[active_] <= distance) active_ += kLanes;
    if (active_ == first) return;
    for (std::vector<double>* field : {&residuals_, &sides_, &moves_}) field->resize(active_);
    for (std::size_t i = first; i < active_; ++i) {
      residuals_[i] = rows_.residuals[i];
      sides_[i] = i < rows_.rows.count() ? std::copysign(1.0, residuals_[i]) : 0;
    }
    add_design(first, -change_, residuals_);
    add_design(first, direction_, moves_);
  }

  // Gathers the rows that change sides within `limit`, and returns their rise.
  double find_crossings(double limit) {
    activate((change_ + limit * direction_).norm());
    crossings_.clear();
    double total = 0;
    const double *sides = sides_.data(), *residuals = residuals_.data(), *moves = moves_.data();
    for (std::size_t i = 0, count = active_; i < count; ++i) {
      if (__builtin_expect(sides[i] * (residuals[i] - limit * moves[i]) >= 0, 1)) continue;
      const double speed = sides[i] * moves[i];
      if (!(speed > kLeastPivot * rows_.lengths[rows_.source[i]])) continue;
      crossings_.push_back({std::max(0.0, residuals[i] / moves[i]), weight_of(i) * speed, i});
      total += crossings_.back().rise;
    }
    return total;
  }

  // Puts first the crossings that leave some `need` unmet, and returns the next. Their total rise
  // is above `need`.
  std::size_t select(double need) {
    std::size_t low = 0, high = crossings_.size();
    while (high - low > 1) {
      const std::size_t middle = (low + high) / 2;
      std::nth_element(crossings_.begin() + low, crossings_.begin() + middle,
                       crossings_.begin() + high,
                       [](const Crossing& a, const Crossing& b) { return a.at < b.at; });
      double rise = 0;
      for (std::size_t k = low; k < middle; ++k) rise += crossings_[k].rise;
      if (rise > need) {
        high = middle;
      } else {
        need -= rise;
        low = middle;
      }
    }
    return low;
  }

  // Along an edge until the loss stops falling. False if no row with any weight is in the way.
  bool follow(const Edge& edge) {
    direction_ = edge.sign * edges_.col(edge.place).normalized();
    moves_.assign(active_, 0.0);
    add_design(0, direction_, moves_);
    const double need = std::max(0.0, -edge.slope - flat_ / 2);
    double limit = stride_;
    for (int round = 0; !(find_crossings(limit) > need); ++round) {
      // On a flat edge the rows may all lie the other way.
      if (limit == kEndless) return need == 0 && edge.slope < kInfinity && turn_back(edge);
      limit = round < 30 ? 3 * limit : kEndless;
    }
    const std::size_t passed = select(need);
    const Crossing stop = crossings_[passed];
    for (std::size_t k = 0; k < passed; ++k) {
      const std::size_t i = crossings_[k].row;
      pull_ -= sides_[i] * weight_of(i) * row_of(i);
      sides_[i] = -sides_[i];
    }
    change_ += stop.at * direction_;
    const double back = -stop.at;
    routines().add_columns(moves_.data(), active_, 0, 1, &back, residuals_.data());
    stride_ = std::max(0.6 * stride_ + stop.at, 1e-12);
    exchange(edge, stop.row);
    return true;
  }

  // An infinite slope marks the second try.
  bool turn_back(const Edge& edge) { return follow({edge.place, -edge.sign, kInfinity}); }

  void exchange(const Edge& edge, std::size_t entering) {
    const std::size_t leaving = std::exchange(basis_[edge.place], entering);
    if (leaving != kNoRow) {
      sides_[leaving] = -edge.sign;
      pull_ += weight_of(leaving) * slope_on(-edge.sign) * row_of(leaving);
    }
    pull_ -= weight_of(entering) * slope_on(sides_[entering]) * row_of(entering);
    sides_[entering] = residuals_[entering] = 0;
    direction_ /= row_of(entering).dot(direction_);
    for (std::size_t j = 0; j < size_; ++j) {
      edges_.col(j) -= row_of(entering).dot(edges_.col(j)) * direction_;
    }
    edges_.col(edge.place) = direction_;
  }

  const RowsByReach& rows_;
  const double* weights_;
  std::size_t size_, lane_ = 0, active_ = 0;
  // `stride_` is a guess at how far the next step will go.
  double flat_ = 0, stride_ = 0;
  std::vector<std::size_t> basis_;
  // The inverse of the basis: each column moves one of its rows and no other.
  MatrixXd edges_;
  VectorXd pull_, change_, direction_;
  // Of the active rows. A side is 1 above the fit, -1 below, and 0 in the basis. It is kept apart
  // from the residual, whose sign rounding could change.
  std::vector<double> residuals_, sides_, moves_;
  std::vector<Crossing> crossings_;
};

}  // namespace

RowsByReach::RowsByReach(const DesignRows& given, std::size_t columns, double probability)
    : rows(given), size(columns), prob(probability) {
  const std::size_t count = rows.count(), padded = Blocks{count, kLanes}.count() * kLanes;
  std::vector<double> jittered(count), distances(count);
  Random(0, 0).uniform(count, jittered.data());
  for (std::size_t i = 0; i < count; ++i) {
    jittered[i] = rows.y(0, i) - rows.start[i] + kJitter * (jittered[i] - 0.5);
    lengths.push_back(Eigen::Map<const VectorXd>(rows.design.column(i), size).norm());
    slopes.push_back(std::signbit(jittered[i]) ? prob - 1 : prob);
    distances[i] = lengths[i] > 0 ? std::abs(jittered[i]) / lengths[i] : kInfinity;
  }
  source.resize(count);
  std::iota(source.begin(), source.end(), 0);
  std::stable_sort(source.begin(), source.end(),
                   [&](std::size_t i, std::size_t j) { return distances[i] < distances[j]; });
  reach.resize(padded, kInfinity);
  residuals.resize(padded);
  design.resize(padded * size);
  for (std::size_t i = 0; i < count; ++i) {
    reach[i] = distances[source[i]];
    residuals[i] = jittered[source[i]];
    for (std::size_t j = 0; j < size; ++j) design[j * padded + i] = rows.design(j, source[i]);
  }
}

void solve_quantile_block(Host& host, const RowsByReach& rows, const double* weights,
                          MatrixView<double> out) {
  MatrixXd pulls = MatrixXd::Zero(kLanes, rows.rows.design.rows);
  Lanes greatest = Lanes::Zero();
  const Blocks tiles{rows.rows.count(), kRowsInTile};
  for (std::size_t t = 0; t < tiles.count(); ++t) {
    const std::size_t first = tiles.first(t), count = tiles.length(t);
    routines().add_products(weights + first * kLanes, rows.slopes.data() + first, 1,
                            rows.rows.tile(first, count), rows.size, pulls.data());
    routines().accumulate(weights + first * kLanes, rows.lengths.data() + first, count,
                          greatest.data());
  }
  Simplex simplex(rows, weights);
  for (std::size_t lane = 0; lane < out.rows; ++lane) {
    const bool solved =
        simplex.solve(host, lane, pulls.row(lane).head(rows.size), kFlat * greatest[lane]);
    const VectorXd change =
        solved ? simplex.exact_change() : VectorXd(VectorXd::Constant(rows.size, kNotANumber));
    for (std::size_t j = 0; j < rows.size; ++j) out(lane, j) = change[j];
  }
}

}  // namespace bnp
