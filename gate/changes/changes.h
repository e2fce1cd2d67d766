// Pairs the functions of two versions, and finds those that the change can affect. A function that is not found here
// is never mentioned again, so this is where "not listed means not affected" has to be true.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "gate/changes/renamed_globals.h"
#include "gate/settings/selection.h"
#include "probe/program/program.h"

namespace equiv::gate {

using Renames = std::map<std::string, std::string>;  // the old path of each file that has a new one

struct Change {
  Both<const probe::Node*> nodes;
  bool has_new_code = false;  // of its own
};

struct ChangeSet {
  std::vector<Change> affected;  // the directly edited first
  std::vector<Function> added;   // both lists hold only what is public
  std::vector<Function> removed;
  std::vector<Both<Function>> renamed;  // each is in those two lists as well
  // The new symbols of the affected templates. One whose instantiations answer for it is not among `affected`.
  std::set<std::string> patterns;
};

// The one test of whether the change can affect a function. The programs must outlive it.
class ChangeDetector {
 public:
  explicit ChangeDetector(const Both<const probe::Program*>& programs);

  bool is_affected(const Both<const probe::Node*>& nodes) const;

 private:
  Both<const probe::Program*> programs_;
  bool have_members_moved_;
  Fingerprints under_old_names_;
};

// Throws a SetupError if the selection names a function that neither version has.
ChangeSet find_changes(const Both<const probe::Program*>& programs, const Renames& renames, const Selection& selection,
                       std::span<const probe::TemplateId> stated = {});

// The same pairs, affected or not.
std::vector<Both<const probe::Node*>> find_partners(const Both<const probe::Program*>& programs,
                                                    const Selection& selection);

}  // namespace equiv::gate
