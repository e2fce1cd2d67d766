// Code that the preprocessor skips in every configuration. No fingerprint covers it, so it is compared as text.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "gate/changes/analysis.h"
#include "gate/changes/branch_context.h"
#include "gate/changes/edited_names.h"
#include "gate/results/report.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {

class InactiveCode {
 public:
  explicit InactiveCode(const Analyses& analyses) : analyses_(analyses), trees_(analyses.front().codebase().both()) {}

  void report_edits(const Both<std::string>& file, Report& report) const;

  // For each changed file that is compiled: a branch can depend on the edits to the function that holds it, or to a
  // call of that function. Adds to `names` the variables that edited statements may write.
  void report_disturbed_branches(const Both<std::string>& file, EditedNames& names, Report& report) const;

  // A branch that uses an edited name changes without being edited.
  void report_uses(const EditedNames& names, Report& report) const;

 private:
  // By their new names, and with the helpers that they call under those too.
  std::multimap<std::string_view, Both<BodyStatements>> functions_in(const Both<std::string>& file,
                                                                     const EditedNames& names) const;
  std::vector<Token> tokens_in(Side side, const std::string& path) const;
  bool is_renamed_helper(const Both<std::string>& file, const Both<std::string_view>& words) const;

  const Analyses& analyses_;
  Both<const probe::Tree*> trees_;
};

}  // namespace equiv::gate
