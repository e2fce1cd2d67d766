#include "core/prover/lockstep/induction.h"

#include <fmt/format.h>

#include "core/prover/lockstep/invariants.h"
#include "core/prover/lockstep/premises.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover::lockstep {
namespace {

using Kind = Checkpoint::Kind;

constexpr Seconds kPatienceOfFastPass{0.4};
constexpr Seconds kPatience{2.5};
constexpr double kShareOfOneQuestion = 0.15;  // so that a larger budget buys more patience
constexpr std::size_t kMostLoopsEnrichedAtOnce = 3;
constexpr std::size_t kFewCheckpoints = 6;
constexpr std::size_t kMostObjectsKeptApart = 12;
constexpr std::uint64_t kLongestStride = 16;

// Variables lie somewhere, and not on top of one another.
Term layout_of(const Both<Trace>& traces, Term given) {
  std::vector<Object> placed;
  for (const Object& object : llvm::concat<const Object>(traces.before.objects, traces.after.objects)) {
    const auto& [start, size, is_alone] = object;
    if (llvm::is_contained(llvm::map_range(placed, std::mem_fn(&Object::address)), start)) continue;
    given &= is_plausible(start, kHighestStart);
    for (const Object& rival : placed) {
      if (is_alone && rival.is_alone && placed.size() < kMostObjectsKeptApart)
        given &= are_apart(start, size, rival.address, rival.size);
    }
    placed.push_back(object);
  }
  return given;
}

// The runs that come to the checkpoint while the other version comes to none like it.
Term is_unmatched(const Checkpoint& checkpoint, llvm::ArrayRef<Checkpoint> others) {
  std::vector<const Checkpoint*> twins;
  for (const Checkpoint& rival : others) {
    if (rival.label == checkpoint.label) twins.push_back(&rival);
  }
  const auto is_at_another_time = [&](const Checkpoint* twin) { return twin->clock != checkpoint.clock; };
  if (!llvm::all_of(twins, is_at_another_time)) std::erase_if(twins, is_at_another_time);
  Term is_alone = checkpoint.is_reached;
  for (const Checkpoint* twin : twins) {
    const Term fails = fails_to_match(checkpoint, *twin);
    if (fails.is_false()) return fails;
    is_alone &= fails;
  }
  return is_alone;
}

std::string complaint_about(const Checkpoint& checkpoint) {
  return "the versions may differ in " + checkpoint.difference;
}

// If one loop does several times the work of the other on a trip, it may be the other unrolled.
std::vector<Both<unsigned>> likely_strides(const Both<Loop>& loops) {
  const auto measures = for_both([&](Side side) {
    std::vector<std::uint64_t> amounts{loops[side].bytes_moved};
    for (const Variable& variable : loops[side].variables) {
      if (const std::optional<Term> step = step_of(variable)) amounts.push_back((*step)->value.abs().getZExtValue());
    }
    return amounts;
  });
  std::vector<Both<unsigned>> strides;
  for (const Side side : kSides) {
    for (const std::uint64_t own : measures[side]) {
      for (const std::uint64_t theirs : measures[other(side)]) {
        if (own == 0 || theirs <= own || theirs % own != 0 || theirs / own > kLongestStride) continue;
        Both<unsigned> stride{1, 1};
        stride[side] = theirs / own;
        if (!llvm::is_contained(strides, stride)) strides.push_back(stride);
      }
    }
  }
  return strides;
}

class Induction {
 public:
  Induction(const Both<Trace>& traces, const MatchInput& input)
      : traces_(traces),
        input_(input),
        patience_(input.effort == ProofEffort::FastPass
                      ? kPatienceOfFastPass
                      : std::max(kPatience, input.deadline.remaining() * kShareOfOneQuestion)),
        invariants_(traces, layout_of(traces, input.given)) {
    const auto is_return = [](const Checkpoint& checkpoint) { return checkpoint.kind == Kind::Return; };
    const auto returns = for_both([&](Side side) { return llvm::find_if(traces[side].checkpoints, is_return); });
    if (returns.before != traces.before.checkpoints.end() && returns.after != traces.after.checkpoints.end())
      results_.push_back({returns.before->values.front(), returns.after->values.front()});
  }

  std::variant<TraceMismatch, InductionProof> run() && {
    if (const Checkpoint* unmatched = invariants_.unmatched())
      return mismatch(complaint_about(*unmatched), unmatched->loop);
    for (const std::string& relation : input_.relations) {
      if (!invariants_.propose(relation, input_.parameters))
        return TraceMismatch{
            fmt::format("no pair of loops changes all the variables that the relation '{}' names", relation)};
    }
    for (std::size_t loop = 0; !input_.relations.empty() && loop < traces_.before.loops.size(); ++loop)
      invariants_.enrich(loop, results_);

    while (true) {
      auto settled = invariants_.settle(patience_, input_.deadline);
      if (const auto* why = std::get_if<std::string>(&settled)) return mismatch(*why, 0);
      InductionProof proof{.relations = invariants_.statements(),
                           .relations_hold = std::get<Query>(std::move(settled))};
      inform_checkpoints();
      std::optional<Failure> failure = check(/*of_loops=*/true, proof);
      if (!failure) failure = check(/*of_loops=*/false, proof);
      if (!failure) return with_reachability(std::move(proof));
      if (input_.effort == ProofEffort::FastPass || !enrich_behind(*failure))
        return mismatch(failure->why, failure->loop);
    }
  }

 private:
  struct Failure {
    std::string why;
    std::size_t loop = 0;
    Term runs;
  };

  // Applies the invariants to the checkpoints, and finds the terms that both versions then have.
  void inform_checkpoints() {
    Both<std::vector<Term>> roots;
    for (const Side side : kSides) {
      const auto inform = [&](Term& term) { roots[side].push_back(term = invariants_.informed(term)); };
      checkpoints_[side] = traces_[side].checkpoints;
      for (Checkpoint& checkpoint : checkpoints_[side]) {
        inform(checkpoint.is_reached);
        inform(checkpoint.clock);
        inform(checkpoint.has_passed_null);
        llvm::for_each(checkpoint.values, inform);
        if (!checkpoint.memory) continue;
        inform(checkpoint.memory->bytes);
        inform(checkpoint.memory->unset);
      }
    }
    common_ = common_to(roots);
  }

  std::optional<Failure> check(bool of_loops, InductionProof& proof) {
    RefinementQuery question{of_loops ? "loops" : "effects",
                             of_loops ? "can one version begin a trip round a loop while the other does not?"
                                      : "can one version make a call or end while the other does not do the same?",
                             input_.given.like(0)};
    std::vector<const Checkpoint*> open;
    for (const Side side : kSides) {
      for (const Checkpoint& checkpoint : checkpoints_[side]) {
        if ((checkpoint.kind == Kind::Loop) != of_loops) continue;
        const Term is_alone = is_unmatched(checkpoint, checkpoints_[other(side)]);
        if (is_alone.is_false()) continue;
        open.push_back(&checkpoint);
        question.watched.push_back(is_alone);
        question.goal |= is_alone;
      }
    }
    question.goal &= invariants_.known();
    question.common = common_;
    const RefinementAnswer reply = ask(question, patience_, input_.deadline);
    if (reply.query.answer == Answer::Unsat) {
      proof.matches.push_back(reply.query);
      return std::nullopt;
    }
    std::optional<Failure> earliest;
    for (const auto& [checkpoint, runs, is_met] : llvm::zip(open, question.watched, reply.values)) {
      if (is_met.isOne() && (!earliest || checkpoint->loop < earliest->loop))
        earliest = {complaint_about(*checkpoint), checkpoint->loop, runs};
    }
    return earliest.value_or(Failure{"no solver could show in time that the versions stay in step", 0, question.goal});
  }

  // Guesses harder about the latest loops on which the failure depends.
  bool enrich_behind(const Failure& failure) {
    std::size_t enriched = 0;
    const std::vector<std::size_t> loops = invariants_.loops_behind(failure.runs);
    for (const std::size_t loop : llvm::reverse(loops)) {
      if (enriched < kMostLoopsEnrichedAtOnce && invariants_.enrich(loop, results_)) ++enriched;
    }
    return enriched > 0;
  }

  TraceMismatch mismatch(std::string why, std::size_t loop) const {
    if (loop >= traces_.before.loops.size()) return {std::move(why)};
    const Both<Loop>& loops = invariants_.pair(loop).loops;
    if (!loops.before.is_innermost || !loops.after.is_innermost) return {std::move(why)};
    return {std::move(why), loop, likely_strides(loops)};
  }

  // The first few checkpoints make a far easier question than all of them.
  std::variant<TraceMismatch, InductionProof> with_reachability(InductionProof proof) {
    std::vector<Term> ends;
    for (const Checkpoint& checkpoint : checkpoints_.after) {
      if (checkpoint.kind != Kind::Loop && checkpoint.kind != Kind::Overrun) ends.push_back(checkpoint.is_reached);
    }
    for (const std::size_t count : {std::size_t{1}, kFewCheckpoints, ends.size()}) {
      RefinementQuery question{.name = "reachable",
                               .text = "can both versions make a call or end without a crash?",
                               .goal = input_.given.like(0),
                               .wants_any_model = true};
      for (const Term is_reached : llvm::ArrayRef(ends).take_front(count)) question.goal |= is_reached;
      question.goal &= invariants_.known();
      proof.reachability = ask(question, std::max(kPatience, patience_), input_.deadline).query;
      if (proof.reachability.answer == Answer::Sat) return proof;
    }
    return TraceMismatch{"nothing shows that it ever ends without a fault"};
  }

  const Both<Trace>& traces_;
  const MatchInput& input_;
  Seconds patience_;
  Invariants invariants_;
  std::vector<Both<Term>> results_;
  Both<std::vector<Checkpoint>> checkpoints_;
  llvm::DenseSet<std::uint32_t> common_;
};

}  // namespace

std::variant<TraceMismatch, InductionProof> match(const Both<Trace>& traces, const MatchInput& input) {
  const Both<std::size_t> loops = for_both([&](Side side) { return traces[side].loops.size(); });
  if (loops.same()) return Induction(traces, input).run();

  const Side richer = loops.before > loops.after ? Side::Old : Side::New;
  TraceMismatch mismatch{
      fmt::format("a loop of the {} version has no partner in the {}", name_of(richer), name_of(other(richer)))};
  // It may be the remainder of a loop that was unrolled.
  for (std::size_t loop = 0; loop < loops[other(richer)] && mismatch.strides.empty(); ++loop) {
    mismatch.strides = likely_strides({traces.before.loops[loop], traces.after.loops[loop]});
    std::erase_if(mismatch.strides, [&](const Both<unsigned>& stride) { return stride[richer] > 1; });
    if (!mismatch.strides.empty()) mismatch.loop = loop;
  }
  mismatch.needs_split = true;
  return mismatch;
}

}  // namespace equiv::prover::lockstep
