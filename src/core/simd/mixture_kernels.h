// Densities and choices for a block of kGenerators observations, each in its own lane. Included
// once per target, so it has no guard.

// The squared length of x - centre after the shape's whitening.
BNP_INLINE Real squared_distance(const Ellipse& e, const double* x) {
  Real sum = {};
  if (e.diagonal) {
    for (std::size_t j = 0; j < e.dimension; ++j) {
      const Real gap = load(x + j * kGenerators) - e.centre[j];
      sum += gap * gap * e.factor[j];
    }
    return sum;
  }
  Real solved[kMostFullDimensions];
  for (std::size_t j = 0; j < e.dimension; ++j) {
    const double* row = e.factor + j * e.dimension;
    Real gap = load(x + j * kGenerators) - e.centre[j];
    for (std::size_t k = 0; k < j; ++k) gap -= solved[k] * row[k];
    solved[j] = gap * row[j];
    sum += solved[j] * solved[j];
  }
  return sum;
}

void normal_logs(const Ellipse& e, double constant, const double* block, double* out) {
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    store(out + lane, constant - 0.5 * squared_distance(e, block + lane));
  }
}

BNP_INLINE Real either(Real labels, double label, double member, double other) {
  return labels == label ? splat(member) : splat(other);
}

BNP_INLINE Real bounded_logarithm(Real x) {
  return logarithm(smaller(larger(x, splat(1e-300)), splat(1e300)));
}

void student_logs(const Ellipse& e, const StudentTerms* terms, const BlockQuery& query,
                  double* out) {
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    const Real labels = load(query.labels + lane);
    const double* x = query.block + lane;
    const Real slope = either(labels, query.label, terms[1].slope, terms[0].slope);
    Real logs = {}, product = splat(1);
    if (e.diagonal) {
      // The coordinates share their power, so one logarithm serves several.
      for (std::size_t j = 0; j < e.dimension; ++j) {
        const Real gap = load(x + j * kGenerators) - e.centre[j];
        product *= larger(1.0 + gap * gap * (slope * e.factor[j]), Real{});
        if (j % 6 == 5 && j + 1 < e.dimension) {
          logs += bounded_logarithm(product);
          product = splat(1);
        }
      }
    } else {
      product += slope * squared_distance(e, x);
    }
    const Real constant = either(labels, query.label, terms[1].constant + query.offset[1],
                                 terms[0].constant + query.offset[0]);
    const Real power = either(labels, query.label, terms[1].power, terms[0].power);
    store(out + lane, constant + power * (logs + bounded_logarithm(product)));
  }
}

void bounded_odds(const double* top, const double* bottom, double most, double* out) {
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    const Real gap = load(top + lane) - load(bottom + lane);
    store(out + lane, exponential(smaller(larger(gap, splat(-most)), splat(most))));
  }
}

// exp(x), but 0 where it would be subnormal, which is slow on some processors.
BNP_INLINE Real relative_weight(Real x) {
  return x > -690.0 ? exponential(larger(x, splat(-690))) : Real{};
}

void choose_rows(const ChoiceTable& table, const std::size_t* changed, std::size_t changes,
                 const double* uniform, double* chosen) {
  const std::size_t cells = table.rows * kGenerators;
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    Real sum = {};
    bool in_range = changes > 0;
    if (in_range) {
      for (std::size_t i = 0; i < changes; ++i) {
        const std::size_t at = changed[i] * kGenerators + lane;
        store(table.weights + at,
              relative_weight(load(table.logs + at) - load(table.reference + lane)));
      }
      for (std::size_t at = lane; at < cells; at += kGenerators) sum += load(table.weights + at);
      in_range = total(sum + 1.0 / sum) < 1e100;
    }
    if (!in_range) {
      Real top = splat(-HUGE_VAL);
      for (std::size_t at = lane; at < cells; at += kGenerators)
        top = larger(top, load(table.logs + at));
      store(table.reference + lane, top);
      sum = Real{};
      for (std::size_t at = lane; at < cells; at += kGenerators) {
        store(table.weights + at, relative_weight(load(table.logs + at) - top));
        sum += load(table.weights + at);
      }
    }
    const Real target = sum * load(uniform + lane);
    Real reached = {}, row = {};
    for (std::size_t at = lane; at + kGenerators < cells; at += kGenerators) {
      reached += load(table.weights + at);
      row += reached < target ? splat(1) : Real{};
    }
    store(chosen + lane, row);
  }
}
