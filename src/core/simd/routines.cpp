#include "routines.h"

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <stdexcept>

#ifdef __x86_64__
#include <immintrin.h>
// GCC misaligns the stack for AVX on Windows.
#ifndef _WIN32
#define BNP_AVX
#endif
#endif

#define BNP_INLINE inline __attribute__((always_inline))

namespace bnp {
namespace {

namespace baseline {
constexpr const char* kName = "baseline";
constexpr std::size_t kBytes = 16;
using Real = double __attribute__((vector_size(kBytes)));
#ifdef __x86_64__
BNP_INLINE Real square_root(Real x) { return _mm_sqrt_pd(x); }
#else
BNP_INLINE Real square_root(Real x) { return Real{std::sqrt(x[0]), std::sqrt(x[1])}; }
#endif
BNP_INLINE Real widen(const float* x) { return Real{x[0], x[1]}; }
#include "target.h"
}  // namespace baseline

#ifdef BNP_AVX
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif
namespace avx2 {
constexpr const char* kName = "avx2";
constexpr std::size_t kBytes = 32;
using Real = double __attribute__((vector_size(kBytes)));
BNP_INLINE Real square_root(Real x) { return _mm256_sqrt_pd(x); }
BNP_INLINE Real widen(const float* x) { return _mm256_cvtps_pd(_mm_loadu_ps(x)); }
#include "target.h"
}  // namespace avx2

#ifdef __clang__
#pragma clang attribute pop
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq")
#endif
namespace avx512 {
constexpr const char* kName = "avx512";
constexpr std::size_t kBytes = 64;
using Real = double __attribute__((vector_size(kBytes)));
// The unmasked forms trip a false warning about uninitialised values in GCC 12.
BNP_INLINE Real square_root(Real x) { return _mm512_maskz_sqrt_pd(0xff, x); }
BNP_INLINE Real widen(const float* x) { return _mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(x)); }
#include "target.h"
}  // namespace avx512
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif  // BNP_AVX

std::vector<const Routines*> supported_tables() {
  std::vector<const Routines*> tables = {&baseline::kTable};
#ifdef BNP_AVX
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    tables.push_back(&avx2::kTable);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
      tables.push_back(&avx512::kTable);
    }
  }
#endif
  return tables;
}

const Routines* chosen = &baseline::kTable;

}  // namespace

const Routines& routines() { return *chosen; }

std::vector<std::string> supported_paths() {
  std::vector<std::string> names;
  for (const Routines* table : supported_tables()) names.emplace_back(table->name);
  return names;
}

void choose_path() {
  const std::vector<const Routines*> tables = supported_tables();
  const char* variable = std::getenv("BNPROBUST_SIMD");
  const std::string wanted = variable && *variable ? variable : tables.back()->name;
  std::string offered;
  for (const Routines* table : tables) {
    if (wanted == table->name) {
      chosen = table;
      return;
    }
    offered += std::string(offered.empty() ? "" : ", ") + table->name;
  }
  throw std::invalid_argument("`BNPROBUST_SIMD` must name a path that this processor has (" +
                              offered + "), not \"" + wanted + "\".");
}

}  // namespace bnp
