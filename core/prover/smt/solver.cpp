#include "core/prover/smt/solver.h"

#include <map>
#include <mutex>

#include "core/model/text.h"
#include "core/prover/smt/smtlib.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv::prover {
namespace {

constexpr double kGrowthPerRound = 4;
constexpr std::uint64_t kMemoryLimit = 2ULL << 30;
constexpr Seconds kTimeToStart{5};

// Such as "z3 4.8.12".
std::string name_and_version(const fs::path& program) {
  static std::mutex mutex;
  static std::map<fs::path, std::string> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(program, program.filename().string());
  if (is_new) {
    const std::string banner =
        run({.arguments = {program, "--version"}, .deadline = Deadline().within(kTimeToStart)}).output;
    const std::vector<std::string_view> words = split(std::string_view(banner).substr(0, banner.find('\n')), ' ');
    const auto version = std::ranges::find(words, "version");
    if (words.end() - version > 1) entry->second.append(" ").append(version[1]);
  }
  return entry->second;
}

}  // namespace

const std::vector<Solver>& standard_solvers() {
  static const std::vector<Solver> solvers{
      {"z3", {"-smt2", "-in", "-model"}, Seconds(0.4), "QF_BV"},
      // Left to itself, Z3 takes many times as long where there are unknown functions.
      {"z3",
       {"-smt2", "-in", "-model",
        "tactic.default_tactic=(then simplify solve-eqs ackermannize_bv simplify bit-blast sat)"},
       Seconds(0.4),
       "QF_UFBV"},
      {"cvc5", {"--lang=smt2", "--dump-models", "--solve-bv-as-int=sum"}, Seconds(0.4), "QF_BV QF_UFBV"},
      {"cvc5", {"--lang=smt2", "--dump-models", "--bitblast=eager"}, Seconds(0.4), "QF_BV"},
      {"cvc5", {"--lang=smt2", "--dump-models"}, Seconds(0.4), "QF_UFBV ALL"},
      {"z3", {"-smt2", "-in", "-model"}, Seconds(0.2), "QF_UFBV ALL"},
  };
  return solvers;
}

SolverQuery::SolverQuery(std::string name, std::string question, Term goal, std::vector<Solver> solvers)
    : goal_(goal),
      query_{.name = std::move(name), .question = std::move(question), .script = script_for(goal)},
      solvers_(std::move(solvers)) {
  if (goal.is_constant()) {
    query_.answer = goal.is_true() ? Answer::Sat : Answer::Unsat;
    query_.solver = "constant folding";
  }
}

void SolverQuery::try_guesses(const Deadline& deadline) {
  if (answer() != Answer::Unknown) return;
  for (Model& model : sample_models(goal_)) {
    if (deadline.passed()) return;
    if (!model.satisfies(goal_)) continue;
    model_ = std::move(model);
    query_.answer = Answer::Sat;
    query_.solver = "evaluation";
    return;
  }
}

void SolverQuery::run_round(const Deadline& deadline) {
  for (auto solver = solvers_.begin(); solver != solvers_.end() && is_open() && !deadline.passed();) {
    const bool may_yet_answer = consult(*solver, deadline.within(solver->first_slice * patience_));
    solver = may_yet_answer ? solver + 1 : solvers_.erase(solver);
  }
  patience_ *= kGrowthPerRound;
}

Answer SolverQuery::settle(const Deadline& deadline) {
  while (is_open() && !deadline.passed()) run_round(deadline);
  return answer();
}

bool SolverQuery::consult(const Solver& solver, const Deadline& deadline) try {
  const std::optional<fs::path> program = toolchain::find_program(solver.program);
  if (!program || !is_listed(logic_of(query_.script), solver.logics)) return false;
  Command command{.arguments = {*program}, .input = query_.script, .deadline = deadline, .memory_limit = kMemoryLimit};
  command.arguments.insert(command.arguments.end(), solver.options.begin(), solver.options.end());
  const Completion completion = run(command);
  if (!completion.succeeded()) return completion.how == Completion::How::TimedOut;

  Response response = parse_response(completion.output);
  if (response.answer == Answer::Unknown || completion.errors.find("(error") != std::string::npos) return false;
  if (response.answer == Answer::Sat && !response.model.satisfies(goal_)) {
    if (std::exchange(has_shown_meanings_, true) || !has_meanings(goal_)) return false;
    query_.script = script_for(goal_, Meanings::Shown);
    return true;
  }

  query_.solver = name_and_version(*program);
  query_.answer = response.answer;
  model_ = std::move(response.model);
  return false;
} catch (const SetupError&) {
  return false;
}

}  // namespace equiv::prover
