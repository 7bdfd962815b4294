// Draws of the coefficients that minimise a loss under the random distribution. Each row of `out`
// is the change in a draw's whitened coefficients, or NaN where none was found.
#pragma once

#include "deviance_block.h"

namespace bnp {

void draw_coefficients(Host& host, const Sample& sample, Deviance deviance, Dummies dummies,
                       MatrixView<double> out);

// The responses are Spells.
void draw_cox_coefficients(Host& host, const Sample& sample, MatrixView<double> out);

void draw_quantile_coefficients(Host& host, const Sample& sample, double prob,
                                MatrixView<double> out);

}  // namespace bnp
