#include "masses.h"

#include <cmath>
#include <vector>

#include "core/simd/routines.h"

namespace bnp {
namespace {

constexpr std::size_t kBlock = 1 << 15;

double log_at(MassVector masses, std::size_t i) {
  return masses.log ? masses.values[i] : std::log(masses.values[i]);
}

bool positive_at(MassVector masses, std::size_t i) {
  return masses.values[i] > (masses.log ? -kInfinity : 0);
}

// Ratios are taken relative to that of the heaviest element, with the rounding error put back.
class RelativeRatio {
 public:
  RelativeRatio(MassVector f, MassVector g) : f_(f), g_(g) {
    std::size_t pivot = f.size;
    for (std::size_t i = 0; i < f.size; ++i) {
      if (!positive_at(f, i) || !positive_at(g, i)) continue;
      if (pivot == f.size || f.values[i] > f.values[pivot]) pivot = i;
    }
    if (pivot == f.size) return;
    log_pivot_ = log_at(g, pivot) - log_at(f, pivot);
    pivot_ = g.values[pivot] / f.values[pivot];
    residue_ = (*this)(pivot);
  }

  double operator()(std::size_t i) const {
    if (!f_.log && !g_.log && std::isnormal(pivot_) &&
        std::isnormal(f_.values[i] * pivot_ * kEpsilon)) {
      const double excess = std::fma(-pivot_, f_.values[i], g_.values[i]) / (pivot_ * f_.values[i]);
      if (std::abs(excess) < 0.5) return std::log1p(excess) - residue_;
    }
    const double a = log_at(g_, i), b = -log_at(f_, i), sum = a + b;
    if (!std::isfinite(sum)) return sum;
    const double b_part = sum - a;
    return ((sum - log_pivot_) + ((a - (sum - b_part)) + (b - b_part))) - residue_;
  }

 private:
  MassVector f_, g_;
  double pivot_ = 1, log_pivot_ = 0, residue_ = 0;
};

// Elements that give NaN are passed over, since they fail both comparisons.
template <typename Element>
Extremes scan(Host& host, std::size_t size, const Element& element) {
  const Blocks blocks{size, kBlock};
  std::vector<Extremes> parts(blocks.count());
  host.run(blocks.count(), 1.0 * kBlock, [&](std::size_t block) {
    Extremes part;
    const std::size_t first = blocks.first(block), last = first + blocks.length(block);
    for (std::size_t i = first; i < last; ++i) part.include(element(i));
    parts[block] = part;
  });
  Extremes all;
  for (const Extremes& part : parts) all.include(part);
  return all;
}

}  // namespace

void mass_log_ratios(Host& host, MassVector f, MassVector g, double* out) {
  const RelativeRatio ratio(f, g);
  scan(host, f.size, [&](std::size_t i) { return out[i] = ratio(i); });
}

double mass_log_range(Host& host, MassVector f, MassVector g) {
  // One plain pass is enough, unless the ratios are nearly equal or leave the range of a double.
  if (!f.log && !g.log) {
    const Extremes ratios =
        scan(host, f.size, [&](std::size_t i) { return g.values[i] / f.values[i]; });
    const double width = std::log(ratios.high / ratios.low);
    if (std::isnormal(ratios.low) && std::isfinite(width) && width > 1e-3) return width;
  } else if (f.log && g.log) {
    const Extremes gaps =
        scan(host, f.size, [&](std::size_t i) { return g.values[i] - f.values[i]; });
    if (gaps.width() >= 1e-3 * std::abs(gaps.low)) return gaps.width();
  }
  return scan(host, f.size, RelativeRatio(f, g)).width();
}

void normalise_masses(MassVector masses, double* out) {
  const double largest = routines().range(masses.values, masses.size).greatest;
  for (std::size_t i = 0; i < masses.size; ++i) {
    out[i] = masses.log ? masses.values[i] - largest : masses.values[i] / largest;
  }
  if (masses.log) routines().exp(out, masses.size);
  double total = 0;
  const Blocks blocks{masses.size, 4096};
  for (std::size_t block = 0; block < blocks.count(); ++block) {
    total += routines().sum(out + blocks.first(block), blocks.length(block));
  }
  routines().scale(out, masses.size, 1 / total);
}

}  // namespace bnp
