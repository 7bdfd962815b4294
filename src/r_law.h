#pragma once

#include "core/law/law.h"
#include "r_host.h"

// `law` is from as_law() in R. NULL gives a null pointer.
bnp::LawPointer as_law(SEXP law);
