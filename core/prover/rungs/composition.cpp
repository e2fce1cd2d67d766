// The rung for code that was edited, not rewritten. All pairs of functions with one name are supposed to behave alike,
// and each that the root reaches then has to bear that out: by being the same code, or by a lemma. A pair that does not
// is marked as differing, which makes its callers differ, and they are tried with it inlined.
//
// That a pair may lean on itself is sound, since its calls are checkpoints: the first difference between two runs would
// have to arise within one function.
#include <fmt/format.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SetVector.h>

#include "core/model/layout.h"
#include "core/prover/lockstep/lemma.h"
#include "core/prover/passes/passes.h"
#include "core/prover/rungs/rungs.h"

namespace equiv::prover {
namespace {

using llvm::GlobalValue;
using lockstep::Lemma;
using lockstep::ProofEffort;
using Pair = Both<llvm::Function*>;

constexpr Seconds kTimeForFastPass{1.5};

bool declares(const Both<LinkedModule>& programs, llvm::function_ref<bool(const llvm::Function&)> is_wanted) {
  return llvm::any_of(kSides, [&](Side side) { return llvm::any_of(*programs[side].module, is_wanted); });
}

// Whether anything but the function itself can call it.
bool has_callers(const LinkedModule& program) {
  const auto is_elsewhere = [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    return call == nullptr || call->getFunction() != program.root || call->getCalledOperand() != program.root;
  };
  return llvm::is_contained(program.unnamed, program.root) || llvm::any_of(program.root->users(), is_elsewhere);
}

bool is_table(const GlobalValue& global) { return llvm::isa<llvm::GlobalVariable>(global) && !global.isDeclaration(); }

class Composition {
 public:
  Composition(const ProofProblem& problem, ProofEffort effort)
      : problem_(problem),
        effort_(effort),
        deadline_(effort == ProofEffort::FastPass ? problem.deadline.within(kTimeForFastPass) : problem.deadline),
        counterparts_(problem.programs),
        system_symbols_(problem.subjects.before.system_symbols),
        setting_{counterparts_, system_symbols_,
                 may_read_errno(*problem.programs.before.module) || may_read_errno(*problem.programs.after.module)},
        root_stands_alone_(!has_callers(problem.programs.before) && !has_callers(problem.programs.after)) {
    llvm::set_union(system_symbols_, problem.subjects.after.system_symbols);
  }

  ProofAttempt run() && {
    while (const std::optional<Pair> unproved = first_unproved_pair()) counterparts_.mark_as_differing(*unproved);
    const auto has_loops = [](const Step& step) { return step.proof && !step.proof->relations.empty(); };
    ProofLedger ledger(llvm::any_of(steps_, has_loops) ? "the versions run in step, and their loops stay related"
                                                       : "the versions run in step");
    for (const Step& step : steps_) enter(step, ledger);
    if (uses_contract_) ledger.obey_rules();
    // A caller may read the errno that nothing here does.
    if (!uses_contract_ && (setting_.may_read_errno || !declares(problem_.programs, lockstep::sets_errno_though_pure)))
      ledger.serve_callers();
    assume_same_surroundings(reached_.getArrayRef(), ledger);
    return seal(std::move(ledger));
  }

 private:
  // What was found of one pair.
  struct Step {
    Pair pair;
    Both<std::string> code;
    std::vector<const GlobalValue*> references;
    std::optional<lockstep::InductionProof> proof;
  };

  // Goes through all that the roots reach. Throws ObstacleError if one of them is unproved itself.
  std::optional<Pair> first_unproved_pair() {
    const LinkedModule& program = problem_.programs.before;
    reached_.clear();
    steps_.clear();
    reached_.insert(program.root);
    reached_.set_union(program.unnamed);
    const std::size_t roots = reached_.size();
    for (std::size_t next = 0; next < reached_.size(); ++next) {
      give_up_if_passed(deadline_);
      const GlobalValue& global = *reached_[next];
      const std::optional<Pair> pair = counterparts_.pair_of(global);
      if (next < roots && !pair) give_up(source_name(global) + " is not called as it was");
      if (!pair) {
        if (is_table(global)) reached_.set_union(named_by(global));
        continue;
      }
      if (pair->before != &global) {
        reached_.insert(pair->before);
        continue;
      }
      const std::optional<std::string> flaw = flaw_in(*pair);
      if (!flaw) continue;
      if (first_flaw_.empty()) first_flaw_ = next == 0 ? *flaw : fmt::format("in {}, {}", source_name(global), *flaw);
      if (next < roots || effort_ == ProofEffort::FastPass) give_up(first_flaw_);
      return pair;
    }
    return std::nullopt;
  }

  std::vector<const GlobalValue*> named_by(const GlobalValue& global) {
    std::vector<const GlobalValue*> named;
    for (const ir::Reference& reference : counterparts_.form_of(global).references) named.push_back(reference.target);
    return named;
  }

  std::optional<std::string> flaw_in(const Pair& pair) {
    Step step{.pair = pair,
              .code = for_both([&](Side side) { return counterparts_.digest(counterparts_.form_of(*pair[side])); })};
    if (step.code.same()) {
      step.references = named_by(*pair.before);
    } else {
      auto found = lemma_for(pair);
      if (const auto* why = std::get_if<std::string>(&found)) return *why;
      step.references = std::move(std::get<Lemma>(found).references);
      step.proof = std::move(std::get<Lemma>(found).proof);
    }
    reached_.set_union(step.references);
    steps_.push_back(std::move(step));
    return std::nullopt;
  }

  std::variant<std::string, Lemma> lemma_for(const Pair& pair) {
    const bool is_root = pair.before == problem_.programs.before.root;
    lockstep::LemmaGoal claim{.functions = pair, .is_for_a_caller = !is_root};
    if (problem_.hints.relations_of) claim.relations = problem_.hints.relations_of(source_name(*pair.after));
    // A helper must leave time for its callers to be tried with it inlined.
    const Deadline deadline = is_root ? deadline_ : deadline_.within(deadline_.remaining() / 2);
    if (!is_root || !root_stands_alone_ || problem_.contract == nullptr)
      return lockstep::find_lemma(claim, setting_, store_, effort_, deadline);

    // A lemma that assumes the contract is easier to find, but cannot serve callers.
    uses_contract_ = false;
    auto general = lockstep::find_lemma(claim, setting_, store_, ProofEffort::FastPass, deadline);
    if (std::holds_alternative<Lemma>(general)) return general;
    claim.contract = problem_.contract;
    auto particular = lockstep::find_lemma(claim, setting_, store_, effort_, deadline);
    const auto* lemma = std::get_if<Lemma>(&particular);
    const auto is_own = [&](const GlobalValue* named) { return named == pair.before || named == pair.after; };
    // Its calls of itself need not keep to the contract.
    if (lemma != nullptr && llvm::any_of(lemma->references, is_own)) {
      claim.contract = nullptr;
      return lockstep::find_lemma(claim, setting_, store_, effort_, deadline);
    }
    uses_contract_ = lemma != nullptr;
    return particular;
  }

  // The pairs that the step takes to behave alike: those that it names, itself or through tables.
  std::set<std::string> needs_of(const Step& step) {
    std::set<std::string> needs;
    llvm::SetVector<const GlobalValue*> named(step.references.begin(), step.references.end());
    for (std::size_t next = 0; next < named.size(); ++next) {
      if (is_table(*named[next])) named.set_union(named_by(*named[next]));
      if (const std::optional<Pair> pair = counterparts_.pair_of(*named[next])) needs.emplace(pair->before->getName());
    }
    return needs;
  }

  void enter(const Step& step, ProofLedger& ledger) {
    const LinkedModule& program = problem_.programs.before;
    const llvm::Function* function = step.pair.before;
    Obligation obligation{.code = step.code,
                          .needs = needs_of(step),
                          .is_root = function == program.root || llvm::is_contained(program.unnamed, function)};
    if (step.proof) obligation.lemma = enter(source_name(*function), *step.proof, ledger);
    ledger.add_pair(function->getName().str(), std::move(obligation));
  }

  LemmaQueries enter(const std::string& name, const lockstep::InductionProof& proof, ProofLedger& ledger) {
    const auto labelled = [&](Query query) {
      query.name = fmt::format("{}-{}", query.name, ++queries_);
      query.question = fmt::format("in {}, {}", name, query.question);
      return query;
    };
    if (!proof.relations.empty()) {
      ledger.discharge(ledger.guess(fmt::format("in {}: {}", name, fmt::join(proof.relations, "; "))),
                       labelled(proof.relations_hold));
    }
    for (const std::string& assumption : proof.assumptions) ledger.assume(assumption);
    Query loops = labelled(proof.matches.at(0));
    Query effects = labelled(proof.matches.at(1));
    return ledger.add_lemma(std::move(loops), std::move(effects), labelled(proof.reachability));
  }

  const ProofProblem& problem_;
  ProofEffort effort_;
  Deadline deadline_;
  lockstep::Counterparts counterparts_;
  std::set<std::string> system_symbols_;
  lockstep::TraceContext setting_;
  lockstep::LemmaStore store_{problem_.hints.lemmas};
  bool root_stands_alone_;
  llvm::SetVector<const GlobalValue*> reached_;
  std::vector<Step> steps_;
  std::string first_flaw_;
  bool uses_contract_ = false;
  int queries_ = 0;
};

ProofAttempt prove_in_step(const ProofProblem& problem, ProofEffort effort) {
  const Both<LinkedModule>& programs = problem.programs;
  if (!layouts_agree(problem.subjects)) give_up("its signature, or the layout of its data, has changed");
  require_traceable(programs);
  for (const Side side : kSides) {
    for (llvm::Function& function : *programs[side].module) passes::drop_assert_text(function);
  }
  return Composition(problem, effort).run();
}

}  // namespace

void require_traceable(const Both<LinkedModule>& programs) {
  if (declares(programs, passes::touches_float_environment)) give_up("it may change how floats are rounded");
  if (programs.before.module->getModuleInlineAsm() != programs.after.module->getModuleInlineAsm())
    give_up("the assembly in its files has changed");
  for (const Side side : kSides) {
    const llvm::DataLayout& layout = programs[side].module->getDataLayout();
    if (layout.getPointerSizeInBits() != lockstep::kAddressWidth || layout.isBigEndian())
      give_up("there is no model of " + programs[side].module->getTargetTriple());
  }
}

ProofAttempt fast_pass_in_step(const ProofProblem& problem) { return prove_in_step(problem, ProofEffort::FastPass); }
ProofAttempt prove_in_step(const ProofProblem& problem) { return prove_in_step(problem, ProofEffort::Full); }

}  // namespace equiv::prover
