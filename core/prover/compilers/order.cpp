// A proof follows Clang's order of evaluation, and GCC has another. That matters where two operands conflict: one
// changes what the other reads or changes.
//
//   hi = next(p); lo = next(p); return join(hi, lo);    is not    return join(next(p), next(p));
//
// So both versions must have the same conflicts. One that the edit leaves as it was need cost no proof, but the proof
// must not rest on how it comes out.
#include <fmt/format.h>

#include "core/prover/compilers/compilers.h"
#include "core/prover/compilers/effects.h"

namespace equiv::prover {
namespace {

using ir::MemoryAccess;
using ir::MemoryPlace;
using Kind = MemoryPlace::Kind;

bool is_any_byte(const MemoryAccess& access) { return access.size == 1 && !access.offset; }

// Scalars of two sizes are two objects, unless they lie in one variable, or one is reached as a character.
bool may_overlap(const MemoryAccess& a, const MemoryAccess& b) {
  if (!a.place.is_memory() || !b.place.is_memory()) return a.place == b.place;
  const bool are_scalars = a.size != 0 && b.size != 0;
  if (are_scalars && a.offset && b.offset && (*a.offset + a.size <= *b.offset || *b.offset + b.size <= *a.offset))
    return false;
  if (a.place.kind != Kind::Anywhere && b.place.kind != Kind::Anywhere) return a.place == b.place;
  if (a.place.kind == Kind::Local || b.place.kind == Kind::Local) return false;
  return !are_scalars || a.size == b.size || is_any_byte(a) || is_any_byte(b);
}

bool conflict(const MemoryAccess& a, const MemoryAccess& b) {
  // A throw keeps the other operand from being evaluated.
  const bool has_throw = a.place.kind == Kind::Exception || b.place.kind == Kind::Exception;
  return has_throw ? a.is_write && b.is_write : (a.is_write || b.is_write) && may_overlap(a, b);
}

struct Effect {
  MemoryAccess access;
  const llvm::Function* callee = nullptr;  // the one that the operand calls, if the access is not its own

  auto operator<=>(const Effect&) const = default;
};

using OperandEffects = std::set<Effect>;

// An expression whose operands conflict, in words that an edit elsewhere does not change.
struct Conflict {
  std::string what;
  std::vector<std::set<std::string>> operands;  // those in conflict, each with what it does to cause that
  std::uint32_t earlier_calls = 0;              // so that it cannot change places with the same calls in a fixed order
  const llvm::Function* function = nullptr;

  bool operator<(const Conflict& rival) const {
    return std::tie(what, operands, earlier_calls) < std::tie(rival.what, rival.operands, rival.earlier_calls);
  }
};

class ConflictFinder {
 public:
  ConflictFinder(const Deadline& deadline, std::set<std::string>& order_dependent)
      : effects_(deadline), order_dependent_(order_dependent) {}

  std::multiset<Conflict> find_in(const llvm::Module& module) {
    std::multiset<Conflict> conflicts;
    for (const llvm::Function& function : module) {
      const ir::UnsequencedOperands unordered = ir::unordered_in(function);
      for (const auto& [what, operands, earlier_calls] : unordered.expressions) {
        std::vector<OperandEffects> effects;
        for (const ir::Operand& operand : operands) effects.push_back(effects_of(operand, unordered));
        Conflict found{.what = what, .earlier_calls = earlier_calls, .function = &function};
        for (const OperandEffects& own : effects) {
          if (auto causes = causes_of_conflict(own, effects); !causes.empty())
            found.operands.push_back(std::move(causes));
        }
        if (!found.operands.empty()) conflicts.insert(std::move(found));
      }
    }
    return conflicts;
  }

 private:
  std::set<std::string> causes_of_conflict(const OperandEffects& own, const std::vector<OperandEffects>& all) {
    std::set<std::string> causes;
    for (const OperandEffects& rival : all) {
      if (&rival == &own) continue;
      for (const auto& [access, callee] : own) {
        for (const Effect& theirs : rival) {
          if (!conflict(access, theirs.access)) continue;
          causes.insert(in_words(access));
          const bool is_same_place = access.place == theirs.access.place && access.place.kind != Kind::Anywhere;
          const bool is_plain = access.place.is_memory() && (is_same_place || callee == theirs.callee);
          if (is_plain && access.is_write && callee != nullptr && !callee->isDeclaration())
            order_dependent_.emplace(callee->getName());
        }
      }
    }
    return causes;
  }

  std::string in_words(const MemoryAccess& access) const {
    const MemoryPlace& place = access.place;
    const std::string name = place.kind == Kind::Global ? source_name(effects_.global_at(place))
                             : place.is_memory()        ? "memory"
                                                        : std::to_string(fmt::underlying(place.kind));
    return (access.is_write ? "writes " : "reads ") + name;
  }

  OperandEffects effects_of(const ir::Operand& operand, const ir::UnsequencedOperands& unordered) {
    OperandEffects effects;
    const auto add = [&](MemoryAccess access, const MemoryPlace& place, const llvm::Function* callee) {
      access.place = place;
      if (place.is_reachable_by_others()) effects.insert({access, callee});
    };
    const auto linked = [&](const MemoryPlace& place) {
      if (place.kind != Kind::Global) return place;
      const llvm::GlobalValue* global = unordered.globals.at(place.index);
      return global != nullptr ? effects_.place_of(*global) : MemoryPlace();
    };
    for (const MemoryAccess& access : operand.accesses) add(access, linked(access.place), nullptr);
    for (const ir::Call& call : operand.calls) {
      const auto* callee =
          call.callee ? llvm::dyn_cast_or_null<llvm::Function>(unordered.globals.at(*call.callee)) : nullptr;
      for (const MemoryAccess& access : effects_.of(callee).accesses) {
        const bool is_beyond = access.place.kind == Kind::BeyondArgument;
        if (!is_beyond && access.place.kind != Kind::Argument) {
          add(access, access.place, callee);
          continue;
        }
        for (const MemoryPlace& target : targets_of(access.place.index, call, *callee))
          add(access, is_beyond && target.kind != Kind::Owned ? MemoryPlace() : linked(target), callee);
      }
    }
    return effects;
  }

  // What the argument at that position in the IR points to.
  static std::vector<MemoryPlace> targets_of(std::size_t position, const ir::Call& call, const llvm::Function& callee) {
    const std::size_t hidden = callee.hasStructRetAttr() ? 1 : 0;
    if (position < hidden) return {};
    const std::size_t count = call.arguments.size() + hidden;
    // The calling convention splits some structs into several arguments, and drops empty ones.
    if (callee.isVarArg() ? count < callee.arg_size() : count != callee.arg_size()) {
      const bool is_constructed = position == 0 && !call.arguments.empty() && call.arguments[0].kind == Kind::Owned &&
                                  callee.getArg(0)->getName() == "this";
      return is_constructed ? std::vector<MemoryPlace>() : std::vector{MemoryPlace()};
    }
    const auto rest = llvm::ArrayRef(call.arguments).drop_front(position - hidden);
    return position < callee.arg_size() ? rest.take_front() : rest;
  }

  MemoryEffects effects_;
  std::set<std::string>& order_dependent_;
};

}  // namespace

std::set<std::string> require_same_order(const Both<LinkedModule>& programs, const Deadline& deadline) {
  std::set<std::string> order_dependent;
  const auto found =
      for_both([&](Side side) { return ConflictFinder(deadline, order_dependent).find_in(*programs[side].module); });
  for (const Side side : {Side::New, Side::Old}) {
    const auto& others = found[other(side)];
    std::vector<Conflict> alone;
    std::set_difference(found[side].begin(), found[side].end(), others.begin(), others.end(),
                        std::back_inserter(alone));
    if (alone.empty()) continue;
    give_up(fmt::format("in the {} version of {}, a compiler may evaluate {} in any order, and that order may matter",
                        name_of(side), source_name(*alone.front().function), alone.front().what));
  }
  return order_dependent;
}

}  // namespace equiv::prover
