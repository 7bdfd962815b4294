#include "family_pair.h"

#include <cmath>

#include "core/law/family.h"

namespace bnp {
namespace {

bool singular(const Law& f, const Law& g) {
  return f.kind() != g.kind() && f.kind() != Law::Kind::mixed && g.kind() != Law::Kind::mixed;
}

struct Placement {
  double location, scale;
};

std::optional<Placement> placement(const Formula& formula) {
  const std::array<double, 3>& p = formula.parameters;
  if (formula.name == Name::normal) return Placement{p[0], p[1]};
  if (formula.name == Name::student_t) return Placement{p[1], p[2]};
  if (formula.name == Name::uniform) return Placement{0, kInfinity};
  return std::nullopt;
}

// Doubles are sparse around a law that lies many scales from 0, so such a pair is moved there.
double choose_origin(const Formula& f, const Formula& g) {
  const std::optional<Placement> a = placement(f), b = placement(g);
  if (!a || !b) return 0;
  const Placement narrower = a->scale < b->scale ? *a : *b, wider = a->scale < b->scale ? *b : *a;
  if (std::abs(narrower.location) <= 1e4 * narrower.scale) return 0;
  // The other law must be near enough to be neither displaced by rounding nor left among sparse
  // doubles itself.
  const double gap = wider.location - narrower.location;
  const bool exact =
      gap + narrower.location == wider.location && wider.location - gap == narrower.location;
  return std::abs(gap) < (exact ? 1e4 : 8) * wider.scale ? narrower.location : 0;
}

Formula moved(Formula formula, double origin) {
  formula.parameters[formula.name == Name::student_t] -= origin;
  if (formula.name == Name::uniform) formula.parameters[1] -= origin;
  formula.low -= origin;
  formula.high -= origin;
  return formula;
}

bool has_mass(const Law& law, double from, double to) {
  if (const std::optional<Formula> formula = law.formula()) {
    from = std::max(from, formula->low);
    to = std::min(to, formula->high);
    return formula->integer() ? std::ceil(from) <= std::floor(to) && from < kInfinity : from < to;
  }
  const double below = std::nextafter(from, -kInfinity);
  return law.tail(to, Tail::lower) > law.tail(below, Tail::lower) ||
         law.tail(below, Tail::upper) > law.tail(to, Tail::upper);
}

}  // namespace

LawPointer law_of(const Formula& formula) {
  const LawPointer whole =
      make_family(formula.name, {formula.parameters.begin(), formula.parameters.end()});
  return whole->restrict(formula.low, formula.high).law;
}

bool FamilyPair::covers(const Law& f, const Law& g) {
  return (f.formula() && g.formula()) || singular(f, g);
}

FamilyPair::FamilyPair(LawPointer f, LawPointer g) : f_(std::move(f)), g_(std::move(g)) {
  if (singular(*f_, *g_)) return;
  const double origin = choose_origin(*f_->formula(), *g_->formula());
  if (origin != 0) {
    const LawPointer near_f = law_of(moved(*f_->formula(), origin));
    const LawPointer near_g = law_of(moved(*g_->formula(), origin));
    // A narrow support far from the origin can round away.
    if (near_f && near_g && near_f->formula() && near_g->formula()) {
      origin_ = origin;
      f_ = near_f;
      g_ = near_g;
    }
  }
  ratio_.emplace(*f_->formula(), *g_->formula());
}

// A point of [from, to] at which the ratio is finite, in the bulk of both laws if that is possible.
double FamilyPair::interior_point(double from, double to) const {
  const double median =
      std::min(std::max(f_->quantile(0.5, Tail::lower), g_->quantile(0.01, Tail::lower)),
               g_->quantile(0.01, Tail::upper));
  if (f_->kind() == Law::Kind::discrete) return std::clamp(median, from, to);
  if (median > from && median < to) return median;
  if (std::isfinite(to - from)) return from + (to - from) / 2;
  if (std::isfinite(from)) return from + std::max(1.0, std::abs(from));
  return std::isfinite(to) ? to - std::max(1.0, std::abs(to)) : 0;
}

Extremes FamilyPair::extremes(double from, double to, std::optional<double> reference) const {
  from -= origin_;
  to -= origin_;
  const bool integer = ratio_ && f_->kind() == Law::Kind::discrete;
  const auto alone = [&](const Law& law) {
    if (!ratio_) return has_mass(law, from, to);
    const double low = ratio_->low(), high = ratio_->high();
    return (low > -kInfinity && has_mass(law, from, std::min(to, low - integer))) ||
           (high < kInfinity && has_mass(law, std::max(from, high + integer), to));
  };
  Extremes found;
  if (alone(*f_)) found.include(-kInfinity);
  if (alone(*g_)) found.include(kInfinity);
  if (!ratio_) return found;

  const double first = std::max(integer ? std::ceil(from) : from, ratio_->low());
  const double last = std::min(integer ? std::floor(to) : to, ratio_->high());
  if (first < last || (integer && first == last && std::isfinite(first))) {
    found.include(
        ratio_->extremes(first, last, reference ? *reference : interior_point(first, last)));
  }
  return found;
}

Extremes FamilyPair::extremes(double from, double to) const {
  if (!reference_ && ratio_ && ratio_->low() <= ratio_->high()) {
    reference_ = interior_point(ratio_->low(), ratio_->high());
  }
  return extremes(from, to, reference_);
}

Extremes FamilyPair::normalised_extremes(double from, double to) const {
  const Extremes found = extremes(from, to);
  const double f = reference_ ? f_->log_density(*reference_) : 0;
  const double g = reference_ ? g_->log_density(*reference_) : 0;
  if (!std::isfinite(g - f)) return {-kInfinity, kInfinity};
  const double rounding = 64 * kEpsilon * (std::abs(f) + std::abs(g));
  return {found.low + (g - f) - rounding, found.high + (g - f) + rounding};
}

// A reference inside the interval keeps the digits of a tiny range.
double FamilyPair::log_range(double from, double to) const {
  return extremes(from, to, std::nullopt).width();
}

}  // namespace bnp
