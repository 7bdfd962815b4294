// The slope of the log ratio is a cubic over a product of distances to the ends. Between its roots
// the densities cross at most once, so every crossing is found.
#include "rescaled_betas.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/law/family.h"
#include "family_pair.h"
#include "polynomial.h"

namespace bnp {
namespace {

class StretchedBeta {
 public:
  StretchedBeta(RescaledBeta beta, double origin)
      : law_(make_family(Name::beta, {beta.a, beta.b})),
        mirror_(make_family(Name::beta, {beta.b, beta.a})),
        low_(beta.low - origin),
        high_(beta.high - origin) {}

  // Each point is measured from its nearer end, where it has more digits.
  double below(double x) const {
    return x - low_ < high_ - x ? law_->tail((x - low_) / width(), Tail::lower)
                                : mirror_->tail((high_ - x) / width(), Tail::upper);
  }
  double log_density(double x) const {
    return (x - low_ < high_ - x ? law_->log_density((x - low_) / width())
                                 : mirror_->log_density((high_ - x) / width())) -
           std::log(width());
  }
  const LawPointer& standard() const { return law_; }

 private:
  double width() const { return high_ - low_; }

  LawPointer law_, mirror_;
  double low_, high_;
};

Polynomial slope_numerator(RescaledBeta f, RescaledBeta g, double origin) {
  const std::pair<Wide, double> terms[] = {{1 - Wide(f.a), f.low},
                                           {1 - Wide(f.b), f.high},
                                           {Wide(g.a) - 1, g.low},
                                           {Wide(g.b) - 1, g.high}};
  Polynomial top = {0}, bottom = {1};
  for (const auto& [weight, end] : terms) {
    const Polynomial distance = {origin - end, 1};
    top = top * distance + Polynomial{weight} * bottom;
    bottom = bottom * distance;
  }
  return top;
}

}  // namespace

double rescaled_beta_distance(RescaledBeta f, RescaledBeta g) {
  // Doubles are dense only near 0, so an end that the two share goes there.
  if (f.high == g.high && f.low != g.low) {
    return rescaled_beta_distance({f.b, f.a, -f.high, -f.low}, {g.b, g.a, -g.high, -g.low});
  }
  const double origin = std::max(f.low, g.low), end = std::min(f.high, g.high) - origin;
  if (end <= 0) return 1;
  const StretchedBeta left(f, origin), right(g, origin);
  if (f.high == g.high) return FamilyPair(left.standard(), right.standard()).distance();

  const double first = std::max(end * 1e-290, 1e-300), last = std::nextafter(end, 0.0);
  const auto shared = [&](double from, double to) {
    return std::min(left.below(to) - left.below(from), right.below(to) - right.below(from));
  };
  if (!(first < last) || shared(0, first) + shared(last, end) > 1e-10) return kNotANumber;
  const auto right_denser = [&](double x) { return right.log_density(x) > left.log_density(x); };
  std::vector<double> cuts = sign_changes(
      right_denser, sign_changes(slope_numerator(f, g, origin), first, last), first, last);
  cuts.push_back(last);
  double overlap = 0, from = first;
  for (const double cut : cuts) overlap += shared(std::exchange(from, cut), cut);
  return std::clamp(1 - overlap, 0.0, 1.0);
}

}  // namespace bnp
