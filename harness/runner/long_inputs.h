// A size limit, or a counter that wraps, shows only on a buffer far longer than a fuzzer would make or keep. So now and
// then an input is stretched to a length that the code names, or to one just past what a narrow integer holds. Such
// runs are slow, and get a fixed share of the work.
#pragma once

#include <optional>
#include <vector>

#include "harness/values/input.h"

namespace equiv::harness {

class LongInputs {
 public:
  LongInputs(const InputDomain& inputs, const Dictionary& dictionary);

  // Work is counted in fuel.
  void note_ordinary_work(std::int64_t work) { credit_ += work; }
  void note_own_work(std::int64_t work);
  bool is_due() const { return credit_ > 0 && !lengths_.empty(); }

  // The input, with one of its runs at the next length. Nothing, if none of them can be that long.
  std::optional<Value> stretched(const Value& input, MutationSource& entropy);

 private:
  const InputDomain& inputs_;
  std::vector<std::uint64_t> lengths_;  // those that the change touched, then the others, each from the shortest
  std::size_t draws_ = 0;
  std::int64_t credit_;
};

}  // namespace equiv::harness
