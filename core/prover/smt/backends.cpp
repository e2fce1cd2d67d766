#include "core/prover/smt/backends.h"

#include <limits>
#include <map>
#include <memory>
#include <mutex>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/parallel.h"
#include "core/system/toolchain.h"
#include "core/system/worker.h"

namespace equiv::prover {
namespace {

constexpr std::uint64_t kMemoryLimit = 2ULL << 30;
constexpr Seconds kTimeToStart{5};
constexpr double kResourcesPerSecond = 7e6;
// Z3 counts little of some of its work, so the clock ends a turn that takes this many times as long as it should.
constexpr double kBackstop = 12;

// Each is lent to one thread at a time.
class IdleWorkers {
 public:
  std::unique_ptr<Worker> take(const fs::path& program) {
    std::unique_lock lock(mutex_);
    auto idle = workers_.extract(program);
    lock.unlock();
    return idle.empty() ? std::make_unique<Worker>(program, kMemoryLimit) : std::move(idle.mapped());
  }

  void put_back(const fs::path& program, std::unique_ptr<Worker> worker) {
    const std::scoped_lock lock(mutex_);
    workers_.emplace(program, std::move(worker));
  }

 private:
  std::mutex mutex_;
  std::multimap<fs::path, std::unique_ptr<Worker>> workers_;
};

SolverResponse failure(const ProcessResult& completion) {
  return {.lacked_time = completion.how == ProcessResult::How::TimedOut};
}

SolverResponse ask_worker(const Solver& solver, const std::string& script, Seconds work, const Deadline& deadline) {
  static IdleWorkers idle;
  const fs::path program = toolchain::helper(solver.name + "-worker");
  // Zero would be no limit.
  const auto limit = static_cast<unsigned>(
      std::clamp<double>(work.count() * kResourcesPerSecond, 1, std::numeric_limits<unsigned>::max()));
  std::unique_ptr<Worker> worker = idle.take(program);
  const ProcessResult completion =
      worker->ask(fmt::format("{} {} {}\n{}", limit, logic_of(script), fmt::join(solver.options, " "), script),
                  deadline.within(std::max(kTimeToStart, work * kBackstop)));
  if (!completion.succeeded()) return failure(completion);
  idle.put_back(program, std::move(worker));
  const auto [version, output] = llvm::StringRef(completion.output).split('\n');
  SolverResponse response = parse_response(output);
  response.lacked_time = output == "exhausted";
  response.solver = fmt::format("{} {}", solver.name, version.str());
  return response;
}

// Such as "cvc5 1.0.3".
const std::string& name_and_version(const fs::path& program) {
  static Once<std::string> known;
  return known.get(program, [&] {
    const std::string banner =
        run({.arguments = {program, "--version"}, .deadline = Deadline().within(kTimeToStart)}).output;
    const llvm::StringRef version = llvm::StringRef(banner).split("version ").second;
    return (program.filename().string() + ' ' + version.substr(0, version.find_first_of(" \n"))).str();
  });
}

SolverResponse ask_program(const Solver& solver, const std::string& script, Seconds work, const Deadline& deadline) {
  const std::optional<fs::path> program = toolchain::find_program(solver.name);
  if (!program) return {};
  Command command{.arguments = {*program},
                  .input = script,
                  .deadline = deadline.within(work * kBackstop),
                  .memory_limit = kMemoryLimit,
                  .processor_limit = work};
  llvm::append_range(command.arguments, solver.options);
  const ProcessResult completion = run(command);
  if (!completion.succeeded() || completion.errors.find("(error") != std::string::npos) return failure(completion);
  SolverResponse response = parse_response(completion.output);
  if (response.answer != Answer::Unknown) response.solver = name_and_version(*program);
  return response;
}

}  // namespace

const std::vector<Solver>& standard_solvers() {
  constexpr auto kWorker = Solver::Kind::Worker;
  static const std::vector<Solver> solvers{
      {"z3", {}, Seconds(0.4), "QF_BV", kWorker},
      // Left to itself, Z3 takes many times as long where there are unknown functions.
      {"z3", {"simplify solve-eqs ackermannize_bv simplify bit-blast sat"}, Seconds(0.4), "QF_UFBV", kWorker},
      {"cvc5", {"--lang=smt2", "--dump-models", "--solve-bv-as-int=sum"}, Seconds(0.4), "QF_BV QF_UFBV"},
      {"cvc5", {"--lang=smt2", "--dump-models", "--bitblast=eager"}, Seconds(0.4), "QF_BV"},
      {"cvc5", {"--lang=smt2", "--dump-models"}, Seconds(0.4), "QF_UFBV ALL"},
      {"z3", {}, Seconds(0.2), "QF_UFBV ALL", kWorker},
  };
  return solvers;
}

SolverResponse consult(const Solver& solver, const std::string& script, Seconds work, const Deadline& deadline) try {
  if (!is_listed(logic_of(script), solver.logics)) return {};
  return (solver.kind == Solver::Kind::Worker ? ask_worker : ask_program)(solver, script, work, deadline);
} catch (const SetupError&) {
  return {};
}

}  // namespace equiv::prover
