// What share of a function's inputs diverge. Each way to measure it, such as counting or sampling, is a type of its own
// and offers only the figures that it can back.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include <boost/multiprecision/cpp_int.hpp>

namespace equiv {

// Domains outgrow 64 bits.
using Count = boost::multiprecision::cpp_int;

// Every input of the domain was accounted for.
class ExactShare {
 public:
  ExactShare(Count diverging, Count total);

  const Count& diverging() const { return diverging_; }
  const Count& total() const { return total_; }
  double point_estimate() const;

 private:
  Count diverging_;
  Count total_;
};

// From independent, uniform samples of the domain; never from a fuzzer's inputs.
class SampledShare {
 public:
  SampledShare(std::uint64_t diverging, std::uint64_t samples);

  std::uint64_t diverging() const { return diverging_; }
  std::uint64_t samples() const { return samples_; }
  double point_estimate() const;
  // The ends of the 95% Clopper-Pearson interval.
  double low() const;
  double high() const;

 private:
  std::uint64_t diverging_;
  std::uint64_t samples_;
};

// Witnesses alone say nothing about a share, so this has no estimate of one.
struct LowerBound {
  std::uint64_t witnesses = 0;
};

class Impact {
 public:
  using Share = std::variant<LowerBound, ExactShare, SampledShare>;

  // A share means nothing without its domain, so an empty one is refused.
  Impact(std::string domain, Share share);

  const std::string& domain() const { return domain_; }
  const Share& share() const { return share_; }

 private:
  std::string domain_;
  Share share_;
};

}  // namespace equiv
