#include "draws.h"

#include "core/math/special.h"
#include "cox.h"
#include "quantile.h"

namespace bnp {
namespace {

// Least squares needs one step. Scoring converges only linearly, so it must come nearer.
double tolerance_for(Deviance deviance) {
  if (deviance.quadratic()) return kInfinity;
  return deviance.by_newton() ? kNewtonTolerance : 1e-9;
}

}  // namespace

void draw_coefficients(Host& host, const Sample& sample, Deviance deviance, Dummies dummies,
                       MatrixView<double> out) {
  const double width = sample.data.design.rows;
  for_each_block(host, sample, 20 + width * width / 2, [&](DrawBlock& block) {
    DevianceBlock loss(deviance, sample, block, dummies, out.columns);
    minimise_block(host, loss, {tolerance_for(deviance), deviance.has_wall()}, block.part_of(out));
  });
}

void draw_cox_coefficients(Host& host, const Sample& sample, MatrixView<double> out) {
  const auto arrange = [](const DesignRows& rows) { return RiskSets(rows); };
  for_each_arranged_block(
      host, sample, 200.0 + out.columns * out.columns, arrange,
      [&](DrawBlock& block, const RiskSets& sets) {
        PartialLikelihood loss(sets, out.columns, block.all_weights());
        minimise_block(host, loss, {kNewtonTolerance, false}, block.part_of(out));
      });
}

void draw_quantile_coefficients(Host& host, const Sample& sample, double prob,
                                MatrixView<double> out) {
  const auto arrange = [&](const DesignRows& rows) { return RowsByReach(rows, out.columns, prob); };
  for_each_arranged_block(host, sample, 100.0 + 2 * out.columns * out.columns, arrange,
                          [&](DrawBlock& block, const RowsByReach& rows) {
                            solve_quantile_block(host, rows, block.all_weights(),
                                                 block.part_of(out));
                          });
}

}  // namespace bnp
