// Rows of the Dirichlet distribution. Included once per target, so it has no guard.

// Gamma(a) = Gamma(a + 1) * exp(log(U) / a). The exponents are held scaled down, so that they stay
// finite at the least positive double, and the largest in a row is taken out before exp().
template <typename T>
BNP_INLINE void remove_largest_exponent(const double* shape, double* uniform, std::size_t rows,
                                        std::size_t cells) {
  T largest = splat<T>(-HUGE_VAL);
  for (std::size_t i = 0; i < cells; i += rows) {
    const T a = load<T>(shape + i) + 0.0;  // Turns -0 into 0.
    const T exponent = a < 1.0 ? logarithm(load<T>(uniform + i)) * (0x1p-100 / a) : T{};
    largest = larger(largest, exponent);
    store(uniform + i, exponent);
  }
  for (std::size_t i = 0; i < cells; i += rows) {
    store(uniform + i, (load<T>(uniform + i) - largest) * 0x1p100);
  }
}

template <typename T>
BNP_INLINE void normalise_rows(const double* shape, double* gamma, double* exponent,
                               std::size_t rows, std::size_t cells, bool log, double* out,
                               std::size_t out_stride) {
  constexpr double kShrink = 0x1p-40;  // A sum of the largest doubles stays finite.
  if (exponent) remove_largest_exponent<T>(shape, exponent, rows, cells);
  T sum = {};
  for (std::size_t i = 0; i < cells; i += rows) {
    T variate = load<T>(gamma + i);
    if (exponent) variate *= exponential(load<T>(exponent + i));
    if (!log) store(gamma + i, variate);
    sum += variate * kShrink;
  }
  for (std::size_t i = 0; i < cells; i += rows, out += out_stride) {
    const T share = load<T>(gamma + i) * kShrink / sum;
    if (log) {
      const T lowered = exponent ? load<T>(exponent + i) : T{};
      // The share is subnormal only beside shapes near the largest double.
      const T plain = logarithm(load<T>(gamma + i) * kShrink) - logarithm(sum);
      store(out, smaller((share > 1e-300 ? logarithm(share) : plain) + lowered, T{}));
    } else {
      store(out, share);
    }
  }
}

void dirichlet_rows(const double* shape, double* gamma, double* uniform, std::size_t rows,
                    std::size_t columns, bool log, double* out, std::size_t out_stride) {
  std::size_t row = 0;
  for (; row + kWidth <= rows; row += kWidth) {
    normalise_rows<Real>(shape + row, gamma + row, uniform ? uniform + row : nullptr, rows,
                         rows * columns, log, out + row, out_stride);
  }
  for (; row < rows; ++row) {
    normalise_rows<double>(shape + row, gamma + row, uniform ? uniform + row : nullptr, rows,
                           rows * columns, log, out + row, out_stride);
  }
}

template <typename T>
BNP_INLINE void add_to_totals(T x, T shape, T normaliser, SimplexTotals to, std::size_t row) {
  const T term = (shape - 1.0) * logarithm(x) - normaliser;
  store(to.log_density + row, load<T>(to.log_density + row) + term);
  store(to.coordinate_sum + row, load<T>(to.coordinate_sum + row) + x);
  store(to.shape_sum + row, load<T>(to.shape_sum + row) + shape);
  store(to.least + row, smaller(load<T>(to.least + row), smaller(x, shape)));
}

void add_coordinate(const double* x, double shape, std::size_t rows, SimplexTotals totals) {
  std::size_t row = 0;
  for (; row + kWidth <= rows; row += kWidth) {
    add_to_totals(load(x + row), splat(shape), Real{}, totals, row);
  }
  for (; row < rows; ++row) add_to_totals(x[row], shape, 0.0, totals, row);
}

void add_coordinates(const double* x, const double* shape, std::size_t rows, SimplexTotals totals) {
  std::size_t row = 0;
  for (; row + kWidth <= rows; row += kWidth) {
    add_to_totals(load(x + row), load(shape + row), log_gamma(load(shape + row)), totals, row);
  }
  for (; row < rows; ++row) add_to_totals(x[row], shape[row], log_gamma(shape[row]), totals, row);
}
