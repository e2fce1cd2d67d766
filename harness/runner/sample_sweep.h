// A parser's deeper code is reached by whole documents, and the project's tests have hundreds. Left to chance, most
// would never be tried, or only after a mutation had broken them. So each in turn replaces a text in an input that is
// known to work, and the sweep is repeated a few times as the corpus gets further.
#pragma once

#include "harness/values/input.h"

namespace equiv::harness {

class SampleSweep {
 public:
  SampleSweep(const InputDomain& inputs, const Dictionary& dictionary);

  // To be asked once for each mutant.
  bool is_due();

  // Puts the next sample in the input. Returns false, and leaves the input alone, if none of its texts took it.
  bool apply(Value& input, MutationSource& entropy);

 private:
  const InputDomain& inputs_;
  const std::vector<std::string>& samples_;
  std::size_t tries_left_;
  std::size_t next_ = 0;
  std::uint64_t mutants_ = 0;
};

}  // namespace equiv::harness
