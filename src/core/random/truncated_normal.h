// The standard normal on an interval, whose ends may be infinite.
#pragma once

#include "random.h"

namespace bnp {

double truncated_normal(Random& random, double low, double high);
double log_normal_mass(double low, double high);

}  // namespace bnp
