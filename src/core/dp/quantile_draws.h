#pragma once

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "process.h"

namespace bnp {

// Joint draws of quantiles, a column for each of the sorted probabilities. A draw takes time in
// proportion to the log of the number of values.
void draw_quantiles(Host& host, Key key, const Process& process, const double* probabilities,
                    MatrixView<double> out);

}  // namespace bnp
