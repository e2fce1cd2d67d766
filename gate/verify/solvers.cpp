#include "gate/verify/solvers.h"

#include <algorithm>

#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"
#include "core/prover/smt/smtlib.h"
#include "core/prover/smt/solver.h"
#include "core/system/parallel.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv::gate {
namespace {

using prover::Solver;

constexpr Seconds kFirstSlice(0.5);
constexpr double kGrowthPerRound = 4;
constexpr Seconds kTimeToStart(5);
constexpr std::uint64_t kMemoryLimit = 2ULL << 30;

constexpr std::string_view kHarmlessCommands =
    "set-logic declare-const declare-fun declare-sort define-fun define-sort assert";

// Such as "z3 4.8.12".
const std::string& name_and_version(const fs::path& program) {
  static Once<std::string> known;
  return known.get(program, [&] {
    const std::string banner =
        run({.arguments = {program, "--version"}, .deadline = Deadline().within(kTimeToStart)}).output;
    const llvm::StringRef version = llvm::StringRef(banner).split("version ").second;
    return (program.filename().string() + ' ' + version.substr(0, version.find_first_of(" \n"))).str();
  });
}

// No solver is best at everything, so they take turns of growing length. One that fails outright gets no more.
Opinion ask_in_turn(std::vector<Solver> solvers, const std::string& script, const Deadline& deadline) {
  for (Seconds slice = kFirstSlice; !solvers.empty() && !deadline.passed(); slice *= kGrowthPerRound) {
    std::vector<Solver> lacked_time;
    for (const Solver& solver : solvers) {
      const std::optional<fs::path> program = toolchain::find_program(solver.program);
      if (!program || deadline.passed() || !is_listed(prover::logic_of(script), solver.logics)) continue;
      Command command{.arguments = {*program},
                      .input = script,
                      .deadline = solvers.size() > 1 ? deadline.within(slice) : deadline,
                      .memory_limit = kMemoryLimit};
      command.arguments.insert(command.arguments.end(), solver.options.begin(), solver.options.end());
      const Completion completion = run(command);
      if (completion.how == Completion::How::TimedOut) lacked_time.push_back(solver);
      if (!completion.succeeded() || completion.errors.find("(error") != std::string::npos) continue;
      if (const Answer answer = prover::parse_response(completion.output).answer; answer != Answer::Unknown)
        return {answer, name_and_version(*program)};
    }
    solvers = std::move(lacked_time);
  }
  return {};
}

}  // namespace

bool only_asks(std::string_view script) {
  // Solvers differ on where a string, a quoted name or a comment ends.
  const auto is_plain = [](char c) { return c == '\n' || (c >= ' ' && c <= '~' && c != '"' && c != '|' && c != ';'); };
  llvm::StringRef rest = llvm::StringRef(script).rtrim();
  if (!std::ranges::all_of(script, is_plain) || !rest.consume_back("(check-sat)")) return false;
  std::size_t depth = 0;
  for (; !rest.empty(); rest = rest.drop_front()) {
    if (depth == 0 && rest.front() != ' ' && rest.front() != '\n' &&
        (rest.front() != '(' || !is_listed(rest.slice(1, rest.find_first_of(" \n")), kHarmlessCommands)))
      return false;
    if (rest.front() == '(') ++depth;
    if (rest.front() == ')') --depth;
  }
  return depth == 0;
}

Opinion second_opinion(const std::string& script, std::string_view first_solver, Seconds budget) {
  const Deadline deadline = Deadline().within(budget);
  std::vector<Solver> others;
  std::vector<Solver> same;
  for (const Solver& solver : prover::standard_solvers())
    (first_solver.starts_with(fs::path(solver.program).filename().string()) ? same : others).push_back(solver);
  const Opinion opinion = ask_in_turn(others, script, same.empty() ? deadline : deadline.within(budget / 2));
  return opinion.answer != Answer::Unknown ? opinion : ask_in_turn(same, script, deadline);
}

}  // namespace equiv::gate
