#include "response.h"

#include <algorithm>
#include <cmath>

#include "core/mixture/kernels/summed.h"

namespace bnp {

ResponseLaws::ResponseLaws(const KernelSettings& settings, const CurveRequest& request, Tile& tile)
    : settings_(settings),
      request_(request),
      response_(request.response),
      tile_(tile),
      width_(tile.width()) {
  for (std::size_t column = 0; column < request.at.columns; ++column) {
    for (std::size_t i = 0; i < width_; ++i) {
      at_.push_back(request.at(tile.index[std::min(i, tile.length - 1)], column));
      core_at_.push_back(std::clamp(response_.link.to_core(at_.back()), -1e100, 1e100));
    }
  }
}

void ResponseLaws::add(const AtomParts& atom) {
  const std::size_t k = atoms_++;
  means_.resize(atoms_ * width_);
  roots_.resize(atoms_);
  chances_.resize(atoms_);
  if (!response_.masses.empty()) chances_[k] = atom.chances + response_.first_chance;
  if (response_.summed) roots_[k] = atom.summed[*response_.summed].value;
  if (!response_.normal) return;
  roots_[k] = tile_.open.last_root();
  for (std::size_t i = 0; i < width_; i += kBlockSize)
    std::copy_n(&tile_.points.at(i, *response_.normal), kBlockSize, &means_[k * width_ + i]);
}

void ResponseLaws::separate_masses() {
  const std::size_t count = response_.masses.size();
  masses_.assign(count * width_, 0);
  for (std::size_t k = 0; k < atoms_ && count > 0; ++k) {
    double* weights = tile_.row(k);
    for (std::size_t m = 0; m < count; ++m) {
      for (std::size_t i = 0; i < width_; ++i)
        masses_[m * width_ + i] += weights[i] * chances_[k][m];
    }
    if (response_.normal) routines().scale(weights, width_, chances_[k][count]);
  }
}

void ResponseLaws::evaluate(double* out, std::size_t stride) {
  tile_.share_out(atoms_);
  separate_masses();
  for (std::size_t column = 0; column < request_.at.columns; ++column) {
    double found[kLongestTile];
    std::fill_n(found, width_, 0.0);
    if (response_.summed) {
      for (std::size_t i = 0; i < tile_.length; ++i)
        found[i] = of_count(i, at_[column * width_ + i]);
    } else if (request_.curve == Curve::mean) {
      means(found);
    } else if (request_.curve == Curve::quantile) {
      quantiles(column, found);
    } else {
      tails(column, found);
    }
    for (std::size_t i = 0; i < tile_.length; ++i, out += stride) *out = found[i];
  }
}

void ResponseLaws::tails(std::size_t column, double* out) {
  const bool below = request_.curve == Curve::cdf;
  if (response_.normal)
    routines().mixture_tails(continuous(), &core_at_[column * width_], below ? 1 : -1, out);
  for (std::size_t i = 0; i < width_; ++i) {
    for (std::size_t m = 0; m < response_.masses.size(); ++m) {
      if ((response_.masses[m] <= at_[column * width_ + i]) == below)
        out[i] += masses_[m * width_ + i];
    }
    out[i] = std::min(out[i], 1.0);
  }
}

// Passes the point masses in order, to find the one that holds each quantile or else the mass that
// the continuous part must supply.
void ResponseLaws::quantiles(std::size_t column, double* out) {
  double left[kLongestTile], settled[kLongestTile];
  bool passing[kLongestTile];
  std::copy_n(&at_[column * width_], width_, left);
  std::fill_n(settled, width_, response_.normal ? kNotANumber : response_.masses.back());
  std::fill_n(passing, width_, true);
  for (std::size_t m = 0; m < response_.masses.size(); ++m) {
    double place[kLongestTile], below[kLongestTile] = {};
    std::fill_n(place, width_,
                std::clamp(response_.link.to_core(response_.masses[m]), -1e100, 1e100));
    if (response_.normal) routines().mixture_tails(continuous(), place, 1, below);
    for (std::size_t i = 0; i < width_; ++i) {
      passing[i] &= left[i] > below[i];
      if (!passing[i]) continue;
      left[i] -= masses_[m * width_ + i];
      if (left[i] <= below[i]) settled[i] = response_.masses[m];
    }
  }
  if (response_.normal)
    routines().mixture_quantiles(continuous(), left,
                                 normal_quantile(at_[column * width_], Tail::lower), out);
  for (std::size_t i = 0; i < tile_.length; ++i)
    out[i] = std::isnan(settled[i]) ? response_.link.from_core(out[i]) : settled[i];
}

void ResponseLaws::means(double* out) {
  for (std::size_t m = 0; m < response_.masses.size(); ++m) {
    for (std::size_t i = 0; i < width_; ++i)
      out[i] += masses_[m * width_ + i] * response_.masses[m];
  }
  for (std::size_t k = 0; k < atoms_ && response_.normal; ++k) {
    const double* weights = tile_.row(k);
    for (std::size_t i = 0; i < tile_.length; ++i) {
      if (weights[i] > 0)
        out[i] += weights[i] * response_.link.mean(means_[k * width_ + i], 1 / roots_[k]);
    }
  }
}

double ResponseLaws::of_count(std::size_t i, double at) {
  const double size = response_.sizes[tile_.index[i]];
  const auto average = [&](const auto& of) {
    double sum = 0;
    for (std::size_t k = 0; k < atoms_; ++k)
      sum += tile_.row(k)[i] > 0 ? tile_.row(k)[i] * of(roots_[k]) : 0;
    return sum;
  };
  const auto tail = [&](double count, Tail side) {
    const SummedFamily family = settings_.summed[*response_.summed].family;
    return std::min(
        1.0, average([&](double value) { return count_tail(family, value, size, count, side); }));
  };
  if (request_.curve == Curve::cdf) return tail(at, Tail::lower);
  if (request_.curve == Curve::survival) return tail(at, Tail::upper);
  const double mean = average([&](double value) { return value * size; });
  if (request_.curve == Curve::mean) return mean;
  double low = -1, high = std::ceil(mean);
  while (tail(high, Tail::upper) > 1 - at) low = std::exchange(high, 2 * high + 1);
  while (high - low > 1) {
    const double middle = std::floor((low + high) / 2);
    (tail(middle, Tail::upper) > 1 - at ? low : high) = middle;
  }
  return high;
}

}  // namespace bnp
