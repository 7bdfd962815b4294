// The mean is at most s when T = integral (x - s) dG(x) <= 0, for the gamma process G, and
//   Pr(T <= 0) = 1/2 - Im integral E exp(z T) d(log z) / pi
// along any path from 0 to infinity that starts up the imaginary axis and stays above the real one.
// On the axis itself, skewed data make the integrand oscillate for ages. So the path here leans
// downhill, where it dies away.
#include "mean_law.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/math/solve.h"

namespace bnp {
namespace {

constexpr double kNegligibleLogSize = -33;
// Past |z| * scale = exp(58) the integrand is taken to be a pure power.
constexpr double kLastLogRadius = 58;
constexpr double kFinestStep = 1.0 / 1024;
constexpr int kMostSegments = 20000;

// The root of a function whose slope is about 1 / scale, in half the evaluations that bracketing
// takes. Empty unless every step gains on the last.
std::optional<double> secant_root(const Function& f, double x, double scale, double lowest,
                                  double highest) {
  if (!(x > lowest && x < highest)) return std::nullopt;
  for (double value = f(x), before = 1, slope = 1 / scale;;) {
    const double next = x - value / slope;
    if (!(slope > 0 && next > lowest && next < highest)) return std::nullopt;
    // The error of a secant step is about the product of the last two.
    if (std::abs(value * before) < 1e-11 && std::abs(next - x) < 1e-7 * scale) return next;
    const double found = f(next);
    if (!(std::abs(found) < 0.75 * std::abs(value))) return std::nullopt;
    slope = (found - value) / (next - x);
    x = next;
    before = std::exchange(value, found);
  }
}

}  // namespace

MeanLaw::MeanLaw(Host& host, const Process& process, Moments moments)
    : host_(host), process_(process), mean_(moments.mean), scale_(moments.sd) {
  if (process.size > 0) trees_.emplace_back(process.values, process.counts, process.size);
  if (!process.base) return;
  if (process.base->kind() == Law::Kind::discrete) discretise_base(0);

  // Under a heavy tail, the mean and sd say little about where the distribution lies.
  const double rare = 1e-3 / (1 + process.concentration);
  double low = process.base->quantile(rare, Tail::lower);
  double high = process.base->quantile(rare, Tail::upper);
  if (process.size > 0) {
    low = std::min(low, process.values[0]);
    high = std::max(high, process.values[process.size - 1]);
  }
  if (low == high) return;
  mean_ = std::clamp(mean_, low, high);
  scale_ = std::min(scale_, (high - low) / std::sqrt(process.total() + 1));
}

void MeanLaw::add_observation(double place) {
  if (trees_.size() > 1) trees_.pop_back();
  added_value_ = place;
  trees_.emplace_back(&added_value_, &added_mass_, 1);
}

void MeanLaw::discretise_base(double split) {
  std::vector<Atom> atoms;
  process_.base->discretise({split, step_}, process_.concentration, atoms);
  std::sort(atoms.begin(), atoms.end(), [](Atom a, Atom b) { return a.value < b.value; });
  if (!base_values_.empty()) trees_.pop_back();
  base_values_.clear();
  base_masses_.clear();
  for (const Atom& atom : atoms) {
    base_values_.push_back(atom.value);
    base_masses_.push_back(atom.mass);
  }
  nodes_ += atoms.size();
  if (atoms.empty()) throw UnsettledMean();
  trees_.emplace_back(base_values_.data(), base_masses_.data(), atoms.size());
}

Complex MeanLaw::log_transform(Complex z, double s) {
  Complex sum = 0;
  for (AtomTree& tree : trees_) sum -= tree.log_sum(z, s, runs_);
  return sum;
}

double MeanLaw::tail(double s, Tail side) {
  if (process_.base && process_.base->kind() != Law::Kind::discrete) discretise_base(s);
  double extent = 0;
  for (AtomTree& tree : trees_) extent += tree.extent(s);

  const double start = 0.5 / extent;
  double integral = integrate_smooth(
      [&](double t) {
        return std::exp(log_transform({0, t * start}, s)).imag() / t;
      },
      0, 1);

  // From here on the variable is w = log(z / start), and segments are straight in w.
  const auto exponent = [&](Complex w) { return log_transform(start * std::exp(w), s); };
  const double last = std::min(700.0, kLastLogRadius - std::log(start * scale_));
  Complex w(0, kPi / 2);
  for (int segment = 0;; ++segment) {
    if (segment == kMostSegments) throw UnsettledMean();
    host_.checkpoint();
    const Complex here = exponent(w);
    // The size only falls on the way straight up from any point, so the rest is negligible too.
    if (here.real() < kNegligibleLogSize) break;
    const Complex slope = (exponent(w + 1e-2) - here) * 1e2;
    if (w.real() > last) {
      if (slope != 0.0) integral -= (std::exp(here) / slope).imag();
      break;
    }
    // The singularities lie on the real axis. Keeping an eighth of a turn from it, and limiting the
    // change in the exponent, lets a fixed rule reach rounding error.
    const Complex heading(1, std::clamp(slope.imag() / (1 + std::abs(slope.real())), -1.0, 1.0));
    Complex move = heading / std::abs(heading) * std::min(1.0, 4 / std::abs(slope));
    move.imag(std::clamp(w.imag() + move.imag(), kPi / 4, 3 * kPi / 4) - w.imag());
    integral += integrate_smooth(
        [&](double t) { return (std::exp(exponent(w + t * move)) * move).imag(); }, 0, 1);
    w += move;
  }
  return std::clamp(0.5 + (side == Tail::lower ? -integral : integral) / kPi, 0.0, 1.0);
}

double MeanLaw::settled_tail(double s, double error) {
  double coarse = tail(s, Tail::lower);
  if (!process_.base || process_.base->kind() == Law::Kind::discrete) return coarse;
  while (step_ >= kFinestStep) {
    step_ /= 2;
    const double fine = tail(s, Tail::lower);
    if (std::abs(fine - coarse) <= error) {
      step_ *= 2;
      return coarse;
    }
    coarse = fine;
  }
  throw UnsettledMean();
}

double MeanLaw::quantile(double p, Tail side) {
  const double target = normal_quantile(p, side);
  // On the normal scale the distribution function is close to a straight line.
  const Function gap = [&](double s) {
    return normal_quantile(std::clamp(tail(s, side), 1e-16, 1 - 1e-16), side) - target;
  };
  const double lowest = process_.lowest(), highest = process_.highest();
  double root = mean_ + target * scale_;
  for (double stride = scale_ / 4; step_ >= kFinestStep; stride = scale_ * 1e-4) {
    const std::optional<double> quick = secant_root(gap, root, scale_, lowest, highest);
    root = quick ? *quick : find_increasing_root(gap, root, stride, lowest, highest, 1e-9 * scale_);
    // A limit that hugs an end of the support deserves digits of its own.
    if (std::min(root - lowest, highest - root) < 1e-3 * scale_) {
      root = find_increasing_root(gap, root, 1e-9 * scale_, lowest, highest, 1e-18 * scale_);
    }
    if (!process_.base || process_.base->kind() == Law::Kind::discrete) return root;
    // Accept the root if a rule twice as fine brackets it closely.
    step_ /= 2;
    const double margin = std::max(1e-7 * scale_, 4 * kEpsilon * std::abs(root));
    if (gap(root - margin) <= 0 && gap(root + margin) >= 0) {
      step_ *= 2;
      return root;
    }
  }
  throw UnsettledMean();
}

}  // namespace bnp
