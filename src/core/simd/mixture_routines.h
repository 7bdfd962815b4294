// Densities and choices for a block of kGenerators observations, each in its own lane. Included
// once per target, so it has no guard.

// The squared length of x - centre after the shape's whitening, in consecutive blocks. Each is one
// long chain of dependent steps, so several side by side take little longer than one.
template <std::size_t kBlocks>
BNP_INLINE void squared_distances(const Ellipse& e, const double* x, Real (&sums)[kBlocks]) {
  Real solved[kMostFullDimensions][kBlocks];
  for (std::size_t j = 0; j < e.dimension; ++j) {
    Real gaps[kBlocks];
#pragma GCC unroll 4
    for (std::size_t b = 0; b < kBlocks; ++b) {
      gaps[b] = load(x + (b * e.width + j) * kGenerators) - e.centre[j];
    }
    if (e.diagonal) {
#pragma GCC unroll 4
      for (std::size_t b = 0; b < kBlocks; ++b) sums[b] += gaps[b] * gaps[b] * e.factor[j];
      continue;
    }
    const double* row = e.factor + j * e.dimension;
    for (std::size_t k = 0; k < j; ++k) {
#pragma GCC unroll 4
      for (std::size_t b = 0; b < kBlocks; ++b) gaps[b] -= solved[k][b] * row[k];
    }
#pragma GCC unroll 4
    for (std::size_t b = 0; b < kBlocks; ++b) {
      solved[j][b] = gaps[b] * row[j];
      sums[b] += solved[j][b] * solved[j][b];
    }
  }
}

template <std::size_t kBlocks>
BNP_INLINE void normal_logs_from(std::size_t& block, const Ellipse& e, double constant,
                                 BlockRun run, double* out) {
  for (; block + kBlocks <= run.blocks; block += kBlocks) {
    for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
      Real squares[kBlocks] = {};
      squared_distances(e, run.first + block * e.width * kGenerators + lane, squares);
#pragma GCC unroll 4
      for (std::size_t b = 0; b < kBlocks; ++b) {
        store(out + (block + b) * run.out_stride + lane, constant - 0.5 * squares[b]);
      }
    }
  }
}

void normal_logs(const Ellipse& e, double constant, BlockRun run, double* out) {
  std::size_t block = 0;
  normal_logs_from<4>(block, e, constant, run, out);
  normal_logs_from<1>(block, e, constant, run, out);
}

BNP_INLINE Real either(Real labels, double label, double member, double other) {
  return labels == label ? splat(member) : splat(other);
}

BNP_INLINE Real bounded_logarithm(Real x) {
  return logarithm(smaller(larger(x, splat(1e-300)), splat(1e300)));
}

BNP_INLINE Real log_student_base(const Ellipse& e, Real slope, const double* x) {
  if (!e.diagonal) {
    Real squares[1] = {};
    squared_distances(e, x, squares);
    return bounded_logarithm(1.0 + slope * squares[0]);
  }
  // The coordinates share their power, so one logarithm serves several.
  Real logs = {}, product = splat(1);
  for (std::size_t j = 0; j < e.dimension; ++j) {
    const Real gap = load(x + j * kGenerators) - e.centre[j];
    product *= larger(1.0 + gap * gap * (slope * e.factor[j]), Real{});
    if (j % 6 == 5 && j + 1 < e.dimension) {
      logs += bounded_logarithm(product);
      product = splat(1);
    }
  }
  return logs + bounded_logarithm(product);
}

void student_logs(const Ellipse& e, const StudentTerms* terms, const BlockQuery& query,
                  double* out) {
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    const Real labels = load(query.labels + lane);
    const Real slope = either(labels, query.label, terms[1].slope, terms[0].slope);
    const Real constant = either(labels, query.label, terms[1].constant + query.offset[1],
                                 terms[0].constant + query.offset[0]);
    const Real power = either(labels, query.label, terms[1].power, terms[0].power);
    for (std::size_t b = 0; b < query.blocks; ++b) {
      const double* x = query.block + b * e.width * kGenerators + lane;
      store(out + b * kGenerators + lane, constant + power * log_student_base(e, slope, x));
    }
  }
}

void add_level_logs(const LevelLogs& table, BlockRun run, std::size_t width, double* out) {
  // Comparing a register with each of so many levels is faster than a look-up for each lane.
  constexpr std::size_t kMostCompared = 2 * kWidth;
  for (std::size_t b = 0; b < run.blocks; ++b) {
    for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
      const double* logs = table.logs;
      Real sum = load(out + b * run.out_stride + lane);
      for (std::size_t j = 0; j < table.columns; logs += table.levels[j++]) {
        const Real codes = load(run.first + (b * width + j) * kGenerators + lane);
        const std::ptrdiff_t levels = table.levels[j];
        Real found = {}, level = {};
        if (table.levels[j] <= kMostCompared) {
          for (std::ptrdiff_t k = 0; k < levels; ++k, level += 1.0)
            found = codes == level ? splat(logs[k]) : found;
        } else {
          for (std::size_t i = 0; i < kWidth; ++i) {
            const std::ptrdiff_t code = codes[i];
            found[i] = code < levels ? logs[code] : 0;
          }
        }
        sum += found;
      }
      store(out + b * run.out_stride + lane, sum);
    }
  }
}

void add_effect_logs(const double* prior, const double* sums, const BlockQuery& query,
                     const double* cells, double* out) {
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    const Real x = load(cells + lane), own = load(cells + kGenerators + lane);
    const Real member = either(load(query.labels + lane), query.label, 1, 0);
    const Real pull = prior[0] + (sums[0] - member * x);
    const Real others = prior[1] + larger(sums[1] - member * own, Real{});
    const Real product = own * others, share = 1.0 / (product * (own + others));
    const Real gap = x * others - pull * own;
    const Real logs = bounded_logarithm(product * product * share) - gap * gap * share;
    store(out + lane, load(out + lane) + (own > 0.0 ? 0.5 * logs - 0.91893853320467274 : Real{}));
  }
}

// For x >= 0. The second term restores what rounding took from the sum.
BNP_INLINE Real log_one_plus(Real x) {
  const Real sum = 1.0 + x;
  return logarithm(sum) + (x - (sum - 1.0)) / sum;
}

// log(Gamma(x + k) / Gamma(x)), with no cancellation where x is far the greater.
BNP_INLINE Real log_rising(Real x, Real k) {
  const Real from = x + 10.0, to = from + k, most = splat(1e25);
  return k * (logarithm(to) - 1.0) + (from - 0.5) * log_one_plus(k / from) +
         (stirling_correction(to) - stirling_correction(from)) +
         (logarithm(ten_steps(smaller(x, most))) - logarithm(ten_steps(smaller(x + k, most))));
}

void add_count_logs(bool binomial, const double* prior, const double* sums, const BlockQuery& query,
                    const double* cells, double* out) {
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    const Real x = load(cells + lane), y = load(cells + kGenerators + lane);
    const Real member = either(load(query.labels + lane), query.label, 1, 0);
    const Real a = prior[0] + (sums[0] - member * x),
               b = prior[1] + larger(sums[1] - member * y, Real{});
    const Real rest = binomial ? log_rising(b, y) - log_rising(a + b, x + y)
                               : -a * log_one_plus(y / b) - x * logarithm(b + y);
    store(out + lane,
          load(out + lane) + load(cells + 2 * kGenerators + lane) + log_rising(a, x) + rest);
  }
}

void bounded_odds(const double* top, const double* bottom, double most, double* out) {
  for (std::size_t lane = 0; lane < kGenerators; lane += kWidth) {
    const Real gap = load(top + lane) - load(bottom + lane);
    store(out + lane, moderate_exponential(smaller(larger(gap, splat(-most)), splat(most))));
  }
}

// exp(x), but 0 where it would be subnormal, which is slow on some processors.
BNP_INLINE Real relative_weight(Real x) {
  return x > -690.0 ? moderate_exponential(smaller(x, splat(690))) : Real{};
}

void add_exponentials(double* x, std::size_t count, double* sums) {
  for (std::size_t i = 0; i < count; i += kWidth) {
    store(x + i, relative_weight(load(x + i)));
    store(sums + i, load(sums + i) + load(x + i));
  }
}

void log_sums(const double* logs, std::size_t rows, std::size_t count, double* out) {
  for (std::size_t i = 0; i < count; i += kWidth) {
    Real top = splat(-HUGE_VAL), sum = {};
    for (std::size_t row = 0; row < rows; ++row) top = larger(top, load(logs + row * count + i));
    for (std::size_t row = 0; row < rows; ++row)
      sum += relative_weight(load(logs + row * count + i) - top);
    store(out + i, top + bounded_logarithm(sum));
  }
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
        const Real gap = load(table.logs + at) - top;
        const bool lost = table.sparse && total(larger(gap + 40.0, Real{})) == 0;
        store(table.weights + at, lost ? Real{} : relative_weight(gap));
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
