// Tails and quantiles of a normal mixture in each lane. Included once per target, so it has no
// guard.

BNP_INLINE Real magnitude(Real x) { return larger(x, -x); }

// Pr(Z <= z) to 13 digits in either tail, with `bell` set to exp(-z^2 / 2). The polynomial
// interpolates Mills's ratio over t at 20 Chebyshev points.
BNP_INLINE Real normal_below(Real z, Real& bell) {
  const Real t = 4.0 / (4.0 + magnitude(z));
  bell = relative_weight(-0.5 * z * z);
  const Real beyond =
      bell * t *
      polynomial(2.0 * t - 1.0, 0.18882128260393438, 0.15197416049297188, 0.096784350186284548,
                 0.046630464490035162, 0.015099143698411602, 0.001885047238043959,
                 -0.00086992277646172529, -0.00040770456944585825, 3.3333986694560516e-05,
                 5.7773450292154262e-05, -4.6902077878069054e-07, -8.7851570942693164e-06,
                 1.6005697883496499e-07, 1.4778989372262367e-06, -1.2865829490906736e-07,
                 -2.5277074097963663e-07, 4.065348128784778e-08, 3.717508423910111e-08,
                 -5.6800735203330107e-09, -3.2982632839977774e-09);
  return z < 0.0 ? beyond : 1.0 - beyond;
}

// Leaves out the atoms that weigh no more than `least` in the whole register.
BNP_INLINE Real mixture_tail(const LaneMixtures& m, std::size_t lane, Real at, double sign,
                             double least, Real& density) {
  Real sum = density = Real{}, bell;
  for (std::size_t k = 0; k < m.atoms; ++k) {
    const Real weight = load(m.weights + k * m.count + lane);
    if (total(weight) <= least) continue;
    const Real z = (at - load(m.means + k * m.count + lane)) * (sign * m.roots[k]);
    sum += weight * normal_below(z, bell);
    density += weight * bell * (m.roots[k] * 0.39894228040143268);
  }
  return sum;
}

void mixture_tails(const LaneMixtures& m, const double* at, double sign, double* out) {
  for (std::size_t lane = 0; lane < m.count; lane += kWidth) {
    Real unused;
    store(out + lane, mixture_tail(m, lane, load(at + lane), sign, 0, unused));
  }
}

// Newton's method, which bisects where it leaves its bracket or stalls. The last step squares the
// tolerance.
void mixture_quantiles(const LaneMixtures& m, const double* masses, double guess, double* out) {
  constexpr double kTolerance = 3e-4, kNegligible = 1e-12;
  constexpr int kMostSteps = 200, kTrustedSteps = 8;
  for (std::size_t lane = 0; lane < m.count; lane += kWidth) {
    Real mass = splat(1e-300), mean = {}, reach = {};
    for (std::size_t at = lane; at < m.atoms * m.count; at += m.count) {
      mass += load(m.weights + at);
      mean += load(m.weights + at) * load(m.means + at);
    }
    mean /= mass;
    for (std::size_t k = 0, at = lane; k < m.atoms; ++k, at += m.count) {
      reach += load(m.weights + at) *
               larger(magnitude(load(m.means + at) - mean), splat(1 / m.roots[k]));
    }
    reach /= mass;
    const Real target = smaller(larger(load(masses + lane), 1e-10 * mass), (1 - 1e-10) * mass);
    const Real allowed = kTolerance * smaller(target, mass - target);
    Real z = mean + guess * reach, low = splat(-1e300), high = splat(1e300), searching = splat(1);
    for (int step = 0; step < kMostSteps && total(searching) > 0; ++step, reach *= 2.0) {
      Real density;
      const Real lack = target - mixture_tail(m, lane, z, 1, kNegligible, density);
      low = lack > 0.0 ? z : low;
      high = lack > 0.0 ? high : z;
      const Real newton = z + smaller(larger(lack / (density + 1e-300), -reach), reach);
      const bool trusted = step < kTrustedSteps || step % 2 == 0;
      const Real middle = high - low < 1e299 ? (low + high) / 2.0 : newton;
      const Real next = trusted ? (newton < low    ? middle
                                   : newton > high ? middle
                                                   : newton)
                                : middle;
      z = searching > 0.0 ? next : z;
      // Only a step of Newton's may be the last.
      searching = magnitude(lack) > allowed ? searching : next == newton ? Real{} : searching;
    }
    store(out + lane, z);
  }
}
