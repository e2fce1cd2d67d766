// Marks the results that the project has accepted or ignores, and reports a change that itself edits what is accepted.
#pragma once

#include <string>
#include <vector>

#include "gate/changes/analysis.h"
#include "gate/intent/last_diff.h"

namespace equiv::gate::intent {

class Waivers {
 public:
  // Reads the accepted changes of the new version and of the checkout, and adds the report's callouts. `ignored` has
  // the patterns of equiv.toml. The report must outlive it.
  Waivers(const Both<const probe::Tree*>& trees, const fs::path& checkout, std::vector<std::string> ignored,
          const IntentOptions& options, Report& report);

  // Once the results are in the report. No waiver depends on the verdict of another result.
  void grant(const Analyses& analyses, const Policy& policy);

 private:
  void call_out_accepted(const Both<const probe::Tree*>& trees);
  void read_checkout(const fs::path& checkout);
  std::optional<Waiver> ignoring(const Function& function) const;
  void remark_on(const Function& function, const Acceptance* used, const Both<Stamp>& stamps);

  std::vector<std::string> ignored_;
  AcceptedFile committed_;           // the new version's
  std::vector<Acceptance> entries_;  // those, then the checkout's
  Report& report_;
};

// What `equiv accept` needs to know of each function that the report lists.
std::vector<OpenDivergence> findings_of(const Analyses& analyses, const Report& report);

}  // namespace equiv::gate::intent
