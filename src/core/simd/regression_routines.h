// Products of a tile of rows with kLanes draws. Included once per target, so it has no guard.

void add_products(const double* weights, const double* scale, std::size_t scale_stride,
                  RowTile tile, std::size_t columns, double* sums) {
  static_assert(kColumnGroup == 4);
  for (std::size_t k = 0; k < columns; k += kColumnGroup) {
    for (std::size_t lane = 0; lane < kLanes; lane += 2 * kWidth) {
      // Named one by one, so that all eight totals stay in registers.
      Real a0 = {}, a1 = {}, b0 = {}, b1 = {}, c0 = {}, c1 = {}, d0 = {}, d1 = {};
      const double* x = tile.values + k;
      for (std::size_t i = 0; i < tile.rows; ++i, x += tile.stride) {
        const Real low = load(weights + i * kLanes + lane) * scale[i * scale_stride];
        const Real high = load(weights + i * kLanes + lane + kWidth) * scale[i * scale_stride];
        a0 += low * x[0];
        a1 += high * x[0];
        b0 += low * x[1];
        b1 += high * x[1];
        c0 += low * x[2];
        c1 += high * x[2];
        d0 += low * x[3];
        d1 += high * x[3];
      }
      const Real totals[kColumnGroup][2] = {{a0, a1}, {b0, b1}, {c0, c1}, {d0, d1}};
      for (std::size_t j = 0; j < kColumnGroup; ++j) {
        double* to = sums + (k + j) * kLanes + lane;
        store(to, load(to) + totals[j][0]);
        store(to + kWidth, load(to + kWidth) + totals[j][1]);
      }
    }
  }
}

void linear_predictors(RowTile tile, std::size_t columns, const double* start,
                       const double* coefficients, double* out) {
  for (std::size_t i = 0; i < tile.rows; ++i) {
    const double* x = tile.values + i * tile.stride;
    for (std::size_t lane = 0; lane < kLanes; lane += 2 * kWidth) {
      Real low = splat(start[i]), high = low;
      for (std::size_t k = 0; k < columns; ++k) {
        low += load(coefficients + k * kLanes + lane) * x[k];
        high += load(coefficients + k * kLanes + lane + kWidth) * x[k];
      }
      store(out + i * kLanes + lane, low);
      store(out + i * kLanes + lane + kWidth, high);
    }
  }
}

void logistic_terms(const double* y, std::size_t rows, double* predictors, double* weights) {
  for (std::size_t at = 0; at < rows * kLanes; at += kWidth) {
    const Real odds = exponential(smaller(load(predictors + at), splat(300)));
    const Real rest = 1.0 / (1.0 + odds), mean = odds * rest, weight = load(weights + at);
    const double response = y[at / kLanes];
    store(predictors + at, weight * (response * rest - (1 - response) * mean));
    store(weights + at, weight * mean * rest);
  }
}

void poisson_terms(const double* y, std::size_t rows, double* predictors, double* weights) {
  for (std::size_t at = 0; at < rows * kLanes; at += kWidth) {
    const Real mean = exponential(smaller(load(predictors + at), splat(300)));
    const Real weight = load(weights + at);
    store(predictors + at, weight * (y[at / kLanes] - mean));
    store(weights + at, weight * mean);
  }
}
