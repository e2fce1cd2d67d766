#include "core/prover/lockstep/premises.h"

#include <set>

#include <fmt/format.h>

#include "core/model/aliases.h"
#include "core/prover/lockstep/accesses.h"
#include "core/prover/lockstep/library.h"
#include "core/prover/lockstep/locals.h"
#include "core/prover/lockstep/memory.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::lockstep {
namespace {

using Role = domain::Member::Role;

constexpr std::int64_t kMostElements = std::int64_t{1} << 40;
constexpr std::uint64_t kLargestElement = 1 << 20;
constexpr std::size_t kMostOffsets = 16;

bool has(const Both<llvm::Function*>& functions, llvm::function_ref<bool(const llvm::Instruction&)> is_wanted) {
  return llvm::any_of(kSides, [&](Side side) { return llvm::any_of(llvm::instructions(*functions[side]), is_wanted); });
}

// Whether uninitialised data could come into the memory that all share: from a local, or from a call.
bool may_spread_unset(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::AllocaInst>(instruction) || passes::is_unset_marker(instruction)) return true;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call) || call->onlyReadsMemory() || call->doesNotReturn())
    return false;
  const llvm::Function* callee = call->getCalledFunction();
  if (callee != nullptr && (passes::is_marker(*callee) || is_printer(*callee))) return false;
  const auto is_pointer = [](const llvm::Value* value) { return value->getType()->isPointerTy(); };
  return !calls_library(*call) || is_pointer(call) || llvm::any_of(call->args(), is_pointer);
}

// Whether each parameter is one argument of the IR.
bool is_passed_plainly(const Contract& contract, const llvm::Function& function) {
  const std::vector<domain::Member>& parameters = contract[contract.arguments].members();
  return parameters.size() == function.arg_size() && !function.hasStructRetAttr() &&
         llvm::all_of(llvm::zip(parameters, function.args()), [&](const auto& both) {
           const Form& form = contract[std::get<0>(both).form];
           return !form.is<domain::Record, domain::Array>() && !form.is_by_value().before &&
                  !form.is_by_value().after &&
                  (!form.is<domain::Pointer>() || std::get<1>(both).getType()->isPointerTy());
         });
}

// Whether all that hangs on the condition is a sanitizer's check or an assert.
bool only_checks(const llvm::Value& condition) {
  return llvm::all_of(condition.users(), [&](const llvm::User* user) {
    const auto& use = *llvm::cast<llvm::Instruction>(user);
    return use.isBitwiseLogicOp() ? only_checks(use) : passes::is_check_marker(use) || branches_to_failed_assert(user);
  });
}

bool checks_empty_range(const llvm::Instruction& instruction) {
  return passes::is_check_marker(instruction) &&
         llvm::cast<llvm::ConstantInt>(instruction.getOperand(1))->equalsInt(SanitizerCheck::kNullRange);
}

bool is_sentinel(const llvm::Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantExpr>(value);
  return constant != nullptr && constant->getOpcode() == llvm::Instruction::IntToPtr;
}

// The tests of pointer arguments that the code makes, in whatever disguise. The contract may have missed one, and a
// premise that decided it would hide the code behind it.
struct Tests {
  Positions against_numbers;
  Positions against_sentinels;  // numbers other than null, such as MAP_FAILED
  std::set<std::pair<unsigned, unsigned>> against_each_other;
  std::set<std::pair<unsigned, unsigned>> ordered_by_old;

  explicit Tests(const Both<llvm::Function*>& functions) {
    for (const Side side : kSides) {
      for (const llvm::Instruction& test : llvm::instructions(*functions[side])) {
        if (llvm::isa<llvm::ICmpInst, llvm::SwitchInst>(test) && !test.hasMetadata(llvm::LLVMContext::MD_nosanitize) &&
            (test.isTerminator() || !only_checks(test)))
          add(test, side);
      }
    }
  }

  void add(const llvm::Instruction& test, Side side) {
    const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&test);
    const bool is_old_order = side == Side::Old && comparison != nullptr && comparison->isRelational() &&
                              test.getOperand(0)->getType()->isPointerTy();
    Positions all = sources_of(*test.getOperand(0));
    Positions right = sources_of(*test.getOperand(1));
    const bool is_one_sided = all.empty() != right.empty();
    all.merge(right);
    for (const unsigned position : all) {
      if (is_one_sided && all.size() == 1) against_numbers.insert(position);
      if (llvm::any_of(test.operand_values(), is_sentinel)) against_sentinels.insert(position);
      for (const unsigned rival : all) {
        against_each_other.emplace(position, rival);
        if (is_old_order) ordered_by_old.emplace(position, rival);
      }
    }
  }
};

class PremiseBuilder {
 public:
  PremiseBuilder(TermPool& pool, const Contract& contract, const Both<llvm::Function*>& functions, Premises& premises)
      : pool_(pool),
        contract_(contract),
        parameters_(contract[contract.arguments].members()),
        aliases_(aliases_among(contract[contract.arguments], contract)),
        functions_(functions),
        tests_(functions),
        has_empty_ranges_(llvm::any_of(llvm::instructions(*functions.after), checks_empty_range)),
        premises_(premises) {}

  void describe(unsigned position) {
    const domain::Member& parameter = parameters_[position];
    if (!contract_[parameter.form].is<domain::Pointer>()) return;
    const domain::Pointer& form = pointer_at(position);
    if (parameter.role == Role::End || form.is_output_only || tests_.against_sentinels.contains(position)) return;
    const Form& element = contract_[form.element];
    const Term start = argument(position);
    const std::uint64_t unit = std::max<std::uint64_t>(element.size.before, 1);
    if (!element.size.same() || unit > kLargestElement) return;
    const std::optional<Count> count = count_of(position, form, unit);
    if (!count) return;
    // Null matters only where the premise would let an element be read, or where memcpy or its kin may get it.
    const bool is_always_used = form.is_never_null || is_always_accessed(*functions_.before->getArg(position));
    const bool is_needed = is_always_used || !count->elements.is_constant() || count->elements.is_zero();
    const bool is_nullable = form.is_nullable || !is_needed || tests_.against_numbers.contains(position);
    const Term size =
        ite(equal(start, 0) & pool_.truth(is_nullable), start.like(0), count->elements * start.like(unit));
    const Term is_real = count->holds & is_plausible(start, kHighestStart);
    const bool may_be_empty = !is_nullable && !is_always_used && has_empty_ranges_;
    premises_.hold &= is_nullable ? equal(start, 0) | is_real
                                  : is_real | (pool_.truth(may_be_empty) & equal(start | size, 0) & count->holds);
    premises_.buffers[position] = {start, size, !is_always_written(*functions_.before->getArg(position)),
                                   form.extent == domain::PointerExtent::Sized && !form.is_extent_guessed};
    premises_.statements.push_back(fmt::format("{} {} points to {} {}", parameter.name,
                                               is_nullable    ? "is null or"
                                               : may_be_empty ? "is null with no elements, or"
                                                              : "is not null and",
                                               count->words, element.size.before == 0 ? "bytes" : element.name));
  }

  void keep_apart() {
    for (const auto& [position, buffer] : premises_.buffers) {
      for (const auto& [earlier, rival] : premises_.buffers) {
        if (earlier == position) break;
        if (parameters_[position].role == Role::MayAlias || parameters_[earlier].role == Role::MayAlias ||
            tests_.against_each_other.contains({position, earlier}))
          continue;
        const Term is_covered = covered_overlap(position, earlier);
        if (is_covered.is_true()) continue;
        premises_.hold &= is_covered | equal(buffer.start | rival.start, 0) |
                          are_apart(buffer.start, room_of(position), rival.start, room_of(earlier));
        premises_.statements.push_back(
            fmt::format("{} overlaps {} only as their types allow, and where the old version supports that",
                        parameters_[position].name, parameters_[earlier].name));
      }
    }
  }

 private:
  struct Count {
    Term elements;
    Term holds;
    std::string words;
  };

  Term argument(unsigned position) const { return argument_of(pool_, *functions_.before->getArg(position)); }

  const domain::Pointer& pointer_at(unsigned position) const {
    return contract_[parameters_[position].form].as<domain::Pointer>();
  }

  bool may_share_bytes(unsigned a, unsigned b) const {
    return parameters_[a].aliasing != Likelihood::Impossible &&
           may_be_bytes_of(pointer_at(a), contract_[pointer_at(b).element], contract_) &&
           parameters_[b].aliasing != Likelihood::Impossible;
  }

  // Where the new version cannot tell, it does in place what it does on copies, as the old one is taken to. A proof
  // about copies then covers both. Otherwise it must cover every overlap that the types allow.
  Term covered_overlap(unsigned a, unsigned b) const {
    Term any = pool_.truth(false);
    if (!can_tell_aliasing(*functions_.after->getArg(a), *functions_.after->getArg(b))) return any;
    std::vector<Alias> ways;
    std::ranges::copy_if(aliases_, std::back_inserter(ways), [&](const Alias& alias) {
      return std::minmax(alias.inner, alias.outer) == std::minmax(a, b);
    });
    if (ways.size() > kMostOffsets || may_share_bytes(a, b) || may_share_bytes(b, a)) return pool_.truth(true);
    for (const Alias& alias : ways) {
      const domain::Pointer& inner = pointer_at(alias.inner);
      if (has_any_element(alias, contract_[contract_.arguments], contract_)) return pool_.truth(true);
      const Term gap =
          argument(alias.inner) - argument(alias.outer) - pool_.constant(kAddressWidth, alias.offset.before);
      // A run may start any whole number of elements away.
      const std::uint64_t units =
          contract_[inner.element].size.before | contract_[pointer_at(alias.outer).element].size.before;
      any |= equal(inner.extent == domain::PointerExtent::One ? gap : gap & gap.like((units & -units) - 1), 0);
    }
    return any;
  }

  // Where buffers lie is no part of an input, so one of unknown size may as well lie far from the rest.
  Term room_of(unsigned position) const {
    const domain::Pointer& form = pointer_at(position);
    const AssumedBuffer& buffer = premises_.buffers.at(position);
    const bool is_unknown = form.extent == domain::PointerExtent::Guessed ||
                            form.extent == domain::PointerExtent::String || form.is_extent_guessed;
    return is_unknown ? buffer.size.like(kRoomForAnyObject) : buffer.size;
  }

  std::optional<Count> count_of(unsigned position, const domain::Pointer& form, std::uint64_t unit) const {
    const Term one = pool_.constant(kAddressWidth, 1);
    if (form.extent == domain::PointerExtent::Guessed || form.is_extent_guessed)
      return Count{one.like(0), pool_.truth(true), "enough of"};
    if (form.extent == domain::PointerExtent::One) return Count{one, pool_.truth(true), "one"};
    if (form.extent == domain::PointerExtent::String) return Count{one, pool_.truth(true), "a string of"};
    if (form.extent == domain::PointerExtent::Counted && form.count < kMostElements)
      return Count{one.like(form.count), pool_.truth(true), fmt::format("{} of", form.count)};
    if (form.extent != domain::PointerExtent::Sized) return std::nullopt;
    const unsigned measured = parameters_[position].is_as_long ? parameters_[position].partner : position;
    for (const auto& [index, measure] : llvm::enumerate(parameters_)) {
      if (measure.partner != measured || argument(index).width() > kAddressWidth) continue;
      const Term given = argument(index);
      if (measure.role == Role::Length) {
        const Term length =
            contract_[measure.form].is_signed() ? ite(signed_less(given, given.like(0)), given.like(0), given) : given;
        const Term elements = zero_extend(length, kAddressWidth);
        const Term fits = unsigned_less(elements, one.like(kMostElements));
        if (!refuses_huge_length(*functions_.before->getArg(index), *functions_.before->getArg(position)))
          return Count{elements, fits, measure.name + " of"};
        return Count{ite(fits, elements, one.like(0)), pool_.truth(true), measure.name + " of"};
      }
      if (measure.role == Role::End && measured == position && !tests_.against_numbers.contains(index)) {
        const Term elements = apply(Op::UDiv, given - argument(position), one.like(unit));
        const Term is_at_end = equal(given, argument(position) + elements * one.like(unit));
        // A loop that runs while `at < end` does nothing if the two have crossed.
        const Term has_crossed =
            unsigned_less(given, argument(position)) & pool_.truth(tests_.ordered_by_old.contains({position, index}));
        return Count{ite(has_crossed, one.like(0), elements),
                     has_crossed | (is_at_end & unsigned_less(elements, one.like(kMostElements))),
                     fmt::format("a run, up to {}, of", measure.name)};
      }
    }
    return std::nullopt;
  }

  TermPool& pool_;
  const Contract& contract_;
  const std::vector<domain::Member>& parameters_;
  std::vector<Alias> aliases_;
  Both<llvm::Function*> functions_;
  Tests tests_;
  bool has_empty_ranges_;
  Premises& premises_;
};

}  // namespace

Term argument_of(TermPool& pool, const llvm::Argument& argument) {
  return pool.named(fmt::format("argument {}", argument.getArgNo()),
                    width_of(*argument.getType(), argument.getParent()->getDataLayout()));
}

Term are_apart(Term start, Term size, Term other_start, Term other_size) {
  return ~unsigned_less(other_start, start + size) | ~unsigned_less(start, other_start + other_size);
}

Premises premises_of(TermPool& pool, const Contract& contract, const Both<llvm::Function*>& functions) {
  const bool reads_an_output =
      llvm::any_of(llvm::zip(functions.before->args(), functions.after->args()),
                   [](const auto& pair) { return is_output(std::get<0>(pair)) && !is_output(std::get<1>(pair)); });
  Premises premises{.hold = pool.truth(true),
                    .memory_is_set = !has(functions, may_spread_unset) && !reads_an_output,
                    .nans_are_alike = true};
  if (premises.memory_is_set) premises.statements.emplace_back("the memory that it is given is initialised");
  if (!is_passed_plainly(contract, *functions.before) || !is_passed_plainly(contract, *functions.after))
    return premises;
  PremiseBuilder builder(pool, contract, functions, premises);
  for (unsigned position = 0; position < functions.before->arg_size(); ++position) builder.describe(position);
  if (!has(functions, llvm::IsaPred<llvm::MemMoveInst>)) builder.keep_apart();
  return premises;
}

}  // namespace equiv::prover::lockstep
