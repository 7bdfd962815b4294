#include "solve.h"

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "special.h"

namespace bnp {
namespace {

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

// The position of a double among all doubles.
std::uint64_t rank_of(double x) {
  std::uint64_t bits;
  std::memcpy(&bits, &x, sizeof bits);
  return bits & kSignBit ? kSignBit - (bits ^ kSignBit) : kSignBit + bits;
}

double with_rank(std::uint64_t rank) {
  const std::uint64_t bits = rank >= kSignBit ? rank - kSignBit : (kSignBit - rank) | kSignBit;
  double x;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}

}  // namespace

double find_root(const Function& f, double low, double high, double f_low, double f_high,
                 double tolerance) {
  // Boost steps 2 epsilon in from an end, so it cannot narrow a negative bracket much below this.
  const auto narrow = [tolerance](double a, double b) {
    return b - a <= std::max(tolerance, 4 * kEpsilon * std::min(std::abs(a), std::abs(b)));
  };
  std::uintmax_t evaluations = 10000;
  const std::pair<double, double> bracket =
      boost::math::tools::toms748_solve(f, low, high, f_low, f_high, narrow, evaluations);
  return bracket.first + (bracket.second - bracket.first) / 2;
}

double find_increasing_root(const Function& f, double guess, double step, double lowest,
                            double highest, double tolerance) {
  double near = std::clamp(guess, lowest, highest);
  double f_near = f(near);
  const double direction = f_near < 0 ? 1 : -1;
  for (step = std::max(step, kEpsilon * std::abs(near)); f_near != 0; step *= 2) {
    const double far = std::clamp(near + direction * step, lowest, highest);
    if (far == near || std::isinf(far)) return far;
    const double f_far = f(far);
    if (direction * f_far > 0) {
      return direction > 0 ? find_root(f, near, far, f_near, f_far, tolerance)
                           : find_root(f, far, near, f_far, f_near, tolerance);
    }
    near = far;
    f_near = f_far;
  }
  return near;
}

double first_where(const std::function<bool(double)>& holds, double low, double high) {
  std::uint64_t first = rank_of(low), last = rank_of(high);
  while (first < last) {
    const std::uint64_t middle = first + (last - first) / 2;
    if (holds(with_rank(middle))) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
  return with_rank(last);
}

std::vector<double> sign_changes(const std::function<bool(double)>& positive,
                                 std::vector<double> turns, double low, double high) {
  std::vector<double> roots;
  turns.push_back(high);
  bool before = positive(low);
  for (const double turn : turns) {
    const bool after = positive(turn);
    if (after != before) {
      roots.push_back(first_where([&](double x) { return positive(x) == after; }, low, turn));
    }
    low = turn;
    before = after;
  }
  return roots;
}

double integrate_smooth(const Function& f, double low, double high) {
  return boost::math::quadrature::gauss<double, 15>::integrate(std::cref(f), low, high);
}

void visit_nodes(double low, double high, const std::function<void(double, double)>& visit) {
  using Rule = boost::math::quadrature::gauss<double, 15>;
  const double half = (high - low) / 2;
  for (int i = -7; i <= 7; ++i) {
    const double node = std::copysign(Rule::abscissa()[std::abs(i)], i);
    visit(low + half * (1 + node), half * Rule::weights()[std::abs(i)]);
  }
}

double integrate(const Function& f, double low, double high) {
  // Boost compares an error on [-1, 1] with a tolerance on [low, high], so make the two the same.
  const double half = (high - low) / 2;
  const auto standard = [&](double t) { return f(low + half * (t + 1)); };
  return half *
         boost::math::quadrature::gauss_kronrod<double, 31>::integrate(standard, -1, 1, 10, 1e-12);
}

}  // namespace bnp
