// Marks the results that the project has accepted or ignores, and reports a change that itself edits what is accepted.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "gate/changes/analysis.h"
#include "gate/intent/last_diff.h"
#include "gate/results/report.h"

namespace equiv::gate::intent {

class Waivers {
 public:
  // Reads the accepted changes of the new version and of the checkout, and adds the report's callouts. `ignored` has
  // the patterns of equiv.toml, and `settings_from` is as --settings-from gave it. The report must outlive it.
  Waivers(const Both<const probe::Tree*>& trees, const fs::path& checkout, std::vector<std::string> ignored,
          const std::string& settings_from, Report& report);

  // Before the functions are judged, since no waiver depends on a verdict.
  void grant(std::span<const AnalysedPair> origins);
  // Once all is in the report: marks the ignored declarations, and takes the waiver from what is proved.
  void settle();

  // What `equiv accept` needs to know of each function that the report lists. Some may fall to shards `elsewhere`.
  std::vector<DiffEntry> findings_of(std::span<const AnalysedPair> origins,
                                     const std::set<std::size_t>& elsewhere) const;

 private:
  void call_out_accepted(const Both<const probe::Tree*>& trees);
  void read_checkout(const fs::path& checkout);
  std::optional<std::string> pattern_for(const Function& function) const;
  bool has_entry_about(const FunctionRef& function) const;
  void call_out_if_uncommitted(const Acceptance& used);
  void note_stale_entries(const FunctionRef& function, const Both<AcceptanceDigest>& stamps);

  std::vector<std::string> ignored_;
  AcceptedFile committed_;           // the new version's
  std::vector<Acceptance> entries_;  // those, then the checkout's
  Report& report_;
};

}  // namespace equiv::gate::intent
