// Roots and integrals of functions of one variable.
#pragma once

#include <functional>
#include <vector>

namespace bnp {

using Function = std::function<double(double)>;

// The root in [low, high], where f takes values of opposite signs, to `tolerance` or to rounding.
double find_root(const Function& f, double low, double high, double f_low, double f_high,
                 double tolerance);

// The root of an increasing function, bracketed by doubling steps from `guess`. Where there is
// none in [lowest, highest], the nearer end.
double find_increasing_root(const Function& f, double guess, double step, double lowest,
                            double highest, double tolerance);

// The least double in [low, high] at which a monotone condition holds, or `high`. It takes at most
// 65 evaluations at any scale, and lands exactly on a jump. The ends may be infinite.
double first_where(const std::function<bool(double)>& holds, double low, double high);

// Where a condition changes in [low, high], given that it changes at most once between `turns`.
std::vector<double> sign_changes(const std::function<bool(double)>& positive,
                                 std::vector<double> turns, double low, double high);

// Fifteen Gauss-Legendre points, for integrands known to be analytic near the interval.
double integrate_smooth(const Function& f, double low, double high);
// Calls visit(x, weight) at those points.
void visit_nodes(double low, double high, const std::function<void(double, double)>& visit);
// Adaptive Gauss-Kronrod, to about 12 digits.
double integrate(const Function& f, double low, double high);

}  // namespace bnp
