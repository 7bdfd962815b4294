#include "scheme.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/dirichlet/dirichlet.h"

namespace bnp {
namespace {

// A stratum of two units gives all its weight to one. The other keeps this trace, so that a
// subgroup or a term that rests on it stays defined.
constexpr double kLeastMultiplier = 1e-6;

// out[unit * lanes + draw]
void draw_strata(const Scheme& scheme, Random& random, std::size_t lanes, double* out) {
  DirichletSampler sampler;
  std::vector<double> shapes;
  for (std::size_t h = 0, first = 0; h < scheme.strata; first = scheme.stratum_ends[h++]) {
    const std::size_t size = scheme.stratum_ends[h] - first;
    const double* counts = scheme.counts + first;
    double* shares = out + first * lanes;
    if (std::isinf(scheme.shapes[h])) {
      for (std::size_t u = 0; u < size; ++u) std::fill_n(shares + u * lanes, lanes, counts[u]);
      continue;
    }
    shapes.resize(size * lanes);
    for (std::size_t u = 0; u < size; ++u) {
      std::fill_n(shapes.data() + u * lanes, lanes, counts[u] * std::max(scheme.shapes[h], 1e-100));
    }
    sampler.draw(random, shapes.data(), false, {shares, lanes, size});
    const double total = std::accumulate(counts, counts + size, 0.0);
    for (std::size_t i = 0; i < size * lanes; ++i) {
      shares[i] = std::max(total * shares[i], kLeastMultiplier);
    }
  }
}

// Weights first, ..., first + count - 1, from the units' multipliers.
template <std::size_t Lanes>
void gather(const Scheme& scheme, const double* __restrict multipliers, std::size_t first,
            std::size_t count, double* __restrict out) {
  std::size_t row = scheme.pool_ends && first > 0 ? scheme.pool_ends[first - 1] : first;
  const auto scale = [&] { return scheme.scales ? scheme.scales[row] : 1.0; };
  for (std::size_t i = 0; i < count; ++i, out += Lanes) {
    const double* unit = multipliers + scheme.units[row] * Lanes;
    const double own = scale();
    for (std::size_t lane = 0; lane < Lanes; ++lane) out[lane] = own * unit[lane];
    const std::size_t end = scheme.pool_ends ? scheme.pool_ends[first + i] : row + 1;
    while (++row < end) {
      unit = multipliers + scheme.units[row] * Lanes;
      const double more = scale();
      for (std::size_t lane = 0; lane < Lanes; ++lane) out[lane] += more * unit[lane];
    }
  }
}

// Large counts are drawn after the small ones of each call, so the calls must be cut alike.
void draw_counts(Random& random, const double* counts, std::size_t size, double* out) {
  const Blocks runs{size, Weights::kRun};
  for (std::size_t run = 0; run < runs.count(); ++run) {
    random.count_weights(counts + runs.first(run), runs.length(run),
                         out + runs.first(run) * kLanes);
  }
}

}  // namespace

double Scheme::cost() const {
  const double rows = pool_ends && size > 0 ? pool_ends[size - 1] : size;
  return (strata > 0 ? 150.0 : 4.0) * unit_count + (units ? 6 * rows : 0);
}

Weights::Weights(const Scheme& scheme, Key key, std::size_t block, std::uint64_t stream)
    : scheme_(scheme),
      start_(scheme.shared_key.value_or(key), scheme.shared_key ? 2 * block : stream),
      random_(start_) {
  if (!scheme.units) return;
  multipliers_.resize(scheme.unit_count * kLanes);
  if (scheme.strata > 0) {
    draw_strata(scheme, random_, kLanes, multipliers_.data());
  } else {
    draw_counts(random_, scheme.counts, scheme.unit_count, multipliers_.data());
  }
}

void Weights::next(std::size_t count, double* out) {
  if (scheme_.units) {
    gather<kLanes>(scheme_, multipliers_.data(), at_, count, out);
  } else {
    draw_counts(random_, scheme_.counts + at_, count, out);
    for (std::size_t i = 0; scheme_.scales && i < count; ++i) {
      const double scale = scheme_.scales[at_ + i];
      for (std::size_t lane = 0; lane < kLanes; ++lane) out[i * kLanes + lane] *= scale;
    }
  }
  at_ += count;
}

void Weights::rewind() {
  random_ = start_;
  at_ = 0;
}

void draw_weights(const Scheme& scheme, Key key, std::size_t draw, double* out) {
  Random random(scheme.shared_key.value_or(key), draw);
  if (!scheme.units) {
    random.raised_gamma(scheme.counts, scheme.size, out);
    for (std::size_t i = 0; scheme.scales && i < scheme.size; ++i) out[i] *= scheme.scales[i];
    return;
  }
  std::vector<double> multipliers(scheme.unit_count);
  if (scheme.strata > 0) {
    draw_strata(scheme, random, 1, multipliers.data());
  } else {
    random.raised_gamma(scheme.counts, scheme.unit_count, multipliers.data());
  }
  gather<1>(scheme, multipliers.data(), 0, scheme.size, out);
}

void draw_prior_weights(double concentration, Key key, std::size_t block, double* out) {
  std::fill_n(out, kLanes, 0.0);
  if (concentration > 0) Random(key, 2 * block + 1).gamma(concentration, kLanes, out);
}

}  // namespace bnp
