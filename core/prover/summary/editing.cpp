#include "core/prover/summary/editing.h"

#include <span>

#include "core/prover/summary/simplifier.h"

namespace equiv::prover::summary {
namespace {

using Kind = Event::Kind;

constexpr std::size_t kMostCases = 64;

std::vector<Term> own_terms_of(const Event& event) {
  std::vector<Term> terms{event.when};
  if (event.kind == Kind::Fault) return terms;
  for (const Event::Operand& operand : event.operands) terms.push_back(operand.term);
  return terms;
}

void for_each_event(const Events& events, llvm::function_ref<void(const Event&)> visit) {
  for (const Event& event : events) {
    visit(event);
    for_each_event(event.body, visit);
  }
}

void erase_events(Events& events, llvm::function_ref<bool(const Event&)> goes) {
  std::erase_if(events, goes);
  for (Event& event : events) erase_events(event.body, goes);
}

class Pruner {
 public:
  Pruner(const Events& events, const Deadline& deadline)
      : simplifier_(terms_in(events), deadline), facts_(events.front().when.like(-1)) {}

  // `scope` holds wherever the events stand.
  void prune(std::span<Event> events, Term scope, Events& kept) {
    for (Event& event : events) {
      const Term when = event.when;
      if ((event.kind == Kind::Fault || event.kind == Kind::Read) && is_repeated(event, scope)) continue;
      event.when = simplifier_.simplified(when, facts_ & scope);
      if (event.when.is_false()) continue;
      if (event.kind != Kind::Fault) simplify(event.operands, scope & when);
      if (event.kind == Kind::Loop) prune_loop(event, scope & when);
      // That nothing overflowed is hard on a solver, and settles no test.
      if (event.never_returns || (event.kind == Kind::Fault && !event.is_overflow)) facts_ &= ~when;
      if (event.kind == Kind::Return) add_cases(event, facts_ & scope & when, kept);
      kept.push_back(std::move(event));
    }
  }

 private:
  void simplify(std::vector<Event::Operand>& operands, Term scope) {
    for (Event::Operand& operand : operands) operand.term = simplifier_.simplified(operand.term, facts_ & scope);
  }

  bool is_repeated(const Event& event, Term scope) {
    const auto [told, is_new] = told_.try_emplace({event.kind, event.operands.front().term->id}, event.when);
    if (!is_new && simplifier_.is_impossible(scope & event.when & ~told->second)) return true;
    told->second |= event.when;
    return false;
  }

  // The test goes as early as it can: before all that happens only on a trip that is not the last.
  void prune_loop(Event& loop, Term scope) {
    Events body = std::exchange(loop.body, {});
    std::size_t test = body.size();
    while (test > 0 && simplifier_.is_impossible(scope & body[test - 1].when & ~loop.goes_on)) --test;
    prune(std::span(body).first(test), scope, loop.body);
    loop.body.push_back({.kind = Kind::Break, .when = simplifier_.simplified(~loop.goes_on, facts_ & scope)});
    const Term on_leaving = facts_ & ~loop.goes_on;
    prune(std::span(body).subspan(test), scope & loop.goes_on, loop.body);
    simplify(loop.next, scope & loop.goes_on);
    facts_ = on_leaving;
  }

  // Leaves the last case in the event.
  void add_cases(Event& last, Term given, Events& kept) {
    if (last.operands.empty()) return;
    Term& result = last.operands.front().term;
    for (std::size_t count = 0; result.is(Op::Ite) && count < kMostCases; ++count) {
      const auto size = [](Term term) { return size_of(term, kMostCases); };
      const bool takes_first =
          result[1].is(Op::Ite) == result[2].is(Op::Ite) ? size(result[1]) <= size(result[2]) : !result[1].is(Op::Ite);
      const Term test = takes_first ? result[0] : ~result[0];
      Event first = last;
      first.when = last.when & simplifier_.simplified(test, given);
      first.operands.front().term = result[takes_first ? 1 : 2];
      kept.push_back(std::move(first));
      result = result[takes_first ? 2 : 1];
      given &= ~test;
    }
  }

  Simplifier simplifier_;
  Term facts_;                                           // of every run that has come this far
  std::map<std::pair<Kind, std::uint32_t>, Term> told_;  // when each fault or read has been
};

// Such a local was read only where it was plain what it held.
void drop_unseen_writes(Events& events, SymbolNotations& vocabulary) {
  const auto local_in = [&](const Event& event) {
    if (event.kind != Kind::Write) return Term();
    for (const LinearSum::Part& part : as_sum(event.operands.front().term).parts) {
      if (const SymbolNotation* meaning = vocabulary.find(part.term); meaning != nullptr && meaning->is_local)
        return part.term;
    }
    return Term();
  };
  std::vector<Term> used;
  for_each_event(events, [&](const Event& event) {
    std::vector<Term> terms = own_terms_of(event);
    if (local_in(event).exists()) terms.erase(terms.begin() + 1);
    for (const Event::Operand& next : event.next) terms.push_back(next.term);
    if (event.kind != Kind::Read) llvm::append_range(used, terms);
  });
  used = subterms(used);
  erase_events(events, [&](const Event& event) {
    return local_in(event).exists() && !llvm::is_contained(used, local_in(event));
  });
}

// Finds the reads between which and a use memory may change.
class Staleness {
 public:
  Staleness(const Events& events, SymbolNotations& vocabulary) : vocabulary_(vocabulary) {
    walk(events);
    // The read of an address that needs a name is a use too.
    for (std::size_t known = 0; known != stale_.size();) {
      known = stale_.size();
      changes_ = 0;
      walk(events);
    }
  }

  bool holds(Term read) const { return read.is(Op::Call) && stale_.contains(read->symbol); }

 private:
  static bool changes_memory(const Event& event) {
    return event.kind == Kind::Write || (event.kind == Kind::Call && !event.never_returns) ||
           llvm::any_of(event.body, changes_memory);
  }

  bool is_of_constant(Term read) const {
    return llvm::any_of(as_sum(read[0]).parts, [&](const LinearSum::Part& part) {
      const SymbolNotation* base = vocabulary_.find(part.term);
      return base != nullptr && base->is_constant;
    });
  }

  void use(llvm::ArrayRef<Term> terms) {
    for (const Term term : subterms(terms)) {
      const auto read = term.is(Op::Call) ? read_after_.find(term->symbol) : read_after_.end();
      if (read != read_after_.end() && read->second != changes_ && !is_of_constant(term)) stale_.insert(term->symbol);
    }
  }

  void walk(const Events& events) {
    for (const Event& event : events) {
      if (event.kind == Kind::Read) read_after_.try_emplace(event.operands.front().term->symbol, changes_);
      if (event.kind != Kind::Read || holds(event.operands.front().term)) use(own_terms_of(event));
      // A loop's first statement also comes after its last.
      if (changes_memory(event)) ++changes_;
      walk(event.body);
      for (const Event::Operand& next : event.next) use(next.term);
    }
  }

  SymbolNotations& vocabulary_;
  std::size_t changes_ = 0;
  std::map<const Symbol*, std::size_t> read_after_;  // so many changes
  std::set<const Symbol*> stale_;
};

}  // namespace

std::vector<Term> terms_in(const Events& events) {
  std::vector<Term> terms;
  for_each_event(events, [&](const Event& event) {
    llvm::append_range(terms, own_terms_of(event));
    for (const Event::Operand& next : event.next) terms.push_back(next.term);
  });
  return terms;
}

void edit(Events& events, SymbolNotations& vocabulary, const Deadline& deadline) {
  if (events.empty()) return;
  Events told = std::exchange(events, {});
  Pruner(told, deadline).prune(told, told.front().when.like(-1), events);
  drop_unseen_writes(events, vocabulary);
  const Staleness staleness(events, vocabulary);
  erase_events(events, [&](const Event& event) {
    return event.kind == Kind::Read && !staleness.holds(event.operands.front().term);
  });
}

}  // namespace equiv::prover::summary
