// Sums of normal bumps on the line. Included once per target, so it has no guard.

BNP_INLINE Real bump_at(const Bump& bump, Real x) {
  const Real z = (x - bump.centre) * bump.root;
  return bump.height * moderate_exponential(larger(-0.5 * z * z, splat(-kFlatBeyond)));
}

constexpr double kLeastDensity = 1e-290;

double bump_log_likelihood(WeightedPoints points, const Bump* bumps, std::size_t count,
                           const Series* series) {
  Real sum = {};
  for (std::size_t i = 0; i < points.count; i += kWidth) {
    const Real x = load(points.x + i);
    Real density = {};
    if (series) {
      const Real t = (x - series->centre) * series->per_radius;
      for (std::size_t j = kSeriesTerms; j-- > 0;) density = density * t + series->terms[j];
    }
    density += kLeastDensity;
    for (std::size_t k = 0; k < count; ++k) density += bump_at(bumps[k], x);
    sum += load(points.weights + i) * logarithm(density);
  }
  return total(sum);
}

void bump_moments(WeightedPoints points, const Bump* bumps, std::size_t count, double* scratch,
                  double* out) {
  double* shares = scratch + count * points.count;
  for (std::size_t i = 0; i < points.count; i += kWidth) {
    const Real x = load(points.x + i);
    Real density = splat(kLeastDensity);
    for (std::size_t k = 0; k < count; ++k) {
      const Real term = bump_at(bumps[k], x);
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
