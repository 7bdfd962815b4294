#include "layered.h"

#include <algorithm>
#include <cmath>

#include "core/law/law.h"

namespace bnp {
namespace {

// Ranks from 0 that depend on the number of draws alone. They are evenly spaced in arcsine, as the
// band's own width is, so its steps add about a quarter to that width everywhere.
std::vector<std::size_t> ranks_for(std::size_t size) {
  const double count = std::clamp(2 * std::sqrt(size), 2.0, 1000.0);
  std::vector<std::size_t> ranks;
  for (int i = 0; i <= std::ceil(count); ++i) {
    const double share = std::sin(kPi / 2 * i / std::ceil(count));
    ranks.push_back(std::llround((size - 1) * share * share));
  }
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

}  // namespace

// Independent draws cut the line into gaps whose masses are exchangeable, and so Dirichlet.
double mass_limit(double beyond, double effective, double risk) {
  const double count = std::max(0.0, beyond) * effective;
  if (effective - count < 1e-6) return 1;
  return beta_quantile(count + 1, effective - count, risk, Tail::upper);
}

Band::Band(const RatioDraws& draws, Extremes extremes, double risk) : extremes_(extremes) {
  std::vector<Atom> sorted;
  for (std::size_t i = 0; i < draws.size; ++i) {
    if (draws.weights[i] > 0) sorted.push_back({draws.log_ratios[i], draws.weights[i]});
  }
  std::sort(sorted.begin(), sorted.end(), [](Atom a, Atom b) { return a.value < b.value; });
  const std::vector<std::size_t> ranks = ranks_for(sorted.size());
  risk /= 2 * ranks.size();
  double below = 0;
  std::size_t passed = 0;
  for (const std::size_t rank : ranks) {
    while (passed < rank) below += sorted[passed++].mass;
    layers_.push_back({sorted[rank].value, mass_limit(below, draws.effective, risk),
                       mass_limit(1 - below - sorted[rank].mass, draws.effective, risk)});
  }
  // A search for the extremes may have missed what a draw has found.
  extremes_.include(seen());
  make_steps();
}

Band Band::inverted() const {
  Band band = *this;
  std::reverse(band.layers_.begin(), band.layers_.end());
  for (Layer& layer : band.layers_) layer = {-layer.log_ratio, layer.above, layer.below};
  band.extremes_ = {-extremes_.high, -extremes_.low};
  band.make_steps();
  return band;
}

void Band::make_steps() {
  origin_ = 0;
  for (const Layer& layer : layers_) {
    if (std::isfinite(layer.log_ratio)) origin_ = layer.log_ratio;
  }
  steps_.clear();
  // The quantile is at least layer `passed - 1`, and at most layer `next`.
  std::size_t passed = 0, next = 0;
  for (double at = 0; at < 1;) {
    while (passed < layers_.size() && layers_[passed].below <= at) ++passed;
    while (next < layers_.size() && 1 - layers_[next].above <= at) ++next;
    const double end = std::min(passed < layers_.size() ? layers_[passed].below : 1,
                                next < layers_.size() ? 1 - layers_[next].above : 1);
    const double low = passed > 0 ? layers_[passed - 1].log_ratio : extremes_.low;
    const double high = next < layers_.size() ? layers_[next].log_ratio : extremes_.high;
    steps_.push_back({end - at, std::exp(low - origin_), std::exp(high - origin_)});
    at = end;
  }
}

double Band::unseen_mass() const {
  return std::min(1.0, layers_.front().below + layers_.back().above);
}

// The event grows from the top. Within a step its gain is concave, with a peak in closed form.
double Band::bound(double log_cap, double log_beyond, double stray) const {
  const double cap = std::exp(log_cap - origin_);
  // The integral of the lower limit below each step, summed upwards to keep its digits.
  std::vector<double> under(steps_.size() + 1);
  for (std::size_t k = 0; k < steps_.size(); ++k) {
    under[k + 1] = under[k] + steps_[k].mass * std::min(steps_[k].low, cap);
  }
  double inside = std::exp(log_beyond - origin_), mass = 0, best = stray;
  for (std::size_t k = steps_.size(); k-- > 0;) {
    const double low = std::min(steps_[k].low, cap), high = std::min(steps_[k].high, cap);
    if (!std::isfinite(inside + high) || under[k + 1] == 0) return std::max(best, 1 - mass);
    const double level = std::sqrt((1 - stray) * (high * under[k + 1] + low * inside));
    const double peak = high > low ? (level - inside - under[k + 1]) / (high - low) : 0;
    for (const double x : {0.0, std::clamp(peak, 0.0, steps_[k].mass), steps_[k].mass}) {
      const double top = inside + x * high, rest = under[k] + (steps_[k].mass - x) * low;
      best = std::max(best, stray + (1 - stray) * top / (top + rest) - mass - x);
    }
    inside += steps_[k].mass * high;
    mass += steps_[k].mass;
  }
  return std::min(1.0, best + 64 * kEpsilon);
}

double Band::bound() const { return bound(kInfinity, -kInfinity, 0); }

double Band::bound_with(const Band& second) const {
  double best = bound();
  for (const Layer& layer : second.layers_) {
    if (layer.above < best) best = std::min(best, bound(layer.log_ratio, -kInfinity, layer.above));
  }
  return best;
}

double Band::log_least_integral(double mass) const {
  double sum = 0;
  for (const Step& step : steps_) {
    if (mass <= 0) break;
    sum += std::min(mass, step.mass) * step.low;
    mass -= step.mass;
  }
  return origin_ + std::log(sum);
}

double Band::log_greatest_integral(double mass, double log_cap) const {
  double sum = 0;
  for (std::size_t k = steps_.size(); k-- > 0 && mass > 0; mass -= steps_[k].mass) {
    sum += std::min(mass, steps_[k].mass) * std::min(steps_[k].high, std::exp(log_cap - origin_));
  }
  return origin_ + std::log(sum);
}

}  // namespace bnp
