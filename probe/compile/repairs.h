// A file that does not compile with its flags may only be older or newer than this compiler expects. So repairs are
// tried in turn, and the first with which most of its versions compile is kept.
#pragma once

#include <array>
#include <string>

#include "probe/compile/indexer.h"

namespace equiv::probe {

inline constexpr std::array<unsigned, 7> kRepairsInOrder{kNoRepair,         kOtherLanguage,
                                                         kInferredIncludes, kStandardHeaders,
                                                         kOlderStandard,    kOlderStandard | kStandardHeaders,
                                                         kNewerStandard};

// Whether they change the language's standard, or add its library's headers.
inline bool changes_the_standard(unsigned repairs) {
  return (repairs & (kOlderStandard | kNewerStandard | kStandardHeaders)) != 0;
}

bool lacks_header(const UnitIndex& index);

// For one file, in all its versions.
class BestAttempt {
 public:
  bool may_gain_from(unsigned repairs) const;
  void weigh(unsigned repairs, UnitIndexes indexes);

  const UnitIndexes& indexes() const { return indexes_; }
  unsigned repairs() const { return repairs_; }
  // The repairs that helped without being enough, and so are part of each later attempt.
  unsigned partial_repairs() const { return partial_repairs_; }

 private:
  UnitIndexes indexes_;
  unsigned repairs_ = kNoRepair;
  unsigned partial_repairs_ = kNoRepair;
};

// For a file that both versions have. `compile` gives one version's under a set of repairs.
BestAttempt best_attempt(const std::function<std::shared_ptr<const UnitIndex>(Side, unsigned)>& compile);

// Completes "it compiles only ..."; empty for repairs that are not worth a mention.
std::string repairs_in_words(unsigned repairs);

}  // namespace equiv::probe
