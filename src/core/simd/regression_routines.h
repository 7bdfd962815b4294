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

void add_lane_products(const double* weights, const double* x, std::size_t rows,
                       std::size_t columns, std::size_t stride, double* sums) {
  // Two values of j at a time, which the padding allows, halve the loads.
  for (std::size_t j = 0; j < columns; j += 2) {
    for (std::size_t k = 0; k <= j; k += kColumnGroup) {
      for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
        Real a0 = {}, a1 = {}, b0 = {}, b1 = {}, c0 = {}, c1 = {}, d0 = {}, d1 = {};
        const double* row = x + lane;
        for (std::size_t i = 0; i < rows; ++i, row += stride * kLanes) {
          const Real weight = load(weights + i * kLanes + lane);
          const Real low = weight * load(row + j * kLanes);
          const Real high = weight * load(row + (j + 1) * kLanes);
          const Real a = load(row + k * kLanes), b = load(row + (k + 1) * kLanes);
          const Real c = load(row + (k + 2) * kLanes), d = load(row + (k + 3) * kLanes);
          a0 += low * a;
          a1 += high * a;
          b0 += low * b;
          b1 += high * b;
          c0 += low * c;
          c1 += high * c;
          d0 += low * d;
          d1 += high * d;
        }
        const Real totals[kColumnGroup][2] = {{a0, a1}, {b0, b1}, {c0, c1}, {d0, d1}};
        for (std::size_t at = 0; at < kColumnGroup; ++at) {
          double* to = sums + (j * stride + k + at) * kLanes + lane;
          store(to, load(to) + totals[at][0]);
          store(to + stride * kLanes, load(to + stride * kLanes) + totals[at][1]);
        }
      }
    }
  }
}

void add_columns(const double* x, std::size_t rows, std::size_t stride, std::size_t columns,
                 const double* factors, double* out) {
  for (std::size_t i = 0; i < rows; i += 2 * kWidth) {
    Real low = load(out + i), high = load(out + i + kWidth);
    for (std::size_t k = 0; k < columns; ++k) {
      low += load(x + k * stride + i) * factors[k];
      high += load(x + k * stride + i + kWidth) * factors[k];
    }
    store(out + i, low);
    store(out + i + kWidth, high);
  }
}
