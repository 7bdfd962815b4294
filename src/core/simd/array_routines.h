// Maps and sums over arrays. Included once per target, so it has no guard.

void negative_log(double* x, std::size_t count) {
  std::size_t i = 0;
  for (; i + kWidth <= count; i += kWidth) store(x + i, -logarithm(load(x + i)));
  for (; i < count; ++i) x[i] = -logarithm(x[i]);
}

void exp(double* x, std::size_t count) {
  std::size_t i = 0;
  for (; i + kWidth <= count; i += kWidth) store(x + i, exponential(load(x + i)));
  for (; i < count; ++i) x[i] = exponential(x[i]);
}

void scale(double* x, std::size_t count, double factor) {
  std::size_t i = 0;
  for (; i + kWidth <= count; i += kWidth) store(x + i, load(x + i) * factor);
  for (; i < count; ++i) x[i] *= factor;
}

double sum(const double* x, std::size_t count) {
  Real partial = {};
  std::size_t i = 0;
  for (; i + kWidth <= count; i += kWidth) partial += load(x + i);
  return std::accumulate(x + i, x + count, total(partial));
}

template <typename T>
BNP_INLINE void extend_range(T x, T& least, T& greatest, T& missing) {
  least = smaller(x, least);
  greatest = larger(x, greatest);
  missing = x == x ? missing : x;
}

Range range(const double* x, std::size_t count) {
  Real least = splat(HUGE_VAL), greatest = -least, missing = {};
  std::size_t i = 0;
  for (; i + kWidth <= count; i += kWidth) extend_range(load(x + i), least, greatest, missing);
  double low = HUGE_VAL, high = -HUGE_VAL, gap = total(missing);
  for (std::size_t lane = 0; lane < kWidth; ++lane) {
    low = smaller(low, least[lane]);
    high = larger(high, greatest[lane]);
  }
  for (; i < count; ++i) extend_range(x[i], low, high, gap);
  return {low + gap, high + gap};
}

std::size_t count_equal(const int* x, const int* y, std::size_t count) {
  SingleBits matches = {};
  std::size_t i = 0, sum = 0;
  for (; i + 2 * kWidth <= count; i += 2 * kWidth) {
    matches = load<SingleBits>(x + i) == load<SingleBits>(y + i) ? matches + 1 : matches;
  }
  for (std::size_t lane = 0; lane < 2 * kWidth; ++lane) sum += matches[lane];
  for (; i < count; ++i) sum += x[i] == y[i];
  return sum;
}

double dot(const double* x, const double* y, std::size_t count) {
  Real even = {}, odd = {};
  std::size_t i = 0;
  for (; i + 2 * kWidth <= count; i += 2 * kWidth) {
    even += load(x + i) * load(y + i);
    odd += load(x + i + kWidth) * load(y + i + kWidth);
  }
  double sum = total(even + odd);
  for (; i < count; ++i) sum += x[i] * y[i];
  return sum;
}

void accumulate(const double* weights, const double* values, std::size_t atoms, double* sums) {
  for (std::size_t lane = 0; lane < kLanes; lane += 2 * kWidth) {
    // Four totals keep the adder busy.
    Real low = {}, high = {}, next_low = {}, next_high = {};
    const double* w = weights + lane;
    std::size_t atom = 0;
    for (; atom + 2 <= atoms; atom += 2, w += 2 * kLanes) {
      low += load(w) * values[atom];
      high += load(w + kWidth) * values[atom];
      next_low += load(w + kLanes) * values[atom + 1];
      next_high += load(w + kLanes + kWidth) * values[atom + 1];
    }
    if (atom < atoms) {
      low += load(w) * values[atom];
      high += load(w + kWidth) * values[atom];
    }
    store(sums + lane, load(sums + lane) + (low + next_low));
    store(sums + lane + kWidth, load(sums + lane + kWidth) + (high + next_high));
  }
}

void add_weights(const double* weights, std::size_t atoms, double* sums) {
  for (std::size_t lane = 0; lane < kLanes; lane += 2 * kWidth) {
    Real low = {}, high = {};
    const double* w = weights + lane;
    std::size_t atom = 0;
    for (; atom + 2 <= atoms; atom += 2, w += 2 * kLanes) {
      low += load(w) + load(w + kLanes);
      high += load(w + kWidth) + load(w + kLanes + kWidth);
    }
    if (atom < atoms) {
      low += load(w);
      high += load(w + kWidth);
    }
    store(sums + lane, load(sums + lane) + low);
    store(sums + lane + kWidth, load(sums + lane + kWidth) + high);
  }
}

void add_steps(const double* const* x, const double* const* y, std::size_t steps, double* totals,
               double* history) {
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    Real x_total = load(totals + lane), y_total = load(totals + kLanes + lane), wins = {};
    for (std::size_t step = 0; step < steps; ++step) {
      const Real x_weight = load(x[step] + lane), y_weight = load(y[step] + lane);
      wins += y_weight * (x_total + 0.5 * x_weight);
      x_total += x_weight;
      y_total += y_weight;
      if (!history) continue;
      store(history + 2 * step * kLanes + lane, x_total);
      store(history + (2 * step + 1) * kLanes + lane, y_total);
    }
    store(totals + lane, x_total);
    store(totals + kLanes + lane, y_total);
    store(totals + 2 * kLanes + lane, load(totals + 2 * kLanes + lane) + wins);
  }
}

std::size_t running_totals(const double* weights, const int* order, std::size_t rows,
                           std::size_t run, const double* most, double* totals) {
  std::size_t runs = 0;
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) store(totals + lane, Real{});
  for (std::size_t first = 0; first < rows; first += run, totals += kLanes) {
    const std::size_t end = smaller(first + run, rows);
    Real lacking = {};
    for (std::size_t lane = 0; lane < kLanes; lane += 2 * kWidth) {
      // Starting from 0 lets one run's sums overlap with the next one's.
      Real low = {}, high = {};
      for (std::size_t i = first; i < end; ++i) {
        low += load(weights + order[i] * kLanes + lane);
        high += load(weights + order[i] * kLanes + lane + kWidth);
      }
      low += load(totals + lane);
      high += load(totals + lane + kWidth);
      store(totals + kLanes + lane, low);
      store(totals + kLanes + lane + kWidth, high);
      lacking = larger(lacking, larger(load(most + lane) - low, load(most + lane + kWidth) - high));
    }
    ++runs;
    if (runs % 4 == 0 && total(lacking) == 0) break;
  }
  return runs;
}

template <typename T>
BNP_INLINE void add_powers(T x, T mass, T* sums) {
  const T square = x * x;
  T odd = mass * x, even = mass * square;
  for (std::size_t k = 0; k < kPowerSums; k += 2, odd *= square, even *= square) {
    sums[k] += odd;
    sums[k + 1] += even;
  }
}

void power_sums(const double* x, const double* mass, std::size_t count, double centre,
                double radius, double* sums) {
  Real partial[kPowerSums] = {};
  std::size_t i = 0;
  for (; i + kWidth <= count; i += kWidth) {
    add_powers((load(x + i) - centre) / radius, load(mass + i), partial);
  }
  for (std::size_t k = 0; k < kPowerSums; ++k) sums[k] = total(partial[k]);
  for (; i < count; ++i) add_powers((x[i] - centre) / radius, mass[i], sums);
}
