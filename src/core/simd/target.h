// Every routine, for one target. Included once per target, so it has no guard.

// clang-format off
#include "vector_math.h"
#include "array_routines.h"
#include "bump_routines.h"
#include "dirichlet_routines.h"
#include "mixture_routines.h"
#include "quantile_routines.h"
#include "random_routines.h"
#include "regression_routines.h"
// clang-format on

constexpr Routines kTable = {kName,
                             uniform,
                             normal,
                             try_gamma,
                             squeeze_gamma,
                             small_count_weights,
                             accumulate,
                             add_weights,
                             add_steps,
                             running_totals,
                             negative_log,
                             exp,
                             scale,
                             sum,
                             range,
                             count_equal,
                             dot,
                             power_sums,
                             dirichlet_rows,
                             add_coordinate,
                             add_coordinates,
                             normal_logs,
                             add_exponentials,
                             log_sums,
                             student_logs,
                             bounded_odds,
                             choose_rows,
                             add_level_logs,
                             add_effect_logs,
                             add_count_logs,
                             mixture_tails,
                             mixture_quantiles,
                             bump_log_likelihood,
                             tabulate_bump,
                             row_log_likelihood,
                             label_part,
                             bump_moments,
                             add_products,
                             linear_predictors,
                             logistic_terms,
                             poisson_terms,
                             add_lane_products,
                             add_columns};
