// How well chains have mixed, judged by ranks so that no scale or tail matters.
#pragma once

#include <cstddef>

namespace bnp {

// The middle rank of each draw as a share of their number. Ties get the same share.
void rank_shares(const double* x, std::size_t size, double* out);

struct Mixing {
  // The effective share of the draws, at most 1, and R-hat over the halves of the chains. Each is
  // the worse of that for the ranks and that for their distance from the middle.
  double share, rhat;
  // How often a draw differs from the one before.
  std::size_t changes;
};

// `ranks` has one chain after another. The estimates are those of Vehtari and others (2021).
Mixing measure_mixing(const double* ranks, std::size_t size, std::size_t chains);

}  // namespace bnp
