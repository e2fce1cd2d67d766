// All that it takes to run one pair of functions: their modules, built when first needed, and a runner in a sandbox.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/model/obstacle.h"
#include "core/system/process.h"
#include "harness/modules/module_builder.h"
#include "harness/protocol/job.h"
#include "harness/values/input.h"

namespace equiv::harness {

enum class Isolation { Sandbox, None };

// What keeps a pair from being run although its inputs can be described.
std::optional<Obstacle> obstacle_to_running(const Both<Subject>& subjects, const Contract& contract,
                                            Isolation isolation);

// Does the work for the two versions at once, and throws what either throws.
void on_both_sides(const std::function<void(Side)>& work);

class Executor {
 public:
  // Their link plans must have been announced to the module builder. What is passed by reference must outlive the
  // executor.
  Executor(ModuleBuilder& builder, const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions,
           Contract contract, Isolation isolation);

  // An executor with just the code that this input calls, which is far less to build.
  Executor& narrowed_to(const Value& input);
  // One for the same functions, with other inputs. What it replays is no witness for this one's contract.
  std::unique_ptr<Executor> under(Contract contract) const;

  // Whether MemorySanitizer can follow all that the version runs.
  bool can_instrument_all(Side side) const;
  const InputDomain& inputs() const { return inputs_; }
  const LinkPlan& link_plan(Side side) const { return link_plans_[side]; }
  const std::string& function_name() const { return subjects_.after.function.name; }
  Isolation isolation() const { return isolation_; }
  std::vector<Library> libraries(Side side) const { return builder_.libraries_of(link_plans_[side].whole); }

  // All of these throw ObstacleError if a module cannot be built or loaded.
  void prepare(Side side, Build build, const Deadline& deadline);
  fs::path module_path(Side side, Build build) const;
  // Both modules must have been prepared.
  ProcessResult run_both(Job job, Build build, const fs::path& folder, const Deadline& deadline) const;
  // What a runner has left in that folder; empty if nothing.
  std::string answer_in(const fs::path& folder) const;
  // One input, in a fresh process and a fresh folder.
  Trace call(Build build, ReplayPlan plan, const Deadline& deadline);
  // What that would run, for someone else to run.
  Command command_to_call(Build build, ReplayPlan plan, const fs::path& folder, const Deadline& deadline);

 private:
  Confinement confinement_of(const Job& job, const fs::path& folder) const;
  Command command_for(Job job, Build build, const fs::path& folder, const Deadline& deadline) const;

  ModuleBuilder& builder_;
  const Both<Subject>& subjects_;
  const std::vector<ApiFunction>& api_functions_;
  const Contract contract_;
  const Both<LinkPlan> link_plans_;
  InputDomain inputs_;
  Isolation isolation_;
  const std::string answer_file_;
  ScratchFolder modules_;
  Both<std::map<Build, std::mutex>> building_;
  std::mutex narrowing_;
  std::map<std::set<std::uint64_t>, std::unique_ptr<Executor>> narrowed_;  // by their operations
};

}  // namespace equiv::harness
