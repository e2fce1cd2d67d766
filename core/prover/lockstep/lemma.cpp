#include "core/prover/lockstep/lemma.h"

#include <fmt/format.h>

#include "core/ir/unspecified.h"
#include "core/prover/lockstep/flatten.h"
#include "core/prover/lockstep/walk.h"
#include "core/prover/smt/floats.h"
#include "core/system/digest.h"

namespace equiv::prover::lockstep {
namespace {

// One for each byte of a word or month of a year, or for each bit; and one for the last test.
constexpr std::array kTripLimits{13U, 65U};

constexpr double kShareOfFirstTry = 0.8;

bool is_proof(const Finding& finding) { return std::holds_alternative<InductionProof>(finding); }

class Search {
 public:
  Search(const LemmaGoal& claim, FlatPair& flat, const TraceContext& setting, ProofEffort effort,
         const Deadline& deadline)
      : claim_(claim), flat_(flat), setting_(setting), effort_(effort), deadline_(deadline) {}

  // May leave the loops rotated.
  Finding run() try {
    Finding first = attempt({});
    if (is_proof(first) || effort_ == ProofEffort::FastPass) return first;
    const TraceMismatch& mismatch = std::get<TraceMismatch>(first);
    if (mismatch.needs_split) {
      if (Finding unrolled = attempt_alike({.unrolls_counted = true}); is_proof(unrolled)) return unrolled;
    }
    if (Finding adjusted = adjust({}, mismatch); is_proof(adjusted)) return adjusted;
    if (flat_.rotate_loops()) {
      Finding rotated = attempt({});
      if (!is_proof(rotated)) rotated = adjust({}, TraceMismatch(std::get<TraceMismatch>(rotated)));
      if (is_proof(rotated)) return rotated;
    }
    for (const unsigned trips : kTripLimits) {
      if (!(mismatch.needs_split || mismatch.loop) || !claim_.relations.empty()) break;
      if (Finding unrolled = attempt_alike({.most_trips = trips}); is_proof(unrolled)) return unrolled;
    }
    return first;
  } catch (const ObstacleError& blocked) {
    return TraceMismatch{blocked.obstacle().detail};
  }

 private:
  Finding attempt(const Both<WalkPlan>& plans) const try {
    TermPool pool;
    const Both<llvm::Function*>& functions = flat_.functions();
    const Premises premises =
        claim_.contract != nullptr ? premises_of(pool, *claim_.contract, functions) : no_premises(pool);
    const Both<Trace> traces = for_both(
        [&](Side side) { return trace_of(pool, *functions[side], setting_, premises, plans[side], deadline_); });
    const auto parameters = [&](const std::string& name) {
      for (const Side side : {Side::New, Side::Old}) {
        for (const llvm::Argument& argument : functions[side]->args()) {
          if (argument.getName() == name) return argument_of(pool, argument);
        }
      }
      return Term();
    };
    Finding finding = match(traces, {premises.hold, claim_.relations, parameters, effort_, deadline_});
    if (auto* proof = std::get_if<InductionProof>(&finding)) {
      proof->assumptions = premises.statements;
      if (traces.before.uses_floats || traces.after.uses_floats)
        proof->assumptions.emplace_back("floats round to nearest, and nothing depends on the sign or payload of a NaN");
    }
    return finding;
  } catch (const ObstacleError& blocked) {
    return TraceMismatch{blocked.obstacle().detail};
  }

  Finding attempt_alike(const WalkPlan& plan) const { return attempt({plan, plan}); }

  static std::vector<Both<LoopAlignment>> loop_alignments_for(const TraceMismatch& mismatch) {
    std::vector<Both<LoopAlignment>> loop_alignments;
    if (!mismatch.needs_split) loop_alignments = {{{.peeled = 1}, {}}, {{}, {.peeled = 1}}};
    for (const Both<unsigned>& stride : mismatch.strides) {
      loop_alignments.push_back(for_both([&](Side side) {
        return LoopAlignment{.stride = stride[side], .is_split = mismatch.needs_split && stride[side] > 1};
      }));
    }
    return loop_alignments;
  }

  // Tries other alignments for the loop that is out of step, and keeps one that moves the trouble to a later loop.
  Finding adjust(const Both<WalkPlan>& plans, const TraceMismatch& mismatch) const {
    if (!mismatch.loop) return mismatch;
    for (const Both<LoopAlignment>& loop_alignment : loop_alignments_for(mismatch)) {
      Both<WalkPlan> changed = plans;
      for (const Side side : kSides) changed[side].loop_alignments[*mismatch.loop] = loop_alignment[side];
      Finding finding = attempt(changed);
      if (const auto* next = std::get_if<TraceMismatch>(&finding); next != nullptr && next->loop > mismatch.loop)
        finding = adjust(changed, TraceMismatch(*next));
      if (is_proof(finding)) return finding;
    }
    return mismatch;
  }

  const LemmaGoal& claim_;
  FlatPair& flat_;
  const TraceContext& setting_;
  ProofEffort effort_;
  const Deadline& deadline_;
};

// What a trace takes from a callee besides its identity.
std::string promises_of(const llvm::GlobalValue& global, const TraceContext& setting) {
  const auto* callee = llvm::dyn_cast<llvm::Function>(&global);
  if (callee == nullptr) return {};
  const llvm::AttributeList& attributes = callee->getAttributes();
  return fmt::format("{} {} {} {}", callee->isDeclaration(), setting.system_symbols.contains(callee->getName().str()),
                     attributes.getAsString(llvm::AttributeList::FunctionIndex),
                     attributes.getAsString(llvm::AttributeList::ReturnIndex));
}

// Two flattened versions, with all that a search for their lemma depends on.
struct Flattened {
  FlatPair flat;
  std::string code;
  std::vector<const llvm::GlobalValue*> references;

  Flattened(const LemmaGoal& claim, InliningLevel inlining, const TraceContext& setting, const Deadline& deadline)
      : flat(claim.functions, inlining, setting.counterparts, deadline) {
    Digest digest;
    digest.add(claim.relations).add(setting.may_read_errno ? "errno" : "");
    for (const Side side : kSides) {
      const llvm::Function& function = *flat.functions()[side];
      const ir::CanonicalForm form = ir::canonical_form(function);
      digest.add(setting.counterparts.digest(form)).add(function.getParent()->getDataLayoutStr());
      digest.add(ir::gcc_settings_of(function)).add(may_fuse(function) ? "fuses" : "");
      for (const ir::Reference& reference : form.references) {
        references.push_back(reference.target);
        digest.add(promises_of(*reference.target, setting));
      }
    }
    code = digest.hex();
  }
};

std::string digest_of_pair(const LemmaGoal& claim, Counterparts& counterparts) {
  Digest digest;
  for (const Side side : kSides) digest.add(counterparts.digest(counterparts.form_of(*claim.functions[side])));
  return digest.hex();
}

}  // namespace

std::variant<std::string, Lemma> find_lemma(const LemmaGoal& claim, const TraceContext& setting,
                                            const LemmaStore& store, ProofEffort effort, const Deadline& deadline) {
  constexpr std::array kInlinings{InliningLevel::Little, InliningLevel::Unbalanced, InliningLevel::Everything};
  // A claim about a contract's inputs is about one function, and is not worth keeping.
  const bool is_general = claim.contract == nullptr;
  const std::string pair = is_general ? digest_of_pair(claim, setting.counterparts) : "";
  if (const unsigned level = is_general && claim.is_for_a_caller ? store.inlining_for(pair) : 0;
      level > 0 && level < kInlinings.size()) {
    const Flattened flattened(claim, kInlinings.at(level), setting, deadline);
    if (std::optional<InductionProof> proof = store.proof_of(flattened.code))
      return Lemma{*std::move(proof), flattened.references};
  }
  std::string first_reason;
  std::string last_code;
  for (unsigned level = 0; level < kInlinings.size(); ++level) {
    Flattened flattened(claim, kInlinings.at(level), setting, deadline);
    if (std::exchange(last_code, flattened.code) == flattened.code) continue;
    // The first try must leave time for the others.
    const Deadline share = level == 0 ? deadline.within(deadline.remaining() * kShareOfFirstTry) : deadline;
    const auto search = [&] { return Search(claim, flattened.flat, setting, effort, share).run(); };
    Finding finding = is_general ? store.find(flattened.code, effort, share, search) : search();
    if (auto* proof = std::get_if<InductionProof>(&finding)) {
      if (is_general && level > 0) store.note_inlining(pair, level);
      return Lemma{std::move(*proof), flattened.references};
    }
    if (first_reason.empty()) first_reason = std::get<TraceMismatch>(finding).why;
    if (effort == ProofEffort::FastPass || deadline.passed()) break;
  }
  return first_reason;
}

}  // namespace equiv::prover::lockstep
