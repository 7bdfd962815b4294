#pragma once

#include "core/weights/scheme.h"
#include "r_host.h"

// `scheme` is from new_scheme() in R, or is plain counts. It must outlive the result, which points
// into it.
bnp::Scheme as_scheme(SEXP scheme);
