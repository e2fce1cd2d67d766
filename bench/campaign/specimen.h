// Two versions of a generated C function, and the files that a batch of them makes.
//
// Nothing here says whether the versions are alike: only the oracle does. So a rewrite that is wrong in some corner is
// as welcome as one that is right.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "core/model/side.h"

namespace equiv::campaign {

// What the function takes. The oracle's runtime has the same list.
enum class Domain {
  Byte,           // uint8_t a
  TwoBytes,       // uint8_t a, int8_t b
  Word,           // int16_t a
  ByteAndGlobal,  // uint8_t a, and the public uint8_t g
  Buffer,         // uint8_t *p, size_t n: the one domain that is only sampled
};

struct GeneratedPair {
  std::string name;  // of the function, and the start of every other name that it defines
  Domain domain = Domain::Byte;
  Both<std::string> source;
};

using Batch = std::vector<GeneratedPair>;

// The text of one version of a whole batch, as equiv sees it, and as the oracle does with ORACLE defined.
std::string file_of(const Batch& batch, Side side);

// The function's head, without its body.
std::string heading_of(const std::string& name, Domain domain);

class RandomSource {
 public:
  explicit RandomSource(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class Choices>
  const auto& among(const Choices& choices) {
    return choices[below(std::size(choices))];
  }

 private:
  std::mt19937_64 engine_;
};

// Each source of specimens gives the same for the same seed.
GeneratedPair own_specimen(std::uint64_t seed);
GeneratedPair csmith_specimen(std::uint64_t seed);

// Each operation on each type, over edge values, against what it gave when it was run.
Batch instruction_specimens(bool skips_faults);

}  // namespace equiv::campaign
