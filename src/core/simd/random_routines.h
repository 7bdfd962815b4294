// Variates on a register. Included once per target, so it has no guard.

// As many xoshiro256++ generators as fill a register.
struct Generators {
  Bits a, b, c, d;
};

BNP_INLINE Generators load_generators(const GeneratorState* state, std::size_t first) {
  return {load<Bits>(state->words[0] + first), load<Bits>(state->words[1] + first),
          load<Bits>(state->words[2] + first), load<Bits>(state->words[3] + first)};
}

BNP_INLINE void store_generators(GeneratorState* state, std::size_t first, const Generators& g) {
  store(state->words[0] + first, g.a);
  store(state->words[1] + first, g.b);
  store(state->words[2] + first, g.c);
  store(state->words[3] + first, g.d);
}

BNP_INLINE Bits rotate(Bits x, int by) { return (x << by) | (x >> (64 - by)); }

BNP_INLINE Bits next_bits(Generators& g) {
  const Bits result = rotate(g.a + g.d, 23) + g.a;
  const Bits carried = g.b << 17;
  g.c ^= g.a;
  g.d ^= g.b;
  g.b ^= g.c;
  g.a ^= g.d;
  g.c ^= carried;
  g.d = rotate(g.d, 45);
  return result;
}

// Strictly between 0 and 1, as is next_singles().
BNP_INLINE Real next_uniform(Generators& g) {
  return (Real)((next_bits(g) >> 12) | 0x3ff0000000000000) - (1 - 0x1p-53);
}

BNP_INLINE Single next_singles(Generators& g) {
  const SingleBits odd = (SingleBits)((UnsignedSingleBits)next_bits(g) >> 1) | 1;
  return __builtin_convertvector(odd, Single) * 0x1.fffffep-32f;
}

void uniform(GeneratorState* state, std::size_t count, double* out) {
  for (std::size_t first = 0; first < kGenerators; first += kWidth) {
    Generators g = load_generators(state, first);
    for (std::size_t i = first; i < count; i += kGenerators) store(out + i, next_uniform(g));
    store_generators(state, first, g);
  }
}

// Box and Muller. The series are short at a quarter of the angle, which is then doubled twice.
void normal(GeneratorState* state, std::size_t count, double* out) {
  uniform(state, count, out);
  for (std::size_t block = 0; block < count; block += kLanes) {
    for (std::size_t i = block; i < block + kGenerators; i += kWidth) {
      const Real radius = square_root(-2.0 * logarithm(load(out + i)));
      const Real angle = (load(out + i + kGenerators) - 0.5) * 1.5707963267948966;
      const Real square = angle * angle;
      const Real sine =
          angle * polynomial(square, 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                             -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000);
      const Real cosine2 = 1.0 - 2.0 * sine * sine;
      const Real sine2 = 2.0 * sine * square_root(1.0 - sine * sine);
      store(out + i, radius * (1.0 - 2.0 * sine2 * sine2));
      store(out + i + kGenerators, radius * (2.0 * sine2 * cosine2));
    }
  }
}

// Marsaglia and Tsang propose d * (1 + y)^3. The log of the chance of accepting it is 3 * d times
// the remainder of log(1 + y) after its cubic term; their own form of that cancels at large shapes.
struct Proposal {
  Real d, y, root, value;
};

BNP_INLINE Proposal propose_gamma(Real shape, Real normal) {
  const Real d = shape + (shape < 1.0 ? splat(2.0 / 3) : splat(-1.0 / 3));
  const Real y = normal / (3.0 * square_root(d));
  const Real root = larger(1.0 + y, splat(1e-300));
  return {d, y, root, d * (root * root * root)};
}

// The remainder is at least -y^4 / (4 * min(1, 1 + y)), and exp(a) is at least 1 + a.
void squeeze_gamma(const double* shape, const double* normal, const double* uniform,
                   std::size_t count, double* out) {
  for (std::size_t i = 0; i < count; i += kWidth) {
    const Proposal p = propose_gamma(load(shape + i), load(normal + i));
    const Real y2 = p.y * p.y, room = (1.0 - load(uniform + i)) * smaller(p.root, splat(1));
    store(out + i, (0.75 * p.d * y2) * y2 < room ? p.value : splat(-1));
  }
}

void try_gamma(const double* shape, const double* normal, const double* uniform, std::size_t count,
               double* out) {
  for (std::size_t i = 0; i < count; i += kWidth) {
    const Proposal p = propose_gamma(load(shape + i), load(normal + i));
    const Real y2 = p.y * p.y;
    const Real direct = logarithm(p.root) - p.y * polynomial(p.y, 1.0, -1.0 / 2, 1.0 / 3);
    const Real series = y2 * y2 * polynomial(p.y, -1.0 / 4, 1.0 / 5, -1.0 / 6);
    const Real log_chance = 3.0 * (p.d * (y2 < 1e-6 ? series : direct));
    store(out + i, logarithm(load(uniform + i)) < log_chance ? p.value : splat(-1));
  }
}

// What small_count_weights() gives for counts of 1, in short loops whose steps overlap.
void unit_weights(GeneratorState* state, std::size_t atoms, double* out) {
  constexpr std::size_t kAtomsAtOnce = 64;
  constexpr bool kPaired = 2 * kWidth <= kGenerators;
  alignas(64) float ratios[kAtomsAtOnce * kLanes], wholes[kAtomsAtOnce * kLanes];
  for (std::size_t done = 0; done < atoms; done += kAtomsAtOnce, out += kAtomsAtOnce * kLanes) {
    const std::size_t count = smaller(kAtomsAtOnce, atoms - done) * kLanes;
    for (std::size_t first = 0; first < kGenerators; first += 2 * kWidth) {
      const std::size_t second = first + kPaired * kWidth;
      Generators g = load_generators(state, first), h = load_generators(state, second);
      for (std::size_t i = 0; i < count; i += kLanes) {
        store(ratios + i + 2 * first, next_singles(g));
        if (kPaired) store(ratios + i + 2 * second, next_singles(h));
      }
      store_generators(state, first, g);
      if (kPaired) store_generators(state, second, h);
    }
    for (std::size_t i = 0; i < count; i += 2 * kWidth) {
      const ReducedLog reduced = reduce_logarithm(load<Single>(ratios + i));
      store(wholes + i, reduced.whole);
      store(ratios + i, reduced.ratio);
    }
    for (std::size_t i = 0; i < count; i += 2 * kWidth) {
      const ReducedLog reduced{load<Single>(wholes + i), load<Single>(ratios + i)};
      store_widened(out + i, negative_logarithm(reduced));
    }
  }
}

// Gamma(m) is minus the log of a product of m uniforms. Three of them cannot underflow.
bool small_count_weights(GeneratorState* state, const double* counts, std::size_t atoms,
                         double most, double* out) {
  if (sum(counts, atoms) == atoms) {
    unit_weights(state, atoms, out);
    return false;
  }
  bool skipped = false;
  for (std::size_t first = 0; first < kGenerators; first += kWidth) {
    Generators g = load_generators(state, first);
    for (std::size_t atom = 0; atom < atoms; ++atom) {
      Single weight = {};
      if (__builtin_expect(counts[atom] < 2, 1)) {
        weight = negative_logarithm(next_singles(g));
      } else if (counts[atom] <= most) {
        for (int left = static_cast<int>(counts[atom]); left > 0; left -= 3) {
          Single product = next_singles(g);
          if (left > 1) product *= next_singles(g);
          if (left > 2) product *= next_singles(g);
          weight += negative_logarithm(product);
        }
      } else {
        skipped = true;
      }
      store_widened(out + atom * kLanes + 2 * first, weight);
    }
    store_generators(state, first, g);
  }
  return skipped;
}
