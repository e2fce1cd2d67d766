// What a search ran of the edited functions. Clang's source-based coverage counts it, since that follows the source
// however the code is then optimised. Only inputs that ended well on both versions count.
#pragma once

#include <array>
#include <map>
#include <set>
#include <span>
#include <string>

#include "core/system/files.h"
#include "harness/protocol/job.h"

namespace equiv::harness {

using Position = std::array<std::uint32_t, 2>;  // a line and a column
using Range = std::array<Position, 2>;          // the second is just past its end

struct FileCoverage {
  struct Ways {
    bool was_true = false;
    bool was_false = false;
  };

  std::map<Range, bool> regions;  // whether each ran
  std::set<Range> live;           // the regions that anything could reach, as far as the compiler can tell
  std::set<Range> bodies;         // the regions that are whole functions
  // By where it stands in the file, and where it is spelled: those differ for a condition in a macro.
  std::map<std::array<Range, 2>, Ways> conditions;
};

using Coverage = std::map<std::string, FileCoverage>;  // by file

void merge(const Coverage& more, Coverage& all);

// A module's counters, and the regions that they stand for.
class CoverageMap {
 public:
  explicit CoverageMap(const fs::path& module);
  ~CoverageMap();

  const std::vector<EditedFunctionCounters>& counters() const { return counters_; }
  // Whether those are all that the module has, which may be too many to keep.
  bool has_all_counters() const { return has_all_counters_; }
  // `totals` has the sum of each of those counters, in order.
  Coverage coverage_from(std::span<const std::uint64_t> totals) const;

 private:
  struct MappedFunction;

  std::vector<MappedFunction> functions_;
  std::vector<EditedFunctionCounters> counters_;
  bool has_all_counters_ = false;
};

}  // namespace equiv::harness
