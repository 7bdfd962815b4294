#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "core/simd/routines.h"

namespace bnp {

// Taken from the host's generator, once for each random step of a call.
using Key = std::uint64_t;

// The random stream of one task. It depends on the key and the task's index, never on the thread.
class Random {
 public:
  Random(Key key, std::uint64_t index);

  // Strictly between 0 and 1.
  double uniform() {
    if (spare_left_ == 0) refill();
    return spare_[--spare_left_];
  }
  double normal() {
    if (normals_left_ == 0) normal(normals_left_ = std::size(normals_), normals_);
    return normals_[--normals_left_];
  }
  void uniform(std::size_t count, double* out);
  void normal(std::size_t count, double* out);
  void exponential(std::size_t count, double* out);

  // Gamma(shape), or Gamma(shape + 1) where the shape is below 1: those underflow, so the caller
  // lowers them on the scale that suits it.
  void raised_gamma(const double* shape, std::size_t count, double* out);
  void gamma(double shape, std::size_t count, double* out);
  // One variate, kept above 0 so that it can divide.
  double gamma(double shape);
  // Below `count`.
  std::size_t index(std::size_t count) { return static_cast<std::size_t>(uniform() * count); }

  // kLanes Gamma(count) variates for each atom, side by side. Counts are whole and positive.
  void count_weights(const double* counts, std::size_t atoms, double* out);

 private:
  using Fill = void (*)(GeneratorState*, std::size_t, double*);
  void fill(Fill routine, std::size_t count, double* out);
  void refill();
  void raised_gamma_chunk(const double* shape, std::size_t count, double* out);

  GeneratorState state_;
  double spare_[4 * kLanes], normals_[4 * kLanes];
  std::size_t spare_left_ = 0, normals_left_ = 0;
};

}  // namespace bnp
