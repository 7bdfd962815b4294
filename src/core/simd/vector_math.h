// Elementary functions on a register. Included once per target, so it has no guard.
// The includer defines kBytes, Real, square_root() and widen().

using Bits = std::uint64_t __attribute__((vector_size(kBytes)));
using Single = float __attribute__((vector_size(kBytes)));
using SingleBits = std::int32_t __attribute__((vector_size(kBytes)));
using UnsignedSingleBits = std::uint32_t __attribute__((vector_size(kBytes)));

constexpr std::size_t kWidth = kBytes / sizeof(double);
constexpr double kPerLog2 = 0x1.71547652b82fep0;
constexpr double kLog2High = 0x1.62e42feep-1;
constexpr double kLog2Low = 0x1.a39ef35793c76p-33;

template <typename T = Real>
BNP_INLINE T load(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
BNP_INLINE void store(void* to, T value) {
  __builtin_memcpy(to, &value, sizeof(T));
}

template <typename T = Real>
BNP_INLINE T splat(double value) {
  return value - T{};
}

template <typename T>
BNP_INLINE T larger(T a, T b) {
  return a > b ? a : b;
}

template <typename T>
BNP_INLINE T smaller(T a, T b) {
  return a < b ? a : b;
}

BNP_INLINE double total(Real x) {
  double sum = 0;
  for (std::size_t lane = 0; lane < kWidth; ++lane) sum += x[lane];
  return sum;
}

template <typename T, typename C>
BNP_INLINE C polynomial(T, C last) {
  return last;
}

template <typename T, typename C>
BNP_INLINE T polynomial(T x, C first, C second) {
  return first + x * second;
}

// Coefficients from the constant term up. Taking them in pairs halves the chain of dependent steps.
template <typename T, typename C, typename... Rest>
BNP_INLINE T polynomial(T x, C first, C second, C third, Rest... rest) {
  return polynomial(x, first, second) + (x * x) * polynomial(x, third, rest...);
}

// x = 2^e * m with m within a factor sqrt(2) of 1, and log(m) = 2 * atanh((m - 1) / (m + 1)).
BNP_INLINE Real logarithm(Real x) {
  constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
  const Bits shifted = (Bits)x + (0x3ff0000000000000 - kRootHalf);
  const Real e = (Real)((shifted >> 52) | 0x4330000000000000) - (0x1p52 + 1023);
  const Real m = (Real)((shifted & 0x000fffffffffffff) + kRootHalf);
  const Real s = (m - 1.0) / (m + 1.0);
  const Real s2 = s * s;
  const Real s4 = s2 * s2;
  const Real series = polynomial(s4, 2.0, 2.0 / 5, 2.0 / 9, 2.0 / 13, 2.0 / 17) +
                      s2 * polynomial(s4, 2.0 / 3, 2.0 / 7, 2.0 / 11, 2.0 / 15, 2.0 / 19);
  return e * (kLog2High + kLog2Low) + s * series;
}

// The same reduction, in two halves that a long loop takes in separate passes: as one chain of
// dependent steps, it leaves most of a processor with narrow registers idle.
struct ReducedLog {
  // -log(x) = 2 * atanh(ratio) - whole.
  Single whole, ratio;
};

BNP_INLINE ReducedLog reduce_logarithm(Single x) {
  constexpr std::int32_t kRootHalf = 0x3f3504f3;
  const SingleBits shifted = (SingleBits)x - kRootHalf;
  const Single m = (Single)((shifted & 0x007fffff) + kRootHalf);
  return {__builtin_convertvector(shifted >> 23, Single) * 0.69314718f, (1.0f - m) / (m + 1.0f)};
}

// A minimax polynomial, with a relative error of 1.2e-7.
BNP_INLINE Single negative_logarithm(ReducedLog x) {
  const Single square = x.ratio * x.ratio;
  return x.ratio * (2.00000024f + square * (0.666521917f + square * 0.412974698f)) - x.whole;
}

BNP_INLINE Single negative_logarithm(Single x) { return negative_logarithm(reduce_logarithm(x)); }

BNP_INLINE void store_widened(double* to, Single x) {
  float singles[2 * kWidth];
  store(singles, x);
  store(to, widen(singles));
  store(to + kWidth, widen(singles + kWidth));
}

// Adding this leaves a whole number in the low bits.
constexpr double kRound = 0x1.8p52;

// exp(x) / 2^k, where k is the nearest whole number to x / log(2).
BNP_INLINE Real reduced_exponential(Real x, Real k) {
  const Real r = (x - k * kLog2High) - k * kLog2Low;
  const Real r2 = r * r;
  const Real series =
      polynomial(r2, 1.0 / 2, 1.0 / 24, 1.0 / 720, 1.0 / 40320, 1.0 / 3628800, 1.0 / 479001600) +
      r * polynomial(r2, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880, 1.0 / 39916800,
                     1.0 / 6227020800);
  return 1.0 + (r + r2 * series);
}

// For x within 700 of 0.
BNP_INLINE Real moderate_exponential(Real x) {
  const Real rounded = x * kPerLog2 + kRound;
  return (Real)((Bits)reduced_exponential(x, rounded - kRound) + ((Bits)rounded << 52));
}

BNP_INLINE Real exponential(Real x) {
  const Real bounded = smaller(larger(x, splat(-750)), splat(710));
  const Real k = (bounded * kPerLog2 + kRound) - kRound;
  // 2^k goes on in two halves, so that results pass through the subnormals to 0 and up to Inf.
  const Real half = k * 0.5 + kRound;
  const Real rest = (k - (half - kRound)) + kRound;
  return reduced_exponential(bounded, k) * (Real)(((Bits)half + 1023) << 52) *
         (Real)(((Bits)rest + 1023) << 52);
}

// The same names for one number let a loop's remainder share its body.
BNP_INLINE double logarithm(double x) { return std::log(x); }
BNP_INLINE double exponential(double x) { return std::exp(x); }

// x(x + 1)...(x + 9), which takes a log gamma to where Stirling's series is accurate.
template <typename T>
BNP_INLINE T ten_steps(T x) {
  const T pair = x * (x + 9.0);
  return pair * (pair + 8.0) * (pair + 14.0) * (pair + 18.0) * (pair + 20.0);
}

template <typename T>
BNP_INLINE T stirling_correction(T y) {
  const T inverse = 1.0 / y;
  return inverse * polynomial(inverse * inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                              1.0 / 1188, -691.0 / 360360);
}

// For normal numbers up to 1e30. The error is absolute, near 1e-14.
template <typename T>
BNP_INLINE T log_gamma(T x) {
  const T y = x + 10.0;
  return (y - 0.5) * logarithm(y) - y + 0.91893853320467274 + stirling_correction(y) -
         logarithm(ten_steps(x));
}
