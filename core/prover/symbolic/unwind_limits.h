// How far a bounded proof follows what the inputs can make as long as they like: the trips of a loop, the depth of a
// recursion, the elements of a buffer. A run that goes further is cut off, and nothing is claimed of it.
//
// Each starts from the bound. One that proves too short for inputs within the bound is doubled.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace equiv::prover {

class UnwindLimits {
 public:
  explicit UnwindLimits(std::uint64_t bound) : bound_(bound) {}

  std::uint64_t bound() const { return bound_; }
  // A site is what a message would call it, and is the same in both versions.
  std::uint64_t trips(const std::string& site) const { return (bound_ + 2) << doublings(site); }
  std::uint64_t elements(const std::string& site) const { return (bound_ + 1) << doublings(site); }

  // Returns false if that has been done too often.
  bool raise(const std::string& site) { return ++doublings_[site] <= kMostDoublings; }

 private:
  static constexpr unsigned kMostDoublings = 5;

  unsigned doublings(const std::string& site) const { return doublings_.contains(site) ? doublings_.at(site) : 0; }

  std::uint64_t bound_;
  std::map<std::string, unsigned> doublings_;
};

}  // namespace equiv::prover
