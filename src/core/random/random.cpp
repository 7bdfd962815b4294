#include "random.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace bnp {
namespace {

// Small enough that the buffers of a rejection step stay in the first-level cache.
constexpr std::size_t kChunk = 512;
// Above this count, one gamma variate costs less than a product of uniforms.
constexpr double kSmallCount = 16;

// The output function of SplitMix64.
std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace

Random::Random(Key key, std::uint64_t index) {
  // Each index owns a separate stretch of one SplitMix64 sequence.
  std::uint64_t position = index * 4 * kGenerators;
  const std::uint64_t origin = scramble(key);
  for (std::uint64_t(&row)[kGenerators] : state_.words) {
    for (std::uint64_t& word : row) word = scramble(origin + ++position * 0x9e3779b97f4a7c15);
  }
}

void Random::fill(Fill routine, std::size_t count, double* out) {
  const std::size_t whole = count - count % kLanes;
  for (std::size_t i = 0; i < whole; i += kChunk) {
    routine(&state_, std::min(kChunk, whole - i), out + i);
  }
  if (whole == count) return;
  double last[kLanes];
  routine(&state_, kLanes, last);
  std::copy_n(last, count - whole, out + whole);
}

void Random::refill() {
  spare_left_ = std::size(spare_);
  uniform(spare_left_, spare_);
}

void Random::uniform(std::size_t count, double* out) { fill(routines().uniform, count, out); }

void Random::normal(std::size_t count, double* out) { fill(routines().normal, count, out); }

void Random::exponential(std::size_t count, double* out) {
  uniform(count, out);
  routines().negative_log(out, count);
}

void Random::raised_gamma(const double* shape, std::size_t count, double* out) {
  for (std::size_t i = 0; i < count; i += kChunk) {
    const std::size_t size = std::min(kChunk, count - i);
    const Range range = routines().range(shape + i, size);
    if (range.least == 1 && range.greatest == 1) {
      exponential(size, out + i);
    } else {
      raised_gamma_chunk(shape + i, size, out + i);
    }
  }
}

// What a step leaves undecided is packed together for the next, so every step fills its registers.
void Random::raised_gamma_chunk(const double* shape, std::size_t count, double* out) {
  alignas(64) double shapes[kChunk], normals[kChunk], uniforms[kChunk], tried[kChunk];
  std::uint32_t place[kChunk];
  const auto padded = [](std::size_t size) { return (size + kLanes - 1) / kLanes * kLanes; };
  const auto propose = [&](std::size_t size) {
    normal(padded(size), normals);
    uniform(padded(size), uniforms);
  };

  std::fill(std::copy_n(shape, count, shapes), shapes + padded(count), 1.0);
  propose(count);
  routines().squeeze_gamma(shapes, normals, uniforms, padded(count), tried);
  std::copy_n(tried, count, out);
  std::size_t open = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    place[open] = i;
    open += tried[i] < 0;
  }
  for (std::size_t i = 0; i < open; ++i) {
    normals[i] = normals[place[i]];
    uniforms[i] = uniforms[place[i]];
  }

  while (open > 0) {
    for (std::size_t i = 0; i < open; ++i) shapes[i] = shape[place[i]];
    routines().try_gamma(shapes, normals, uniforms, padded(open), tried);
    const std::size_t tested = std::exchange(open, 0);
    for (std::size_t i = 0; i < tested; ++i) {
      out[place[i]] = tried[i];
      place[open] = place[i];
      open += tried[i] < 0;
    }
    propose(open);
  }
}

void Random::gamma(double shape, std::size_t count, double* out) {
  double buffer[kChunk];
  for (std::size_t first = 0; first < count; first += kChunk) {
    const std::size_t size = std::min(kChunk, count - first);
    std::fill_n(buffer, size, shape);
    raised_gamma(buffer, size, out + first);
    if (shape >= 1) continue;
    exponential(size, buffer);
    for (std::size_t i = 0; i < size; ++i) buffer[i] /= -shape;
    routines().exp(buffer, size);
    for (std::size_t i = 0; i < size; ++i) out[first + i] *= buffer[i];
  }
}

double Random::gamma(double shape) {
  double variate;
  gamma(shape, 1, &variate);
  return std::max(variate, 1e-300);
}

void Random::count_weights(const double* counts, std::size_t atoms, double* out) {
  if (!routines().small_count_weights(&state_, counts, atoms, kSmallCount, out)) return;

  constexpr std::size_t kAtomsAtOnce = kChunk / kLanes;
  double shapes[kChunk], variates[kChunk];
  std::size_t large[kAtomsAtOnce];
  for (std::size_t atom = 0; atom < atoms;) {
    std::size_t found = 0;
    for (; atom < atoms && found < kAtomsAtOnce; ++atom) {
      if (counts[atom] <= kSmallCount) continue;
      std::fill_n(shapes + found * kLanes, kLanes, counts[atom]);
      large[found++] = atom;
    }
    raised_gamma(shapes, found * kLanes, variates);
    for (std::size_t i = 0; i < found; ++i) {
      std::copy_n(variates + i * kLanes, kLanes, out + large[i] * kLanes);
    }
  }
}

}  // namespace bnp
