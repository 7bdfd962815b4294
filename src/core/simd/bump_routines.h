// Sums of normal bumps on the line. Included once per target, so it has no guard.

BNP_INLINE Real bump_exponent(const Bump& bump, Real x) {
  const Real z = (x - bump.centre) * bump.root;
  return larger(-0.5 * z * z, splat(-kFlatBeyond));
}

// To 8 digits, which is all that a proposal needs.
BNP_INLINE Real rough_bump(const Bump& bump, Real x) {
  const Real exponent = bump_exponent(bump, x), rounded = exponent * kPerLog2 + kRound;
  const Real r = exponent - (rounded - kRound) * (kLog2High + kLog2Low);
  const Real series =
      polynomial(r, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040);
  return bump.height * (Real)((Bits)series + ((Bits)rounded << 52));
}

constexpr double kLeastDensity = 1e-290;

double bump_log_likelihood(WeightedPoints points, const Bump* bumps, std::size_t count) {
  Real sum = {};
  for (std::size_t i = 0; i < points.count; i += kWidth) {
    const Real x = load(points.x + i);
    Real density = splat(kLeastDensity);
    for (std::size_t k = 0; k < count; ++k)
      density += bumps[k].height * moderate_exponential(bump_exponent(bumps[k], x));
    sum += load(points.weights + i) * logarithm(density);
  }
  return total(sum);
}

void tabulate_bump(const Bump& given, const double* x, std::size_t count, double* row) {
  const Bump bump = given;
  for (std::size_t i = 0; i < count; i += kWidth) store(row + i, rough_bump(bump, load(x + i)));
}

double row_log_likelihood(WeightedPoints points, const double* const* rows, std::size_t count) {
  Real sum = {};
  for (std::size_t i = 0; i < points.count; i += kWidth) {
    Real density = splat(kLeastDensity);
    for (std::size_t k = 0; k < count; ++k) density += load(rows[k] + i);
    sum += load(points.weights + i) * logarithm(density);
  }
  return total(sum);
}

PowerTotals label_part(WeightedPoints points, Range part, double label, double centre,
                       double* labels) {
  Real count = {}, sum = {}, squares = {};
  for (std::size_t i = 0; i < points.count; i += kWidth) {
    const Real weight = load(points.weights + i);
    const Real under = weight < part.greatest ? weight : splat(-HUGE_VAL);
    const Real gap = under >= part.least ? load(points.x + i) - centre : Real{};
    count += under >= part.least ? splat(1) : Real{};
    sum += gap;
    squares += gap * gap;
    store(labels + i, under >= part.least ? splat(label) : load(labels + i));
  }
  return {total(count), total(sum), total(squares)};
}

void bump_moments(WeightedPoints points, const Bump* bumps, std::size_t count, double* scratch,
                  double* out) {
  double* shares = scratch + count * points.count;
  for (std::size_t i = 0; i < points.count; i += kWidth) {
    const Real x = load(points.x + i);
    Real density = splat(kLeastDensity);
    for (std::size_t k = 0; k < count; ++k) {
      const Real term = rough_bump(bumps[k], x);
      store(scratch + k * points.count + i, term);
      density += term;
    }
    store(shares + i, load(points.weights + i) / density);
  }
  for (std::size_t k = 0; k < count; ++k) {
    Real mass = {}, first = {}, second = {};
    for (std::size_t i = 0; i < points.count; i += kWidth) {
      const Real z = (load(points.x + i) - bumps[k].centre) * bumps[k].root;
      const Real share = load(scratch + k * points.count + i) * load(shares + i);
      mass += share;
      first += share * z;
      second += share * z * z;
    }
    out[3 * k] = total(mass);
    out[3 * k + 1] = total(first);
    out[3 * k + 2] = total(second);
  }
}
