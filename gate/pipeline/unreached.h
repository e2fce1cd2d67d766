// "No difference in a million calls" means little if none of them ran the edit. This finds the edited lines, in a
// function and its callees, that no input of the fuzzer's reaches.
#pragma once

#include "core/system/parallel.h"
#include "gate/evidence/recording.h"
#include "harness/fuzzing/coverage.h"

namespace equiv::gate {

class UnreachedEdits {
 public:
  // May be called from several threads at once.
  harness::Lines of(const Origin& origin, std::vector<Value> corpus, harness::Executor& executor,
                    const Deadline& deadline);

 private:
  const std::set<std::uint32_t>& edited_in(const std::string& file, const Analysis& analysis);

  Once<std::set<std::uint32_t>> edited_;
};

}  // namespace equiv::gate
