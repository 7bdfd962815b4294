// The loops that run on vector registers. Only pointers and scalars cross this boundary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace bnp {

// The number of generators is fixed, so a seed gives the same draws at every register width.
constexpr std::size_t kGenerators = 8;
// Variates come in multiples of this, and a block of weights holds this many draws.
constexpr std::size_t kLanes = 2 * kGenerators;
constexpr std::size_t kPowerSums = 28;

struct GeneratorState {
  std::uint64_t words[4][kGenerators];
};

// Running totals over the coordinates of points of a simplex, one element a point.
struct SimplexTotals {
  double* log_density;
  double* coordinate_sum;
  double* shape_sum;
  double* least;
};

struct Range {
  double least, greatest;
};

// A block holds kGenerators observations, one coordinate after another.
constexpr std::size_t kMostFullDimensions = 100;

// Consecutive blocks, whose results go `out_stride` apart.
struct BlockRun {
  const double* first;
  std::size_t blocks, out_stride;
};

// The centre and spread of a density. If `diagonal`, `factor` has the inverse variances. Otherwise
// it has the rows of the lower Cholesky factor, with its diagonal inverted.
struct Ellipse {
  std::size_t dimension;
  bool diagonal;
  const double *centre, *factor;
  // The columns of a block, of which it reads the first `dimension`.
  std::size_t width = dimension;
};

// A log density is constant + power * log(1 + slope * squared distance).
struct StudentTerms {
  double constant, power, slope;
};

// Observations whose label is `label` are members of the cluster, and are judged by the rest of it.
// `offset` is added to the results: [0] for the others, [1] for members.
struct BlockQuery {
  const double *block, *labels;
  double label, offset[2];
  // Consecutive ones, which share `labels`.
  std::size_t blocks;
};

// A row of kGenerators log weights for each option, and the weights relative to `reference`.
struct ChoiceTable {
  const double* logs;
  double *weights, *reference;
  std::size_t rows;
  // Weights that rounding would lose from the sum are left at 0. No log may change afterwards.
  bool sparse;
};

// Columns of codes from 0 to below their `levels`, with one log for each level of each in turn. The
// code `levels` is a missing cell.
struct LevelLogs {
  const std::size_t* levels;
  std::size_t columns;
  const double* logs;
};

// A normal mixture for each of `count` lanes, which are whole blocks. Weights and means have a row
// of lanes for each atom, and `roots` are the inverse deviations.
struct LaneMixtures {
  const double *weights, *means, *roots;
  std::size_t atoms, count;
};

// height * exp(-z^2 / 2), where z = root * (x - centre).
struct Bump {
  double height, centre, root;
};

// Past this value of z^2 / 2 a bump stays flat, which keeps its products clear of the subnormals.
constexpr double kFlatBeyond = 600;

// The sums of 1, x and x^2.
struct PowerTotals {
  double count, sum, squares;
};

// `count` is a multiple of kGenerators.
struct WeightedPoints {
  const double *x, *weights;
  std::size_t count;
};

// Rows of a design, `stride` apart. Each is padded with zeros to a multiple of kColumnGroup.
constexpr std::size_t kColumnGroup = 4;
struct RowTile {
  const double* values;
  std::size_t rows, stride;
};

struct Routines {
  const char* name;

  // `count` is a multiple of kLanes in these four.
  void (*uniform)(GeneratorState* state, std::size_t count, double* out);
  void (*normal)(GeneratorState* state, std::size_t count, double* out);
  // One rejection step for Gamma(shape), or Gamma(shape + 1) below 1. Rejections are negative.
  void (*try_gamma)(const double* shape, const double* normal, const double* uniform,
                    std::size_t count, double* out);
  // A cheaper test that accepts most of what try_gamma() would, and nothing else.
  void (*squeeze_gamma)(const double* shape, const double* normal, const double* uniform,
                        std::size_t count, double* out);

  // kLanes single-precision Gamma(count) variates an atom. Counts above `most` are skipped,
  // and the result says whether there were any.
  bool (*small_count_weights)(GeneratorState* state, const double* counts, std::size_t atoms,
                              double most, double* out);
  // sums[lane] += the sum over atoms of weights[atom][lane] * values[atom].
  void (*accumulate)(const double* weights, const double* values, std::size_t atoms, double* sums);
  // The same with values of 1.
  void (*add_weights)(const double* weights, std::size_t atoms, double* sums);
  // Walks two groups' weights in the order of their values. `totals` has kLanes sums of x, of y,
  // and of y times the x before it, with half of any at the same step. Unless `history` is null, it
  // takes the first two after each step.
  void (*add_steps)(const double* const* x, const double* const* y, std::size_t steps,
                    double* totals, double* history);
  // The lanes' totals of weights[order[i]][lane] before each `run` of rows, until all have reached
  // `most`. Returns the number of runs.
  std::size_t (*running_totals)(const double* weights, const int* order, std::size_t rows,
                                std::size_t run, const double* most, double* totals);

  // In place. `negative_log` needs positive normal numbers.
  void (*negative_log)(double* x, std::size_t count);
  void (*exp)(double* x, std::size_t count);
  void (*scale)(double* x, std::size_t count, double factor);
  double (*sum)(const double* x, std::size_t count);
  // Both ends are NaN if any element is.
  Range (*range)(const double* x, std::size_t count);
  std::size_t (*count_equal)(const int* x, const int* y, std::size_t count);
  double (*dot)(const double* x, const double* y, std::size_t count);
  // sums[k] = the sum of mass * ((x - centre) / radius)^(k + 1), for k below kPowerSums.
  void (*power_sums)(const double* x, const double* mass, std::size_t count, double centre,
                     double radius, double* sums);

  // Turns a column-major block of try_gamma() variates into Dirichlet rows. `uniform` lowers the
  // shapes below 1, and is null when there are none. Both inputs are overwritten.
  void (*dirichlet_rows)(const double* shape, double* gamma, double* uniform, std::size_t rows,
                         std::size_t columns, bool log, double* out, std::size_t out_stride);
  // Adds (shape - 1) * log(x) for one coordinate that has one shape.
  void (*add_coordinate)(const double* x, double shape, std::size_t rows, SimplexTotals totals);
  // The same with a shape a row, less log(Gamma(shape)).
  void (*add_coordinates)(const double* x, const double* shape, std::size_t rows,
                          SimplexTotals totals);

  void (*normal_logs)(const Ellipse& ellipse, double constant, BlockRun run, double* out);
  // x = exp(x), and sums += x, for whole blocks.
  void (*add_exponentials)(double* x, std::size_t count, double* sums);
  // The log of the sum of exp() down each of `count` columns, which are whole blocks.
  void (*log_sums)(const double* logs, std::size_t rows, std::size_t count, double* out);
  // `terms` has two elements, like the query's offsets.
  void (*student_logs)(const Ellipse& ellipse, const StudentTerms* terms, const BlockQuery& query,
                       double* out);
  // exp(top - bottom) for a block, with the exponent kept within `most` of 0.
  void (*bounded_odds)(const double* top, const double* bottom, double most, double* out);
  // Picks a row for each lane. Only the `changed` rows have new logs; none means all.
  void (*choose_rows)(const ChoiceTable& table, const std::size_t* changed, std::size_t changes,
                      const double* uniform, double* chosen);

  // Adds the logs of the levels, from blocks of `width` columns.
  void (*add_level_logs)(const LevelLogs& table, BlockRun run, std::size_t width, double* out);

  // Adds the predictive log density of a block of estimates with known errors. The `cells`, the
  // `prior` and the cluster's `sums` each have a precision times a mean, and then the precision.
  void (*add_effect_logs)(const double* prior, const double* sums, const BlockQuery& query,
                          const double* cells, double* out);
  // The same for binomial or Poisson counts, with the numbers that kernels/summed.cpp lists.
  void (*add_count_logs)(bool binomial, const double* prior, const double* sums,
                         const BlockQuery& query, const double* cells, double* out);

  // The mass below `at`, or with a `sign` of -1 above it.
  void (*mixture_tails)(const LaneMixtures& mixtures, const double* at, double sign, double* out);
  // Where the mass below reaches `masses`. `guess` is about that many deviations from the mean.
  void (*mixture_quantiles)(const LaneMixtures& mixtures, const double* masses, double guess,
                            double* out);

  // The weighted sum, over the points, of the log of the sum of the bumps.
  double (*bump_log_likelihood)(WeightedPoints points, const Bump* bumps, std::size_t count);
  // The same to about 8 digits, from a row of values for each bump.
  void (*tabulate_bump)(const Bump& bump, const double* x, std::size_t count, double* row);
  double (*row_log_likelihood)(WeightedPoints points, const double* const* rows, std::size_t count);
  // Gives the `label` to the points whose weight is in `part`, less its top, and sums their
  // distances from the `centre`.
  PowerTotals (*label_part)(WeightedPoints points, Range part, double label, double centre,
                            double* labels);
  // For each bump, the sums of 1, z and z^2 over its share of the points' weights, to about 8
  // digits. `scratch` has a row of points for each bump, and one more.
  void (*bump_moments)(WeightedPoints points, const Bump* bumps, std::size_t count, double* scratch,
                       double* out);

  // sums[k][lane] += the sum over rows of weights[row][lane] * scale[row] * tile[row][k].
  void (*add_products)(const double* weights, const double* scale, std::size_t scale_stride,
                       RowTile tile, std::size_t columns, double* sums);
  // out[row][lane] = start[row] + the sum over k of tile[row][k] * coefficients[k][lane].
  void (*linear_predictors)(RowTile tile, std::size_t columns, const double* start,
                            const double* coefficients, double* out);
  // Deviance::differentiate() for logistic and Poisson regression.
  void (*logistic_terms)(const double* y, std::size_t rows, double* predictors, double* weights);
  void (*poisson_terms)(const double* y, std::size_t rows, double* predictors, double* weights);
  // sums[j][k][lane] += the sum over rows of weights[row][lane] * x[row][j][lane] *
  // x[row][k][lane], for k <= j < columns. `x` and `sums` are padded to `stride` columns.
  void (*add_lane_products)(const double* weights, const double* x, std::size_t rows,
                            std::size_t columns, std::size_t stride, double* sums);
  // out[row] += the sum over k of x[k * stride + row] * factors[k]. `rows` is a multiple of kLanes.
  void (*add_columns)(const double* x, std::size_t rows, std::size_t stride, std::size_t columns,
                      const double* factors, double* out);
};

// The widest path that this processor has, or the one that BNPROBUST_SIMD names.
const Routines& routines();
std::vector<std::string> supported_paths();
// Reads BNPROBUST_SIMD. Call it on the main thread, while no work runs.
void choose_path();

}  // namespace bnp
