// All that it takes to run one pair of functions: their modules, built when first needed, and a runner in a sandbox.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/model/obstacle.h"
#include "core/system/process.h"
#include "harness/job.h"
#include "harness/values/input.h"
#include "harness/workshop.h"

namespace equiv::harness {

enum class Isolation { Sandbox, None };

// What keeps a pair from being run although its inputs can be described.
std::optional<Obstacle> obstacle_to_running(const Both<Subject>& subjects, Isolation isolation);

// Does the work for the two versions at once, and throws what either throws.
void on_both_sides(const std::function<void(Side)>& work);

class Rig {
 public:
  // Both subjects must have been announced to the workshop. All that is passed must outlive the rig.
  Rig(Workshop& workshop, const Both<Subject>& subjects, const Contract& contract, Isolation isolation);

  const Both<Subject>& subjects() const { return subjects_; }
  const InputDomain& inputs() const { return inputs_; }

  // All of these throw Blocked if a module cannot be built or loaded.
  void prepare(Side side, Build build, const Deadline& deadline);
  // Both hunting modules must have been prepared.
  Completion hunt(HuntPlan plan, const fs::path& folder, const Deadline& deadline) const;
  // One call, in a fresh process and a fresh folder.
  Outcome call(Build build, ReplayPlan plan, const Deadline& deadline);

 private:
  fs::path module_path(Side side, Build build) const;
  Confinement confinement_of(const Job& job, const fs::path& folder) const;
  Completion launch(Job job, Build build, const fs::path& folder, const Deadline& deadline) const;

  Workshop& workshop_;
  const Both<Subject>& subjects_;
  const Contract& contract_;
  InputDomain inputs_;
  Isolation isolation_;
  ScratchFolder modules_;
  Both<std::map<Build, std::mutex>> building_;
};

}  // namespace equiv::harness
