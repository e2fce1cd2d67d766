#include "core/prover/unrolling/blind_spots.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include "core/prover/program/patterns.h"
#include "core/prover/smt/solver.h"

namespace equiv::prover {
namespace {

using Kind = CoveragePoint::Kind;

// Clang numbers the values that share a name.
std::string spelling_of(const llvm::Value& value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  const llvm::Value& meant =
      variable != nullptr && variable->isConstant() && variable->hasInitializer() ? *variable->getInitializer() : value;
  if (!llvm::isa<llvm::Constant>(meant)) return meant.getName().rtrim("0123456789").str();
  std::string text;
  llvm::raw_string_ostream out(text);
  meant.printAsOperand(out);
  return text;
}

// The code behind a branch that has never run; nothing if it could have changed without this showing it.
std::optional<std::string> unrun_code(const CoveragePoint& turn, const Coverage& coverage) {
  if (turn.leads_to == nullptr) return std::nullopt;
  std::string text;
  llvm::SetVector<const llvm::BasicBlock*> blocks;
  blocks.insert(turn.leads_to);
  for (std::size_t next = 0; next < blocks.size(); ++next) {
    if (coverage.has_run(*blocks[next])) continue;
    blocks.insert(llvm::succ_begin(blocks[next]), llvm::succ_end(blocks[next]));
    for (const llvm::Instruction& instruction : *blocks[next]) {
      if (llvm::isa<llvm::CallBase>(instruction) && !calls_library(instruction)) return std::nullopt;
      if (llvm::isa<llvm::LifetimeIntrinsic, llvm::BranchInst>(instruction)) continue;
      text += fmt::format("\n{}", instruction.getOpcodeName());
      if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
        text += llvm::CmpInst::getPredicateName(comparison->getPredicate());
      }
      if (calls_library(instruction, "__assert_fail")) continue;
      for (const llvm::Value* operand : instruction.operand_values()) text += ' ' + spelling_of(*operand);
    }
  }
  return text;
}

struct Suspect {
  const CoveragePoint* turn;
  bool is_exact;  // it has been seen with all the operands that any input could bring it
};

class Search {
 public:
  Search(const Encoding& encoding, const std::vector<Bound>& bounds, const Deadline& deadline)
      : encoding_(encoding), deadline_(deadline) {
    for (const Bound& bound : bounds) widest_bound_ = std::max(widest_bound_, bound.value_bits);
    for (const Side side : kSides) {
      for (const CoveragePoint& turn : encoding.coverage[side].turns()) {
        const bool is_exact =
            encoding.summaries[side].events.cuts.empty() || (turn.executions == 1 && !turn.follows_cut);
        if (!is_excused(turn, side)) suspects_.push_back({&turn, is_exact});
      }
    }
  }

  std::optional<std::string> run() && {
    drop_those_taken();
    for (const auto& [turn, is_exact] : suspects_) {
      if (!is_exact || ask(turn->when).answer() != Answer::Unsat) return in_words(*turn);
    }
    return std::nullopt;
  }

 private:
  bool is_excused(const CoveragePoint& turn, Side side) const {
    if (turn.has_constant_operands && turn.operands.size() == 1) return true;
    if (turn.kind == Kind::Counter && turn.value_bits >= widest_bound_) return true;
    std::set<std::vector<std::uint32_t>> unmatched = turn.operands;
    for (const CoveragePoint& twin : encoding_.coverage[other(side)].turns()) {
      if (twin.kind != turn.kind || twin.operation != turn.operation) continue;
      if (turn.kind == Kind::Array || (turn.kind == Kind::Counter && twin.value_bits == turn.value_bits)) return true;
      const auto is_shared = [&](const auto& operands) { return twin.operands.contains(operands); };
      if (std::ranges::any_of(unmatched, is_shared) && lead_alike(turn, twin, side))
        std::erase_if(unmatched, is_shared);
    }
    // One version may make a trip more than the other before it is cut off.
    return 2 * unmatched.size() < turn.operands.size();
  }

  bool lead_alike(const CoveragePoint& turn, const CoveragePoint& twin, Side side) const {
    if (turn.kind != Kind::Branch) return true;
    const std::optional<std::string> code = unrun_code(turn, encoding_.coverage[side]);
    return code && code == unrun_code(twin, encoding_.coverage[other(side)]);
  }

  SolverQuery ask(Term condition) const {
    return solve("turn", "does any input take this turn?", encoding_.inputs.is_meaningful() & condition, deadline_);
  }

  void drop_those_taken() {
    const auto& [before, after] = encoding_.summaries;
    const Term is_followed = ~(encoding_.is_cut | before.events.crashes | after.events.crashes);
    while (!suspects_.empty()) {
      const Term any = any_holds(*is_followed->pool, suspects_, [](const Suspect& one) { return one.turn->when; });
      const SolverQuery taken = ask(any & is_followed);
      if (taken.answer() != Answer::Sat) return;
      std::erase_if(suspects_, [&](const Suspect& suspect) { return taken.model().satisfies(suspect.turn->when); });
    }
  }

  static std::string in_words(const CoveragePoint& turn) {
    const std::string function = source_name(*turn.instruction->getFunction());
    switch (turn.kind) {
      case Kind::Branch: return fmt::format("take a branch in {} that no smaller one takes", function);
      case Kind::Counter: return fmt::format("wrap a counter in {}", function);
      case Kind::Number: return fmt::format("make a number in {} large enough to be treated differently", function);
      case Kind::Array: break;
    }
    return fmt::format("fill an array in {}", function);
  }

  const Encoding& encoding_;
  const Deadline& deadline_;
  unsigned widest_bound_ = 0;
  std::vector<Suspect> suspects_;
};

}  // namespace

std::optional<std::string> find_blind_spot(const Encoding& encoding, const std::vector<Bound>& bounds,
                                           const Deadline& deadline) {
  return Search(encoding, bounds, deadline).run();
}

}  // namespace equiv::prover
