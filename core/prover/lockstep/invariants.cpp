#include "core/prover/lockstep/invariants.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/prover/program/linked_module.h"

namespace equiv::prover::lockstep {

Invariants::Invariants(const Both<Trace>& traces, Term given)
    : given_(given), concrete_simulation_(traces, given), is_enriched_(traces.before.loops.size()), known_(given) {
  find_constants(traces);
  Substitution settled = constants_;
  for (const Side side : kSides) {
    for (const auto& [place, loop] : llvm::enumerate(traces[side].loops)) {
      for (const Variable& variable : loop.variables) owners_[variable.now->id] = place;
    }
  }
  for (std::size_t place = 0; place < traces.before.loops.size(); ++place) {
    const Term trips = concrete_simulation_.trips(place);
    LoopPair& pair = pairs_.emplace_back(
        LoopPair{.loops = {traces.before.loops[place], traces.after.loops[place]},
                 .trips = {.name = "trips", .now = trips, .first = trips.like(0), .next = trips + trips.like(1)},
                 .is_known_at_head = [this, place](Term term) { return is_known_before(place + 1, term); },
                 .is_known_on_entry = [this, place](Term term) { return is_known_before(place, term); }});
    for (const Side side : kSides) {
      Loop& loop = pair.loops[side];
      std::erase_if(loop.variables, [&](const Variable& variable) { return settled(variable.now) != variable.now; });
      for (Variable& variable : loop.variables) {
        variable.first = settled(variable.first);
        variable.next = settled(variable.next);
      }
      loop.is_repeated = settled(loop.is_repeated);
      loop.goes_on = settled(loop.goes_on);
    }
    add(place, equalities(pair));
  }
}

// Supposes that no variable ever changes, and takes that back for those that plainly do.
void Invariants::find_constants(const Both<Trace>& traces) {
  std::vector<const Variable*> unchanged;
  for (const Side side : kSides) {
    for (const auto& [loop, partner] : llvm::zip_equal(traces[side].loops, traces[other(side)].loops)) {
      for (const Variable& variable : loop.variables) unchanged.push_back(&variable);
      // Where a loop is split is the prover's own choice.
      if (!loop.hands_over.is_constant()) constants_.define(loop.hands_over, partner.stops_at_once);
    }
  }
  for (bool is_settled = false; !is_settled;) {
    Substitution supposed;
    for (const Variable* variable : unchanged) supposed.define(variable->now, variable->first);
    const auto changes = [&](const Variable* variable) {
      return supposed(variable->next) != supposed(variable->first);
    };
    is_settled = std::erase_if(unchanged, changes) == 0;
  }
  for (const Variable* variable : unchanged) constants_.define(variable->now, variable->first);
}

void Invariants::add(std::size_t loop, std::vector<CandidateInvariant> guesses) {
  Substitution at_first;
  Substitution at_next;
  const auto advance = [&](const Variable& variable) {
    at_first.assign(variable.now, variable.first);
    at_next.assign(variable.now, variable.next);
  };
  advance(pairs_[loop].trips);
  for (const Side side : kSides) llvm::for_each(pairs_[loop].loops[side].variables, advance);
  for (CandidateInvariant& guess : guesses) {
    if (guess.fallback.exists() && concrete_simulation_.has_seen(loop, guess.is_broken))
      guess.is_broken = std::exchange(guess.fallback, {});
    const Term is_broken = guess.is_broken;
    if (!guess.is_stated && concrete_simulation_.has_seen(loop, is_broken)) continue;
    candidates_.push_back({std::move(guess), loop, at_first(is_broken), at_next(is_broken)});
  }
}

bool Invariants::enrich(std::size_t loop, llvm::ArrayRef<Both<Term>> results) {
  if (is_enriched_[loop]) return false;
  is_enriched_[loop] = true;
  Substitution settled = constants_;
  std::vector<Both<Term>> plainer;
  for (const auto& [before, after] : results) plainer.push_back({settled(before), settled(after)});
  add(loop, relations(pairs_[loop], plainer));
  // A guess that was dropped may be inductive together with these.
  for (Candidate& candidate : candidates_) candidate.is_dropped = false;
  return true;
}

Scope Invariants::scope_of(std::size_t loop, const Scope& parameters, Term Variable::* moment) const {
  return [this, loop, &parameters, moment](const std::string& name) {
    for (const Side side : kSides) {
      for (const Variable& variable : pairs_[loop].loops[side].variables) {
        if (name == fmt::format("{}.{}", name_of(side), variable.name)) return variable.*moment;
      }
    }
    return name == pairs_[loop].trips.name ? pairs_[loop].trips.*moment : parameters(name);
  };
}

bool Invariants::propose(const std::string& relation, const Scope& parameters) {
  parameters_ = parameters;
  for (std::size_t loop = 0; loop < pairs_.size(); ++loop) {
    if (const std::optional<Term> holds = relation_in(relation, scope_of(loop, parameters_, &Variable::now))) {
      add(loop, {{.text = relation, .is_broken = ~*holds, .is_stated = true}});
      return true;
    }
  }
  return false;
}

// For each candidate, the runs that break it at first, and those that break it on a trip.
std::vector<Term> Invariants::breaches() {
  substitution_ = constants_;
  for (const Candidate& candidate : candidates_) {
    if (!candidate.is_dropped && candidate.variable.exists()) substitution_.define(candidate.variable, candidate.value);
  }
  const auto in_both = [&](std::size_t loop, Term Loop::* event) {
    return informed(pairs_[loop].loops.before.*event & pairs_[loop].loops.after.*event);
  };
  std::vector<Term> is_broken(pairs_.size(), given_.like(0));
  for (const Candidate& candidate : candidates_) {
    if (!candidate.is_dropped) is_broken[candidate.loop] |= informed(candidate.is_broken);
  }
  std::vector<Term> on_entry;
  known_ = given_;
  for (std::size_t loop = 0; loop < pairs_.size(); ++loop) {
    on_entry.push_back(known_ & in_both(loop, &Loop::is_entered));
    known_ &= ~(in_both(loop, &Loop::is_entered) & is_broken[loop]);
  }
  std::vector<Term> found;
  for (const Candidate& candidate : candidates_) {
    const Term is_held = given_.like(candidate.is_dropped ? 0 : -1);
    found.push_back(is_held & on_entry[candidate.loop] & informed(candidate.is_broken_at_first));
    found.push_back(is_held & known_ & in_both(candidate.loop, &Loop::is_repeated) &
                    informed(candidate.is_broken_next));
  }
  return found;
}

std::vector<Term> Invariants::computed_by(Side side) {
  std::vector<Term> terms;
  for (const LoopPair& pair : pairs_) {
    const Loop& loop = pair.loops[side];
    terms.insert(terms.end(), {informed(loop.is_entered), informed(loop.is_repeated)});
    for (const Variable& variable : loop.variables)
      terms.insert(terms.end(), {informed(variable.first), informed(variable.next)});
  }
  return terms;
}

std::variant<std::string, Query> Invariants::settle(Seconds patience, const Deadline& deadline) {
  while (true) {
    give_up_if_passed(deadline);
    RefinementQuery question{"relations", "can a relation between the loops fail at first, or be broken by a trip?",
                             given_.like(0), breaches()};
    for (const Term breach : question.watched) question.goal |= breach;
    question.common = common_to(for_both([&](Side side) { return computed_by(side); }));
    const RefinementAnswer reply = ask(question, patience, deadline);
    if (reply.query.answer == Answer::Unsat) return reply.query;
    if (llvm::none_of(reply.values, [](const llvm::APInt& is_met) { return is_met.isOne(); }))
      return "no solver could check how the loops' variables are related";
    for (const auto& [position, is_met] : llvm::enumerate(reply.values)) {
      Candidate& candidate = candidates_[position / 2];
      if (!is_met.isOne()) continue;
      if (candidate.is_stated) {
        return fmt::format(
            "the relation '{}' {}{}", candidate.text,
            position % 2 == 0 ? "is false when the loops begin" : "is not kept by a trip",
            explain_breach(candidate, position % 2 == 0, question.watched[position], patience, deadline));
      }
      if (std::exchange(candidate.is_dropped, true) || !candidate.fallback.exists()) continue;
      add(candidate.loop, {{candidate.text, std::exchange(candidate.fallback, {})}});
    }
  }
}

std::string Invariants::explain_breach(const Candidate& stated, bool is_at_first, Term breach, Seconds patience,
                                       const Deadline& deadline) {
  const Scope scope = scope_of(stated.loop, parameters_, is_at_first ? &Variable::first : &Variable::now);
  const std::vector<std::string> names = names_in(stated.text);
  RefinementQuery question{.name = "breach", .goal = breach};
  for (const std::string& name : names) question.watched.push_back(informed(scope(name)));
  const RefinementAnswer reply = ask(question, patience, deadline);
  std::vector<std::string> state;
  for (const auto& [name, value] : llvm::zip(names, reply.values))
    state.push_back(fmt::format("{} = {}", name, llvm::toString(value, 10, /*Signed=*/value.getBitWidth() > 1)));
  return state.empty() ? "" : fmt::format(", {} {}", is_at_first ? "with" : "from", fmt::join(state, ", "));
}

std::vector<std::string> Invariants::statements() const {
  std::vector<std::vector<std::string_view>> texts(pairs_.size());
  for (const Candidate& candidate : candidates_) {
    std::vector<std::string_view>& held = texts[candidate.loop];
    if (!candidate.is_dropped && !llvm::is_contained(held, candidate.text)) held.push_back(candidate.text);
  }
  std::vector<std::string> statements;
  for (const auto& [loop, held] : llvm::enumerate(texts)) {
    if (!held.empty()) statements.push_back(fmt::format("in loop {}, {}", loop + 1, fmt::join(held, ", and ")));
  }
  return statements;
}

std::set<std::size_t> Invariants::loops_in(llvm::ArrayRef<Term> terms) const {
  std::set<std::size_t> loops;
  for (const Term part : subterms(terms)) {
    if (const auto owner = owners_.find(part->id); owner != owners_.end()) loops.insert(owner->second);
  }
  return loops;
}

bool Invariants::is_known_before(std::size_t loop, Term term) const {
  return llvm::all_of(loops_in(term), [&](std::size_t owner) { return owner < loop; });
}

std::vector<std::size_t> Invariants::loops_behind(Term term) const {
  std::vector<Term> terms{term};
  std::set<std::size_t> loops;
  for (std::set<std::size_t> found; (found = loops_in(terms)) != loops;) {
    loops = std::move(found);
    for (const std::size_t loop : loops) {
      for (const Variable& variable :
           llvm::concat<const Variable>(pairs_[loop].loops.before.variables, pairs_[loop].loops.after.variables))
        terms.insert(terms.end(), {variable.first, variable.next});
    }
  }
  return {loops.begin(), loops.end()};
}

}  // namespace equiv::prover::lockstep
