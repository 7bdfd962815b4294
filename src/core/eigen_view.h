#pragma once

#include <Eigen/Core>
#include <type_traits>

#include "matrix_view.h"

namespace bnp {

template <typename T>
using EigenView =
    Eigen::Map<std::conditional_t<std::is_const_v<T>, const Eigen::MatrixXd, Eigen::MatrixXd>, 0,
               Eigen::OuterStride<>>;

template <typename T>
EigenView<T> as_eigen(MatrixView<T> x) {
  return EigenView<T>(x.data, x.rows, x.columns, Eigen::OuterStride<>(x.stride));
}

}  // namespace bnp
