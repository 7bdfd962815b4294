// Polynomials whose coefficients neither cancel nor overflow, whatever doubles they are made from.
#pragma once

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <vector>

#include "core/math/solve.h"

namespace bnp {

using Wide = boost::multiprecision::number<
    boost::multiprecision::cpp_bin_float<192, boost::multiprecision::digit_base_2>,
    boost::multiprecision::et_off>;

// From the constant term up.
using Polynomial = std::vector<Wide>;

inline Polynomial operator+(Polynomial a, const Polynomial& b) {
  a.resize(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < b.size(); ++i) a[i] += b[i];
  return a;
}

inline Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial product(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) product[i + j] += a[i] * b[j];
  }
  return product;
}

inline Polynomial derivative(const Polynomial& p) {
  Polynomial slope(std::max<std::size_t>(1, p.size() - 1));
  for (std::size_t i = 1; i < p.size(); ++i) slope[i - 1] = p[i] * i;
  return slope;
}

inline Wide evaluate(const Polynomial& p, const Wide& x) {
  Wide value = p.back();
  for (std::size_t i = p.size() - 1; i-- > 0;) value = value * x + p[i];
  return value;
}

// Every sign change in a finite interval, in order: by Rolle, those of the derivative part them.
inline std::vector<double> sign_changes(Polynomial p, double low, double high) {
  while (p.size() > 1 && p.back() == 0) p.pop_back();
  if (p.size() > 3) {
    return sign_changes([&](double x) { return evaluate(p, x) > 0; },
                        sign_changes(derivative(p), low, high), low, high);
  }
  std::vector<double> roots;
  const auto add = [&](const Wide& root) {
    if (root >= low && root <= high) roots.push_back(static_cast<double>(root));
  };
  if (p.size() == 2) add(-p[0] / p[1]);
  if (p.size() == 3) {
    const Wide discriminant = p[1] * p[1] - 4 * p[2] * p[0];
    if (discriminant <= 0) return roots;
    const Wide q = (p[1] < 0 ? sqrt(discriminant) - p[1] : -sqrt(discriminant) - p[1]) / 2;
    add(q / p[2]);
    add(p[0] / q);
    std::sort(roots.begin(), roots.end());
  }
  return roots;
}

}  // namespace bnp
