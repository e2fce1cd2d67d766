// Code that the preprocessor skips in every configuration. No fingerprint covers it, so it is compared as text.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "gate/changes/analysis.h"
#include "gate/results/report.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {

class InactiveCode {
 public:
  explicit InactiveCode(const Analyses& analyses) : analyses_(analyses), trees_(analyses.front().codebase().both()) {}

  // For each changed file that is compiled.
  void note_change(const Both<std::string>& file);

  void report_edits(const Both<std::string>& file, Report& report) const;

  // A branch that uses a changed macro changes without being edited.
  void report_changed_macros(Report& report) const;

  // The macros whose definitions have changed, and those that a header defines in terms of one.
  std::set<std::string> changed_macros() const;

 private:
  std::vector<Token> tokens_in(Side side, const std::string& path) const;
  bool is_renamed_helper(const Both<std::string>& file, const Both<std::string_view>& words) const;

  const Analyses& analyses_;
  Both<const probe::Tree*> trees_;
  std::set<std::string> redefined_;  // the macros whose definitions have changed
};

}  // namespace equiv::gate
