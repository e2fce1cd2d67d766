#include "core/prover/lockstep/concrete_simulation.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "core/model/contract.h"

namespace equiv::prover::lockstep {
namespace {

using llvm::APInt;

constexpr unsigned kSeeds = 24;
constexpr unsigned kMostTrips = 20;
constexpr std::size_t kMostEvaluations = 3'000'000;
constexpr unsigned kDeepestTerm = 2500;
constexpr std::uint64_t kMostBytesCompared = 64;

struct TooDeep {};

auto one_level_deeper() {
  thread_local unsigned depth = 0;
  if (depth == kDeepestTerm) throw TooDeep();
  ++depth;
  return llvm::make_scope_exit([] { --depth; });
}

std::uint64_t noise(unsigned seed, std::string_view source, std::uint64_t detail) {
  return llvm::xxh3_64bits(llvm::utostr(seed) + std::string(source) + llvm::utostr(detail));
}

// Mostly small, so that loops end, and sometimes negative.
APInt number_from(std::uint64_t noise, unsigned width) {
  constexpr std::array kWidths{0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 8, 12, 31, 56};
  const APInt number(64, (noise >> 8) & low_mask(kWidths.at(noise % 251 % kWidths.size())));
  return (noise % 13 == 0 ? -number : number).sextOrTrunc(width);
}

// With some seeds memory reads as text, with some as small integers, and with some as pointers.
std::uint8_t initial_byte(unsigned seed, std::uint64_t byte_array, std::uint64_t address) {
  const std::uint64_t bits = noise(seed, llvm::utostr(byte_array), address);
  switch (seed % 4) {
    case 0: return bits % 7 == 0 ? 0 : ' ' + (bits >> 8) % 32;
    case 1: return address % 4 == 0 ? bits % 4 : 0;
    case 2: return address % 8 < 3 ? bits : 0;
    default: return bits % 5 == 0 ? 0 : bits >> 8;
  }
}

bool never_happens(llvm::StringRef name) {
  return name.contains("unset") || name == "throws" || name.starts_with("crash");
}

}  // namespace

APInt Valuation::operator[](Term term) const {
  if (term.is_constant()) return term->value;
  if (const auto known = values_.find(term->id); known != values_.end()) return known->second;
  const auto guard = one_level_deeper();
  const APInt value = compute_value(term);
  return values_[term->id] = value;
}

APInt Valuation::compute_value(Term term) const {
  if (term.is(Op::Ite)) return (*this)[term[satisfies(term[0]) ? 1 : 2]];
  if (term.is(Op::Variable)) {
    if (const auto [value, when] = bindings_.lookup(term->id); value.exists())
      return (when != nullptr ? *when : *this)[value];
    return never_happens(term->name) ? APInt::getZero(term.width())
                                     : number_from(noise(seed_, "", term->id), term.width());
  }
  if (term.is(Op::Call) && !term->symbol->compute) return value_of_call(term);
  llvm::SmallVector<APInt, 3> operands;
  for (const Term part : term->parts()) operands.push_back((*this)[part]);
  return compute(term.node(), operands);
}

APInt Valuation::value_of_call(Term call) const {
  if (is_call(call, byte_arrays::kLoad)) {
    APInt value(call.width(), 0);
    const std::uint64_t address = (*this)[call[1]].getZExtValue();
    for (unsigned index = 0; index < call.width() / 8; ++index)
      value.insertBits(byte_at(call[0], address + index), 8 * index, 8);
    return value;
  }
  if (is_call(call, byte_arrays::kDiffer)) {
    Addresses written;
    for (const Term byte_array : call->parts()) add_written(byte_array, written);
    const auto differs = [&](std::uint64_t address) { return byte_at(call[0], address) != byte_at(call[1], address); };
    return {1, llvm::any_of(written, differs) ? 1U : 0U};
  }
  if (is_call(call, byte_arrays::kReadable) || is_call(call, byte_arrays::kWritable)) {
    const auto is_below = [&](Term number, std::int64_t limit) { return (*this)[number].ult(limit); };
    const bool is_there =
        !is_below(call[1], kLowestAddress) && is_below(call[1], kHighestStart) && is_below(call[2], kHighestStart);
    return {1, is_there ? 1U : 0U};
  }
  if (never_happens(call->symbol->name)) return APInt::getZero(call.width());
  std::vector<std::string> operands;
  for (const Term part : call->parts()) operands.push_back(llvm::toString((*this)[part], 36, /*Signed=*/false));
  if (call->symbol->commutes) llvm::sort(operands);
  const std::uint64_t bits = noise(seed_, call->symbol->name + ' ' + llvm::join(operands, " "), 0);
  if (call->symbol->name.starts_with("memory") || is_call(call, "tick")) return {call.width(), bits};
  // A word may be taken for a pointer.
  const bool is_address = call.width() == kAddressWidth && seed_ % 4 == 2;
  return is_address ? APInt(kAddressWidth, bits >> 24 << 4) : number_from(bits, call.width());
}

std::uint8_t Valuation::byte_at(Term byte_array, std::uint64_t address) const {
  const auto guard = one_level_deeper();
  const auto number = [&](Term term) { return (*this)[term].getZExtValue(); };
  if (const auto [value, when] = bindings_.lookup(byte_array->id); value.exists())
    return (when != nullptr ? *when : *this).byte_at(value, address);
  if (byte_array.is(Op::Ite)) return byte_at(byte_array[satisfies(byte_array[0]) ? 1 : 2], address);
  if (is_call(byte_array, byte_arrays::kUniform)) return number(byte_array[0]);
  if (is_call(byte_array, byte_arrays::kShift)) return byte_at(byte_array[0], address + number(byte_array[1]));
  if (is_call(byte_array, byte_arrays::kOverlay)) {
    const APInt range = (*this)[byte_array[2]];
    const bool is_over = address - range.extractBitsAsZExtValue(64, 64) < range.extractBitsAsZExtValue(64, 0);
    return byte_at(byte_array[is_over ? 1 : 0], address);
  }
  if (is_call(byte_array, byte_arrays::kStore)) {
    const std::uint64_t index = address - number(byte_array[1]);
    return index < byte_array[2].width() / 8 ? (*this)[byte_array[2]].extractBitsAsZExtValue(8, 8 * index)
                                             : byte_at(byte_array[0], address);
  }
  return never_happens(byte_array.is(Op::Call) ? byte_array->symbol->name : byte_array->name)
             ? 0
             : initial_byte(seed_, number(byte_array), address);
}

// Since the byte array was last a variable.
void Valuation::add_written(Term byte_array, Addresses& addresses) const {
  while (addresses.size() < kMostBytesCompared) {
    if (byte_array.is(Op::Ite)) {
      byte_array = byte_array[satisfies(byte_array[0]) ? 1 : 2];
    } else if (is_call(byte_array, byte_arrays::kStore)) {
      for (unsigned index = 0; index < byte_array[2].width() / 8; ++index)
        addresses.push_back((*this)[byte_array[1]].getZExtValue() + index);
      byte_array = byte_array[0];
    } else {
      return;
    }
  }
}

ConcreteSimulation::ConcreteSimulation(const Both<Trace>& traces, Term given)
    : traces_(traces), heads_(traces.before.loops.size()) {
  while (trips_.size() < heads_.size()) trips_.push_back(given->pool->variable("trips", 64));
  for (unsigned seed = 0; seed < kSeeds && unmatched_ == nullptr; ++seed) try {
      run(seed, given);
    } catch (const TooDeep&) {
      return;
    }
}

void ConcreteSimulation::run(unsigned seed, Term given) {
  const Valuation* valuation = nullptr;
  std::size_t repeated = 0;
  for (unsigned trip = 0; trip < kMostTrips && valuations_.size() * given->pool->size() < kMostEvaluations; ++trip) {
    valuation = &valuation_after(valuation, repeated, seed);
    if (!valuation->satisfies(given)) return;
    unmatched_ = first_unmatched(*valuation);
    if (unmatched_ != nullptr) return;
    const std::vector<Loop>& loops = traces_.before.loops;
    for (std::size_t loop = repeated; loop < loops.size(); ++loop) {
      if (valuation->satisfies(loops[loop].is_entered)) heads_[loop].push_back(valuation);
    }
    repeated =
        llvm::find_if(loops, [&](const Loop& loop) { return valuation->satisfies(loop.is_repeated); }) - loops.begin();
    if (repeated == loops.size()) return;
  }
}

// The loop that repeats goes on to its next trip. Those before it stay where they are, and those after it start again.
Valuation& ConcreteSimulation::valuation_after(const Valuation* earlier, std::size_t repeated, unsigned seed) {
  Valuation& valuation = valuations_.emplace_back(seed);
  llvm::SetVector<const Node*> pointers;
  for (const Term pointer : llvm::concat<const Term>(traces_.before.addresses, traces_.after.addresses))
    pointers.insert(&pointer.node());
  for (const auto& [position, node] : llvm::enumerate(pointers)) {
    // With some seeds the second pointer is the end of a short run from the first.
    const bool is_end = position == 1 && seed % 3 == 2;
    valuation.bind(Term(node), Term(node).like(is_end ? kRoomForAnyObject + 24 : (position + 1) * kRoomForAnyObject));
  }
  for (std::size_t loop = 0; loop < trips_.size(); ++loop) {
    const auto place = [&](Term now, Term first, Term next) {
      if (earlier == nullptr || loop > repeated) return valuation.bind(now, first);
      loop == repeated ? valuation.bind(now, next, earlier) : valuation.inherit(now, *earlier);
    };
    place(trips_[loop], trips_[loop].like(0), trips_[loop] + trips_[loop].like(1));
    for (const Side side : kSides) {
      const Loop& own = traces_[side].loops[loop];
      for (const Variable& variable : own.variables) place(variable.now, variable.first, variable.next);
      if (!own.hands_over.is_constant()) valuation.bind(own.hands_over, traces_[other(side)].loops[loop].stops_at_once);
    }
  }
  return valuation;
}

const Checkpoint* ConcreteSimulation::first_unmatched(const Valuation& valuation) const {
  const auto passed = for_both([&](Side side) {
    std::vector<const Checkpoint*> reached;
    for (const Checkpoint& checkpoint : traces_[side].checkpoints) {
      if (valuation.satisfies(checkpoint.is_reached)) reached.push_back(&checkpoint);
    }
    return reached;
  });
  const auto [before, after] =
      std::ranges::mismatch(passed.before, passed.after, [&](const Checkpoint* a, const Checkpoint* b) {
        return a->label == b->label && !valuation.satisfies(fails_to_match(*a, *b));
      });
  const Checkpoint* unmatched = before != passed.before.end() ? *before : nullptr;
  const bool is_better =
      after != passed.after.end() && (unmatched == nullptr || (*after)->kind == Checkpoint::Kind::Loop);
  return is_better ? *after : unmatched;
}

bool ConcreteSimulation::has_seen(std::size_t loop, Term condition) const try {
  return llvm::any_of(heads_[loop], [&](const Valuation* valuation) { return valuation->satisfies(condition); });
} catch (const TooDeep&) {
  return false;
}

}  // namespace equiv::prover::lockstep
