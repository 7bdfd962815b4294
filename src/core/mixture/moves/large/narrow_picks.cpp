#include "narrow_picks.h"

#include <algorithm>
#include <cmath>

#include "core/mixture/points.h"

namespace bnp {
namespace {

// With more doubt than this, scoring every atom at every row is as fast.
constexpr double kMostDoubtfulShare = 0.3;
// An atom's pass over the rows costs about as much as one doubtful row.
constexpr double kLeastSureRows = 1;

// The first of the `parts` at which their sum passes `at`, which becomes the place within it.
std::size_t locate(const double* parts, std::size_t count, double& at) {
  std::size_t k = 0;
  while (k + 1 < count && at >= parts[k]) at -= parts[k++];
  return k;
}

}  // namespace

void NarrowPicks::clear() {
  for (std::vector<double>* each : {&log_heights_, &centres_, &roots_, &labels_}) each->clear();
}

void NarrowPicks::add(const Bump& bump, double label) {
  log_heights_.push_back(std::log(bump.height));
  centres_.push_back(bump.centre);
  roots_.push_back(bump.root);
  labels_.push_back(label);
  bounds_.assign(whole_blocks(2 * atoms()), 0);
  sure_ = bounds_.data();
  doubtful_ = sure_ + atoms();
}

double NarrowPicks::log_weight(std::size_t k, double x) const {
  const double z = (x - centres_[k]) * roots_[k];
  return log_heights_[k] - z * z / 2;
}

// Leaves the lower and upper bounds in `sure_` and `doubtful_`. The log of a ratio of two bumps is
// a quadratic.
void NarrowPicks::find_bounds(double centre, double radius) {
  for (std::size_t k = 0; k < atoms(); ++k) sure_[k] = log_weight(k, centre);
  greatest_ = std::max_element(sure_, sure_ + atoms()) - sure_;
  const auto slope = [&](std::size_t k) {
    return (centre - centres_[k]) * roots_[k] * roots_[k] * radius;
  };
  const auto bend = [&](std::size_t k) { return roots_[k] * roots_[k] * radius * radius / 2; };
  const double top = sure_[greatest_], top_slope = slope(greatest_), top_bend = bend(greatest_);
  log_least_ = top - std::abs(top_slope) - top_bend;
  for (std::size_t k = 0; k < atoms(); ++k) {
    const double middle = sure_[k] - top, tilt = std::abs(slope(k) - top_slope),
                 curve = top_bend - bend(k);
    const double upper =
        std::min(middle + tilt + std::max(curve, 0.0), log_heights_[k] - log_least_);
    doubtful_[k] = std::max(upper, -kFlatBeyond);
    sure_[k] = std::max(middle - tilt + std::min(curve, 0.0), -kFlatBeyond);
  }
  std::fill(bounds_.begin() + 2 * atoms(), bounds_.end(), 0);
  routines().exp(bounds_.data(), bounds_.size());
}

bool NarrowPicks::pick(Random& random, const double* x, std::size_t count, double* labels) {
  const Range range = routines().range(x, count);
  const double centre = (range.least + range.greatest) / 2;
  find_bounds(centre, (range.greatest - range.least) / 2);
  sure_total_ = doubtful_total_ = 0;
  for (std::size_t k = 0; k < atoms(); ++k) {
    if (sure_[k] * count < kLeastSureRows) sure_[k] = 0;
    doubtful_[k] = std::max(0.0, doubtful_[k] - sure_[k]);
    sure_total_ += sure_[k];
    doubtful_total_ += doubtful_[k];
  }
  const double doubt = doubtful_total_ / (sure_total_ + doubtful_total_);
  if (!(doubt < kMostDoubtfulShare)) return false;

  // A uniform of -1 lies in no atom's part.
  uniforms_.resize(whole_blocks(count));
  std::fill(uniforms_.begin() + count, uniforms_.end(), -1);
  random.uniform(count, uniforms_.data());
  taken_.clear();
  const double rate = -std::log1p(-doubt);
  const auto gap = [&] { return std::floor(-std::log(random.uniform()) / rate); };
  for (double at = gap(); at < count; at += 1 + gap()) {
    const std::size_t i = static_cast<std::ptrdiff_t>(at), k = resolve(random, x[i]);
    uniforms_[i] = -1;
    labels[i] = labels_[k];
    taken_.push_back({k, x[i], {1, 0, 0}});
  }
  double reached = 0;
  for (std::size_t k = 0; k < atoms(); ++k) {
    if (sure_[k] == 0) continue;
    const Range part = {reached / sure_total_, (reached + sure_[k]) / sure_total_};
    reached += sure_[k];
    taken_.push_back({k, centre,
                      routines().label_part({x, uniforms_.data(), uniforms_.size()}, part,
                                            labels_[k], centre, labels)});
  }
  return true;
}

// The atom of a row whose first point was doubtful.
std::size_t NarrowPicks::resolve(Random& random, double x) const {
  const double log_greatest = log_weight(greatest_, x);
  for (double at = doubtful_total_ * random.uniform(); at < doubtful_total_;) {
    const std::size_t k = locate(doubtful_, atoms(), at);
    if (sure_[k] + at < std::exp(log_weight(k, x) - log_greatest)) return k;
    at = (doubtful_total_ + sure_total_) * random.uniform();
  }
  double at = sure_total_ * random.uniform();
  return locate(sure_, atoms(), at);
}

}  // namespace bnp
