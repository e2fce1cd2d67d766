#include "core/verdict/impact.h"

#include <stdexcept>

#include <boost/math/special_functions/beta.hpp>

namespace equiv {
namespace {

constexpr double kTail = 0.025;

double beta_quantile(std::uint64_t a, std::uint64_t b, double probability) {
  return boost::math::ibeta_inv(static_cast<double>(a), static_cast<double>(b), probability);
}

}  // namespace

ExactShare::ExactShare(Count diverging, Count total) : diverging_(std::move(diverging)), total_(std::move(total)) {
  if (total_ <= 0 || diverging_ < 0 || diverging_ > total_) throw std::invalid_argument("not a share of a domain");
}

double ExactShare::point_estimate() const {
  return boost::multiprecision::cpp_rational(diverging_, total_).convert_to<double>();
}

SampledShare::SampledShare(std::uint64_t diverging, std::uint64_t samples) : diverging_(diverging), samples_(samples) {
  if (samples == 0 || diverging > samples) throw std::invalid_argument("not a share of a sample");
}

double SampledShare::point_estimate() const { return static_cast<double>(diverging_) / static_cast<double>(samples_); }

double SampledShare::low() const {
  return diverging_ == 0 ? 0 : beta_quantile(diverging_, samples_ - diverging_ + 1, kTail);
}

double SampledShare::high() const {
  return diverging_ == samples_ ? 1 : beta_quantile(diverging_ + 1, samples_ - diverging_, 1 - kTail);
}

Impact::Impact(std::string domain, Share share) : domain_(std::move(domain)), share_(std::move(share)) {
  if (domain_.empty()) throw std::invalid_argument("an impact needs its domain");
}

}  // namespace equiv
