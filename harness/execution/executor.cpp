#include "harness/execution/executor.h"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "core/model/libc.h"
#include "core/model/readiness.h"
#include "core/model/text.h"
#include "core/system/parallel.h"
#include "core/system/toolchain.h"
#include "harness/execution/memory_sanitizer.h"

namespace equiv::harness {
namespace {

constexpr Seconds kLongestCall(3);
constexpr std::uint64_t kMostMemory = 1536ULL << 20;
constexpr std::uint64_t kMostDisk = 256ULL << 20;

std::string_view runner_for(Build build) {
  if (build == Build::Plain) return "runner-plain";
  return build == Build::Memory ? "runner-memory" : "runner-address";
}

// From the loader's words.
ObstacleError why_not_loaded(std::string_view cause) {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  if (const auto start = cause.find(kUndefined); start != std::string_view::npos) {
    const std::string name = readable_name(std::string(cause.substr(start + kUndefined.size())));
    return {Reason::BuildFailed,
            fmt::format("it needs {}, which no installed library defines: pass its -l and -L after --", name),
            RemedyTarget{RemedyTarget::Kind::Libraries}};
  }
  // A module's own path is of no use to anyone.
  if (const auto end = cause.find(".so: "); cause.starts_with('/') && end != std::string_view::npos)
    cause.remove_prefix(end + 5);
  return {Reason::BuildFailed, fmt::format("its code does not load: {}", cause)};
}

bool may_compare_bytes(std::string_view symbol) {
  return is_listed(symbol, "bcmp memcmp memmem strcasecmp strcasestr strcmp strncasecmp strncmp strstr _Z*");
}

std::string unguessable_name() {
  std::random_device random;
  return fmt::format("equiv-{:08x}{:08x}{:08x}", random(), random(), random());
}

ProcessResult launch(const Command& command) {
  ProcessResult completion = run(command);
  if (completion.how == ProcessResult::How::Exited && completion.code == kCannotLoad)
    throw why_not_loaded(trimmed(completion.errors));
  return completion;
}

}  // namespace

std::optional<Obstacle> obstacle_to_running(const Both<Subject>& subjects, const Contract& contract,
                                            Isolation isolation) {
  if (auto obstacle = obstacle_to_linking(subjects, contract.stubs)) return obstacle;
  if (const auto missing = isolation == Isolation::Sandbox ? missing_sandbox_feature() : std::nullopt) {
    return Obstacle{Reason::NoSandbox, fmt::format("this kernel has no {}, so the code was not run", *missing)};
  }
  return std::nullopt;
}

void on_both_sides(const std::function<void(Side)>& work) {
  parallel_for(kSides.size(), kSides.size(), [&](std::size_t i) { work(kSides[i]); });
}

Executor::Executor(ModuleBuilder& builder, const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions,
                   Contract contract, Isolation isolation)
    : builder_(builder),
      subjects_(subjects),
      api_functions_(api_functions),
      contract_(std::move(contract)),
      link_plans_(for_both([&](Side side) { return link_plan_of(subjects, api_functions, contract_, side); })),
      inputs_(contract_),
      isolation_(isolation),
      answer_file_(unguessable_name()) {
  for (const Side side : kSides) {
    for (const Build build : {Build::Fuzzing, Build::Address, Build::Memory, Build::Plain, Build::Debug})
      building_[side][build];
  }
}

Executor& Executor::narrowed_to(const Value& input) {
  if (contract_.operations.size() <= 1) return *this;
  std::set<std::uint64_t> operations;
  for (const Value& step : input.items[kArguments].items) operations.insert(step.bits);
  const std::scoped_lock lock(narrowing_);
  std::unique_ptr<Executor>& executor = narrowed_[operations];
  if (!executor)
    executor = std::make_unique<Executor>(builder_, subjects_, api_functions_, harness::narrowed_to(input, contract_),
                                          isolation_);
  return *executor;
}

std::unique_ptr<Executor> Executor::under(Contract contract) const {
  return std::make_unique<Executor>(builder_, subjects_, api_functions_, std::move(contract), isolation_);
}

bool Executor::can_instrument_all(Side side) const {
  const Subject& whole = link_plans_[side].whole;
  const auto needs_library = [](const Form& form) {
    return (form.is_standard() && !form.is<domain::Union>()) || form.is_closure() || form.is<domain::Stream>();
  };
  return !whole.has_assembly && libc::are_ordinary(whole.system_symbols) &&
         std::ranges::none_of(contract_.forms, needs_library) && can_start_memory_sanitizer();
}

fs::path Executor::module_path(Side side, Build build) const {
  return modules_.path() / fmt::format("{}-{}.so", name_of(side), static_cast<int>(build));
}

void Executor::prepare(Side side, Build build, const Deadline& deadline) {
  const std::scoped_lock lock(building_[side].at(build));
  // The module builder renames its output into place, so a module that is there is whole.
  if (!fs::exists(module_path(side, build)))
    builder_.build(link_plans_[side], build, module_path(side, build), deadline);
}

ProcessResult Executor::run_both(Job job, Build build, const fs::path& folder, const Deadline& deadline) const {
  job.modules = {module_path(Side::Old, build), module_path(Side::New, build)};
  return launch(command_for(std::move(job), build, folder, deadline));
}

std::string Executor::answer_in(const fs::path& folder) const { return read_file(folder / answer_file_).value_or(""); }

Command Executor::command_to_call(Build build, ReplayPlan plan, const fs::path& folder, const Deadline& deadline) {
  prepare(plan.side, build, deadline);
  Job job{.replay = std::move(plan)};
  job.modules[job.replay.side] = module_path(job.replay.side, build);
  return command_for(std::move(job), build, folder, deadline.within(kLongestCall));
}

Trace Executor::call(Build build, ReplayPlan plan, const Deadline& deadline) {
  const ScratchFolder folder;
  const ProcessResult completion = launch(command_to_call(build, std::move(plan), folder.path(), deadline));
  if (completion.how == ProcessResult::How::TimedOut) {
    if (deadline.passed() || was_interrupted()) throw ObstacleError(Reason::Timeout, "time ran out during a replay");
    return {{.ending = Ending::Exhausted, .detail = fmt::format("has not ended after {} s", kLongestCall.count())}};
  }
  if (completion.how == ProcessResult::How::OutOfMemory)
    return {{.ending = Ending::Exhausted, .detail = "runs out of memory"}};
  if (completion.how == ProcessResult::How::OutOfDisk)
    return {{.ending = Ending::Exhausted, .detail = "runs out of room for files"}};
  std::optional<Trace> trace = parse_trace(answer_in(folder.path()));
  if (!completion.succeeded() || !trace || trace->empty())
    throw ObstacleError(Reason::WorkerFailed, "a replay " + completion.describe() + " and left no outcome");
  return std::move(*trace);
}

Confinement Executor::confinement_of(const Job& job, const fs::path& folder) const {
  Confinement confinement{.writable = folder, .readable = {modules_.path()}};
  for (const Side side : kSides) {
    if (job.modules[side].empty()) continue;
    for (const Library& library : libraries(side)) confinement.readable.push_back(library.file);
  }
  return confinement;
}

Command Executor::command_for(Job job, Build build, const fs::path& folder, const Deadline& deadline) const {
  job.contract = contract_;
  job.answer_file = answer_file_;
  job.is_main = subjects_.after.function.symbol == "main";
  job.has_mutable_globals = job.may_print = job.may_open_files = job.compares_bytes = job.names_files = false;
  for (const Side side : kSides) {
    const Subject& whole = link_plans_[side].whole;
    job.exports[side] = link_plans_[side].exports;
    job.has_mutable_globals |= whole.has_mutable_globals;
    job.may_print |= whole.has_assembly || std::ranges::any_of(whole.system_symbols, libc::may_print);
    job.may_open_files |= !libc::are_ordinary(whole.system_symbols);
    job.compares_bytes |= std::ranges::any_of(whole.system_symbols, may_compare_bytes);
    job.names_files |= std::ranges::any_of(whole.system_symbols, libc::names_files);
  }
  Command command{.arguments = {toolchain::helper(runner_for(build))},
                  .directory = folder,
                  .input = serialise(job),
                  .deadline = deadline,
                  .memory_limit = kMostMemory,
                  .disk_limit = kMostDisk};
  if (isolation_ == Isolation::Sandbox) command.confinement = confinement_of(job, folder);
  return command;
}

}  // namespace equiv::harness
