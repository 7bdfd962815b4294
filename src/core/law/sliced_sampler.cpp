#include "sliced_sampler.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

constexpr std::size_t kSlices = 1024;

}  // namespace

SlicedSampler::SlicedSampler(const Law& law) : law_(law) {
  for (std::size_t i = 0; i <= kSlices; ++i) {
    edges_.push_back(law.quantile(1.0 * i / kSlices, Tail::lower));
    log_heights_.push_back(law.log_density(edges_.back()));
  }
  peak_ = std::max_element(log_heights_.begin(), log_heights_.end()) - log_heights_.begin();
}

double SlicedSampler::draw(Random& random) const {
  const double p = random.uniform();
  const std::size_t i = static_cast<std::size_t>(p * kSlices);
  const double left = log_heights_[i], right = log_heights_[i + 1];
  // The mode may lie inside a slice that touches the peak, and a steep slice would reject too
  // often.
  if (i == peak_ || i + 1 == peak_ || !(std::abs(left - right) < 3)) {
    return law_.quantile(p, Tail::lower);
  }
  while (true) {
    const double x = edges_[i] + random.uniform() * (edges_[i + 1] - edges_[i]);
    if (random.uniform() <= std::exp(law_.log_density(x) - std::max(left, right))) return x;
  }
}

}  // namespace bnp
