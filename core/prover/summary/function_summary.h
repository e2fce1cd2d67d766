// A function's effects as an ordered list of events, with source names for the arguments, globals and locals in them.
//
// Memory is left out of the terms. A write is an event, and a read is an unknown function of its address, with a symbol
// of its own for each state of memory. Operations that a proof would spell out in bits are kept whole.
#pragma once

#include <set>

#include "core/prover/lockstep/counterparts.h"
#include "core/prover/lockstep/walk_observer.h"
#include "core/prover/summary/layouts.h"
#include "core/prover/summary/summary.h"

namespace equiv::prover::summary {

struct Event {
  enum class Kind { Read, Write, Call, Fault, Loop, Break, Return };

  struct Operand {
    Term term;
    ValueSort sort;
  };

  Kind kind = Kind::Call;
  Term when;
  std::string text;  // the callee, unless that is the last operand; or the kind of fault
  // Of a Read, its value; of a Write, the address and the value; of a Fault, its own part of `when`; of a Loop, the
  // first value of each variable.
  std::vector<Operand> operands;
  Term result;  // of a Call
  bool never_returns = false;
  bool is_overflow = false;  // of a Fault

  // Of a Loop.
  std::vector<Term> variables;
  std::vector<Operand> next;
  Term goes_on;
  std::vector<Event> body;
};

using Events = std::vector<Event>;

// What a variable or a symbol stands for.
struct SymbolNotation {
  enum class Style {
    Name,
    Address,  // of the object that has the name
    Read,     // it has a name only if memory may change between the read and a use
    Call,
    Prefix,
    Infix,
  };

  Style style = Style::Name;
  std::string text;
  ValueSort sort;
  std::vector<ValueSort> operands;
  bool is_local = false;     // an Address of the function's own
  bool is_constant = false;  // an Address at which nothing changes
  std::size_t age = 0;       // operands are written in this order

  bool is_name() const { return style == Style::Name || style == Style::Address; }
  bool is_name_or_read() const { return is_name() || style == Style::Read; }
};

class SymbolNotations {
 public:
  // Null unless the term is a variable or a call that has one.
  SymbolNotation* find(Term term);
  Term add(Term term, SymbolNotation meaning);
  // The stem itself if it is still free and `may_be_bare`, or else with a number.
  std::string new_name(const std::string& stem, bool may_be_bare = false);

  const Layout* result = nullptr;

 private:
  std::map<std::string, SymbolNotation> meanings_;
  std::set<std::string> names_;
};

class FunctionSummary : public lockstep::WalkObserver {
 public:
  FunctionSummary(TermPool& pool, const Subject& subject, const llvm::Function& function,
                  lockstep::Counterparts& counterparts, FixedArguments fixed);

  Term argument(const llvm::Argument& argument) override;
  void local(const llvm::AllocaInst& slot, Term address) override;
  Term computed(const llvm::Instruction& instruction, llvm::ArrayRef<Term> operands, Term value) override;
  Term read(const llvm::LoadInst& load, Term when, Term address, Term value) override;
  void write(const llvm::StoreInst& store, Term when, Term address, Term value) override;
  Term effect(const llvm::Instruction& instruction, Term when, llvm::ArrayRef<Term> operands) override;
  Term throws(const llvm::CallBase& call) override;
  void fault(Term when, Term fails, const llvm::ConstantInt* check) override;
  void enter_loop(const llvm::BasicBlock& header, Term when) override;
  void leave_loop(const lockstep::Loop& loop) override;
  void returns(Term when, Term result) override;
  void lets_through(Term when) override;

  // The headers of those that were not unrolled away.
  const std::vector<const llvm::BasicBlock*>& loops() const { return loops_; }
  SymbolNotations& vocabulary() { return vocabulary_; }
  // Throws a SetupError if an argument was to be fixed that the function does not have.
  Events finish();

 private:
  // summary_inputs.cpp
  void name_globals(lockstep::Counterparts& counterparts);
  Term input(const std::string& name, const ValueSort& sort, unsigned width);
  Term packed_input(const std::string& name, const Layout& layout, std::uint64_t offset, unsigned width);

  // summary_operations.cpp
  Term operation(SymbolNotation::Style style, const std::string& text, llvm::ArrayRef<Event::Operand> operands,
                 ValueSort sort, unsigned width);
  Term comparison(llvm::CmpInst::Predicate predicate, llvm::ArrayRef<Event::Operand> operands);
  Term pure_call(const llvm::CallBase& call, llvm::ArrayRef<Event::Operand> operands, Term value);

  Event& add(Event event) { return open_.back().body.emplace_back(std::move(event)); }

  TermPool& pool_;
  const Subject& subject_;
  const llvm::Function& function_;
  FixedArguments fixed_;
  std::vector<std::string> inputs_;
  Layouts layouts_;
  SymbolNotations vocabulary_;
  Events open_ = Events(1);  // the function, and then the loops that are being walked
  std::vector<const llvm::BasicBlock*> open_headers_;
  std::vector<const llvm::BasicBlock*> loops_;
};

}  // namespace equiv::prover::summary
