#include "log_ratio.h"

#include <boost/math/special_functions/gamma.hpp>
#include <limits>

#include "polynomial.h"

namespace bnp {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();
constexpr double kSmallest = std::numeric_limits<double>::min();

// -weight * log(1 + (x - location)^2 / spread).
struct StudentTerm {
  Wide weight, location, spread;
};

// The coefficients of a log density.
struct Coefficients {
  // Of x^2, x, 1 / x, log(x)^2, log(x) and log(1 - x).
  Wide square, linear, inverse, log_square, log, log_rest;
  std::vector<StudentTerm> students;
  // A mass function is odds^k / k!, over (size - k)! too where there is a size.
  Wide odds = 1;
  std::optional<double> size;
};

Coefficients coefficients(const Formula& formula) {
  const Wide a = formula.parameters[0], b = formula.parameters[1], c = formula.parameters[2];
  Coefficients t;
  switch (formula.name) {
    case Name::normal:
      t.square = -0.5 / (b * b);
      t.linear = a / (b * b);
      break;
    case Name::lognormal:
      t.log_square = -0.5 / (b * b);
      t.log = a / (b * b) - 1;
      break;
    case Name::student_t:
      t.students = {{(a + 1) / 2, b, a * c * c}};
      break;
    case Name::uniform:
      break;
    case Name::gamma:
      t.log = a - 1;
      t.linear = -b;
      break;
    case Name::inverse_gamma:
      t.log = -a - 1;
      t.inverse = -b;
      break;
    case Name::beta:
      t.log = a - 1;
      t.log_rest = b - 1;
      break;
    case Name::poisson:
      t.odds = a;
      break;
    case Name::binomial:
      t.odds = b / (1 - b);
      t.size = formula.parameters[0];
      break;
  }
  return t;
}

// The infinity to which the first term that is present leads, in order of their growth.
std::optional<Wide> runaway(std::initializer_list<Wide> terms) {
  for (const Wide& term : terms) {
    if (term != 0) return Wide(term > 0 ? kInfinity : -kInfinity);
  }
  return std::nullopt;
}

Wide log_one_plus(const Wide& x) { return x < 1e-20 ? x - x * x / 2 : log(1 + x); }

struct Fraction {
  Polynomial top, bottom;

  void add(const Polynomial& numerator, const Polynomial& denominator) {
    top = top * denominator + numerator * bottom;
    bottom = bottom * denominator;
  }
};

}  // namespace

// The coefficients of g less those of f.
struct LogRatio::Terms : Coefficients {
  Terms(const Formula& f_formula, const Formula& g_formula)
      : Coefficients(coefficients(g_formula)), integer(f_formula.integer()) {
    const Coefficients f = coefficients(f_formula);
    square -= f.square;
    linear -= f.linear;
    inverse -= f.inverse;
    log_square -= f.log_square;
    log -= f.log;
    log_rest -= f.log_rest;
    for (const StudentTerm& t : f.students) students.push_back({-t.weight, t.location, t.spread});
    odds /= f.odds;
    f_size = f.size;
    if (size == f_size) size = f_size = std::nullopt;
  }

  Wide at(double x) const {
    if (integer) return at_integer(x);
    if (std::isinf(x)) return at_infinity(x > 0 ? 1 : -1);
    if (const std::optional<Wide> limit = x == 0   ? runaway({inverse, log_square, -log})
                                          : x == 1 ? runaway({-log_rest})
                                                   : std::nullopt) {
      return *limit;
    }
    return inside(x);
  }

  Wide inside(const Wide& w) const {
    Wide value = (square * w + linear) * w;
    if (inverse != 0) value += inverse / w;
    if (log != 0 || log_square != 0) {
      const Wide log_x = boost::multiprecision::log(w);
      value += (log_square * log_x + log) * log_x;
    }
    if (log_rest != 0)
      value += log_rest * (w < 1e-20 ? Wide(-w) : boost::multiprecision::log(1 - w));
    for (const StudentTerm& t : students) {
      value -= t.weight * log_one_plus((w - t.location) * (w - t.location) / t.spread);
    }
    return value;
  }

  // The value at a turn. A law can be so narrow that the doubles on either side fall well short.
  Wide at_turn(double turn, double from, double to) const {
    const Wide here = at(turn);
    const double before = std::nextafter(turn, from), after = std::nextafter(turn, to);
    const Wide bend = integer ? Wide(0) : Wide(at(before) + at(after) - 2 * here);
    if (!isfinite(bend) || abs(bend) < 1e-25) return here;
    const int sign = -bend.sign();
    Wide left = before, right = after;
    for (int round = 0; round < 100; ++round) {
      const Wide middle = (left + right) / 2, nudge = (right - left) / 64;
      if (sign * inside(middle - nudge) < sign * inside(middle + nudge)) {
        left = middle - nudge;
      } else {
        right = middle + nudge;
      }
    }
    return sign * std::max(sign * here, sign * inside(left));
  }

  Wide at_infinity(int sign) const {
    Wide power = log, constant = 0;
    for (const StudentTerm& t : students) {
      power -= 2 * t.weight;
      constant += t.weight * boost::multiprecision::log(t.spread);
    }
    return runaway({square, sign * linear, log_square, power}).value_or(constant);
  }

  Wide at_integer(double k) const {
    if (std::isinf(k)) return runaway({odds - 1}).value_or(0);
    Wide value = k * boost::multiprecision::log(odds);
    if (size) value -= boost::math::lgamma(Wide(*size) - k + 1);
    if (f_size) value += boost::math::lgamma(Wide(*f_size) - k + 1);
    return value;
  }

  // The ratio rises from k to k + 1 where this is positive.
  Polynomial step() const {
    const auto left = [](std::optional<double> n) {
      return n ? Polynomial{*n, -1} : Polynomial{1};
    };
    return Polynomial{odds} * left(size) + Polynomial{-1} * left(f_size);
  }

  // The slope, but for the term in log(x) / x. The denominator is positive on the support.
  Fraction slope() const {
    Fraction sum{{linear, 2 * square}, {1}};
    if (inverse != 0) {
      sum.add({-inverse, log}, {0, 0, 1});
    } else if (log != 0) {
      sum.add({log}, {0, 1});
    }
    if (log_rest != 0) sum.add({-log_rest}, {1, -1});
    for (const StudentTerm& t : students) {
      sum.add({2 * t.weight * t.location, -2 * t.weight},
              {t.spread + t.location * t.location, -2 * t.location, 1});
    }
    return sum;
  }

  std::vector<double> turns(double low, double high) const {
    if (integer) {
      std::vector<double> around;
      for (const double root : sign_changes(step(), low - 1, high)) {
        // Rounding may have carried the root across a whole number.
        for (const double k : {std::ceil(root), std::ceil(root) + 1}) {
          around.push_back(std::clamp(k, low, high));
        }
      }
      return around;
    }
    const Fraction s = slope();
    if (log_square == 0) return sign_changes(s.top, low, high);

    // x times the slope is top / bottom + k * log(x), whose own slope has no logarithm.
    const Polynomial x = {0, 1}, top = x * s.top;
    const Wide k = 2 * log_square;
    const Polynomial bend =
        x * (derivative(top) * s.bottom + Polynomial{-1} * top * derivative(s.bottom)) +
        Polynomial{k} * s.bottom * s.bottom;
    low = std::min(std::max(low, kSmallest), high);
    const auto rising = [&](double point) {
      const Wide w = point;
      return evaluate(top, w) + k * std::log(point) * evaluate(s.bottom, w) > 0;
    };
    return sign_changes(rising, sign_changes(bend, low, high), low, high);
  }

  // Neighbouring intervals share their reference and an end, and wide logarithms are slow.
  struct Memory {
    double x = std::numeric_limits<double>::quiet_NaN();
    Wide value;
  };
  Wide recall(double x, Memory& memory) const {
    if (x != memory.x) memory = {x, at(x)};
    return memory.value;
  }

  bool integer;
  std::optional<double> f_size;
  mutable Memory last_reference, last_end;
};

LogRatio::LogRatio(const Formula& f, const Formula& g)
    : terms_(std::make_unique<Terms>(f, g)),
      low_(std::max(f.low, g.low)),
      high_(std::min(f.high, g.high)) {
  if (low_ < high_) turns_ = terms_->turns(std::max(low_, -kLargest), std::min(high_, kLargest));
}

LogRatio::~LogRatio() = default;

Extremes LogRatio::extremes(double from, double to, double reference) const {
  const Wide origin = terms_->recall(reference, terms_->last_reference);
  Extremes found;
  const auto include = [&](const Wide& value) {
    found.include(static_cast<double>(value - origin));
  };
  for (const double turn : turns_) {
    if (turn >= from && turn <= to) include(terms_->at_turn(turn, from, to));
  }
  for (const double end : {from, to}) {
    const Wide limit = terms_->recall(end, terms_->last_end);
    include(limit);
    if (!isinf(limit) || terms_->integer) continue;
    // If the last doubles head away from the limit, the ratio turns beyond them, at a value
    // unknown.
    const double other = end == from ? to : from;
    const double last = end == 0 ? kSmallest : std::nextafter(end, other);
    const double before = end == 1 ? std::nextafter(last, other) : end == 0 ? 2 * last : last / 2;
    if ((terms_->at(last) - terms_->at(before)).sign() == -limit.sign()) include(-limit);
  }
  return found;
}

}  // namespace bnp
