#include "core/prover/compilers/effects.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "core/model/libc.h"
#include "core/model/text.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover {
namespace {

using ir::MemoryAccess;
using ir::MemoryPlace;
using llvm::dyn_cast;
using llvm::isa;
using Kind = MemoryPlace::Kind;
using Places = MemoryEffects::Places;
using Summary = MemoryEffects::Summary;

// No outcome shows which allocation, or which failed assertion, came first.
constexpr std::string_view kAllocators = "malloc calloc aligned_alloc _Znw* _Zna* __cxa_allocate_exception";
constexpr std::string_view kUnseen =
    "abort __assert_fail __ctype_* __cxa_begin_catch __cxa_end_catch __cxa_rethrow __cxa_free_exception __cxa_guard_* "
    "__dynamic_cast _ZSt9terminatev _ZSt21__glibcxx_assert_fail* _ZSt17__throw_bad_alloc* _ZSt20__throw_length_error* "
    "_ZSt28__throw_bad_array_new_length* _ZSt19__throw_logic_error*";
// The library's own code for strings, containers and exceptions, which changes only the object that it is given first.
constexpr std::string_view kChangeFirstArgument =
    "_ZNSt7__cxx1112basic_string* _ZNSa* _ZNSt8__detail* _ZSt18_Rb_tree* _ZNSt13runtime_error* _ZNSt11logic_error* "
    "_ZNSt12out_of_range* _ZNSt16invalid_argument* _ZdlPv* _ZdaPv*";
// Otherwise a copy of a string would seem to point into the original.
constexpr std::string_view kCopyOnlyText = "_ZNSt11char_traits*";
constexpr std::string_view kUseTheWorld = "exit _exit rand random srand time clock clock_gettime gettimeofday";

const Summary kAnything{.accesses = {{{Kind::Anywhere}, true}, {{Kind::World}, true}, {{Kind::ErrorNumber}, false}},
                        .result = {MemoryPlace()}};

bool uses_a_stream(llvm::StringRef name) {
  return libc::may_print(name) ||
         is_listed(name,
                   "clearerr feof ferror fflush fget* fprintf fput* fread fscanf fseek* ftell* fwrite getc putc "
                   "rewind ungetc vfprintf");
}

Summary summary_of_declared(const llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  if (name == "__errno_location") return {.accesses = {{{Kind::ErrorNumber}, true}}};
  if (is_listed(name, kAllocators) || is_listed(name, kUnseen) || function.doesNotAccessMemory()) return {};
  if (name == "__cxa_throw" || (name.starts_with("_ZSt") && name.contains("__throw_")))
    return {.accesses = {{{Kind::Exception}, true}}};
  if (libc::math_error_of(name) != libc::MathError::None) return {.accesses = {{{Kind::ErrorNumber}, false}}};

  const bool only_reads = function.onlyReadsMemory() || name.starts_with("_ZNKSt");
  const bool is_known_cxx = is_listed(name, kChangeFirstArgument);
  const bool is_known_c = libc::is_ordinary(name);
  if (!only_reads && !is_known_cxx && !is_known_c) return kAnything;
  Summary summary;
  if (is_known_c && !only_reads) {
    summary.accesses.insert({{Kind::ErrorNumber}, false});
    if (uses_a_stream(name) || is_listed(name, kUseTheWorld)) summary.accesses.insert({{Kind::World}, true});
  }
  // A function of the project's may be declared pure, and read its globals.
  if (!is_known_c && !is_known_cxx && !name.starts_with("_ZNKSt")) summary.accesses.insert({});
  const std::uint32_t count = function.arg_size() + (function.isVarArg() ? 1 : 0);
  for (std::uint32_t position = 0; position < count; ++position) {
    if (position < function.arg_size() && !function.getArg(position)->getType()->isPointerTy()) continue;
    const std::optional<PointerUse> use = libc::use_of_argument(name, position);
    const bool writes = !only_reads && (use ? use->has(Use::Written) || use->has(Use::Freed) : position == 0);
    for (const Kind kind : {Kind::Argument, Kind::BeyondArgument}) {
      if (kind == Kind::BeyondArgument && is_known_c) continue;
      summary.accesses.insert({{kind, position}, writes});
      if (position == 0 && !function.returnDoesNotAlias()) summary.result.insert({kind, position});
    }
  }
  return summary;
}

std::optional<std::uint32_t> offset_of_field(const llvm::Value& pointer, const llvm::DataLayout& layout) {
  const auto* address = dyn_cast<llvm::GetElementPtrInst>(&pointer);
  auto* record = address != nullptr ? dyn_cast<llvm::StructType>(address->getSourceElementType()) : nullptr;
  if (record == nullptr || address->getNumIndices() != 2 || !address->getResultElementType()->isSingleValueType())
    return std::nullopt;
  return layout.getStructLayout(record)->getElementOffset(
      llvm::cast<llvm::ConstantInt>(address->getOperand(2))->getZExtValue());
}

bool is_of_argument(const MemoryPlace& place) {
  return place.kind == Kind::Argument || place.kind == Kind::BeyondArgument;
}

}  // namespace

// A points-to analysis of one function, which ignores the order of its instructions. Its locals and the results of its
// calls are temporaries.
class MemoryEffects::Analysis {
 public:
  Analysis(const llvm::Function& function, MemoryEffects& effects) : function_(function), effects_(effects) {}

  Summary run() && {
    while (std::exchange(has_grown_, false)) {
      for (const llvm::Instruction& instruction : llvm::instructions(function_)) visit(instruction);
    }
    if (std::ranges::includes(summary_.accesses, kAnything.accesses)) return kAnything;
    summary_.result = seen_by_caller(summary_.result);
    for (const auto& [holder, targets] : contents_) {
      if (holder.kind == Kind::Argument) summary_.stored[holder.index] = seen_by_caller(targets);
    }
    return std::move(summary_);
  }

 private:
  void visit(const llvm::Instruction& instruction) {
    if (instruction.isVolatile() || instruction.isAtomic()) summary_.accesses.insert({{Kind::World}, true});
    if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
      access(*load->getPointerOperand(), *load->getType(), /*is_write=*/false);
      if (!load->getType()->isIntOrIntVectorTy()) grow(targets_[load], held_in(targets_of(*load->getPointerOperand())));
    } else if (const auto* write = dyn_cast<llvm::StoreInst>(&instruction)) {
      access(*write->getPointerOperand(), *write->getValueOperand()->getType(), /*is_write=*/true);
      store(targets_of(*write->getPointerOperand()), targets_of(*write->getValueOperand()));
    } else if (isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      access(*instruction.getOperand(0), *instruction.getOperand(1)->getType(), /*is_write=*/true);
    } else if (const auto* site = dyn_cast<llvm::CallBase>(&instruction)) {
      call(*site);
    } else if (const auto* exit = dyn_cast<llvm::ReturnInst>(&instruction)) {
      if (exit->getReturnValue() != nullptr) grow(summary_.result, targets_of(*exit->getReturnValue()));
    } else if (isa<llvm::AllocaInst>(instruction)) {
      grow(targets_[&instruction], {temporary(instruction)});
    } else if (isa<llvm::IntToPtrInst, llvm::VAArgInst>(instruction)) {
      grow(targets_[&instruction], {MemoryPlace()});
    } else if (instruction.getType()->isPointerTy() || instruction.getType()->isAggregateType()) {
      for (const llvm::Value* operand : instruction.operand_values())
        grow(targets_[&instruction], targets_of(*operand));
    }
  }

  void call(const llvm::CallBase& site) {
    if (const auto* bulk = dyn_cast<llvm::MemIntrinsic>(&site)) {
      const Places to = targets_of(*bulk->getRawDest());
      add({.is_write = true}, to);
      if (const auto* copy = dyn_cast<llvm::MemTransferInst>(bulk)) {
        const Places from = targets_of(*copy->getRawSource());
        add({}, from);
        if (!is_listed(function_.getName(), kCopyOnlyText)) store(to, held_in(from));
      }
      return;
    }
    if (isa<llvm::IntrinsicInst>(site)) {
      const Places targets =
          site.getType()->isPointerTy() && !site.arg_empty() ? targets_of(*site.getArgOperand(0)) : Places();
      return grow(targets_[&site], targets);
    }
    effects_.callers_[site.getCalledFunction()].insert(&function_);
    const Summary& callee = effects_.so_far(site.getCalledFunction());
    for (const MemoryAccess& theirs : callee.accesses) add(theirs, in_own_terms({theirs.place}, site));
    for (const auto& [position, targets] : callee.stored)
      store(in_own_terms({{Kind::Argument, position}}, site), in_own_terms(targets, site));
    Places result = in_own_terms(callee.result, site);
    if (site.getType()->isPointerTy()) result.insert(temporary(site));
    grow(targets_[&site], result);
  }

  Places in_own_terms(const Places& places, const llvm::CallBase& site) {
    Places own;
    for (const MemoryPlace& place : places) {
      if (!is_of_argument(place)) {
        own.insert(place);
        continue;
      }
      // The position after a variadic function's last parameter stands for all the rest.
      const bool is_rest = place.index >= site.getFunctionType()->getNumParams();
      for (std::uint32_t at = place.index; at < site.arg_size() && (at == place.index || is_rest); ++at) {
        const Places targets = targets_of(*site.getArgOperand(at));
        own.merge(place.kind == Kind::Argument ? Places(targets) : with_all_held(held_in(targets)));
      }
    }
    return own;
  }

  Places targets_of(const llvm::Value& value) {
    if (const auto* argument = dyn_cast<llvm::Argument>(&value)) {
      if (!argument->getType()->isPointerTy()) return {};
      if (!argument->hasByValAttr()) return {{Kind::Argument, argument->getArgNo()}};
      grow(contents_[temporary(value)], {{Kind::BeyondArgument, argument->getArgNo()}});
      return {temporary(value)};
    }
    if (!isa<llvm::Constant>(value)) return targets_[&value];
    if (const auto* global = dyn_cast<llvm::GlobalValue>(value.stripInBoundsOffsets()))
      return {effects_.place_of(*global)};
    return isa<llvm::ConstantData>(value) ? Places() : Places{MemoryPlace()};
  }

  // Where the pointers that lie in these places may lead.
  Places held_in(const Places& holders) {
    Places targets;
    for (const MemoryPlace& holder : holders) {
      if (is_of_argument(holder)) targets.insert({Kind::BeyondArgument, holder.index});
      if (!is_of_argument(holder) && !is_own(holder)) targets.emplace();
      const Places& stored = contents_[key_of(holder)];
      targets.insert(stored.begin(), stored.end());
    }
    return targets;
  }

  Places with_all_held(Places places) {
    for (std::size_t known = 0; known < places.size();) {
      known = places.size();
      places.merge(held_in(places));
    }
    return places;
  }

  Places seen_by_caller(const Places& places) {
    Places own;
    Places seen;
    for (const MemoryPlace& place : places) (is_own(place) ? own : seen).insert(place);
    seen.merge(with_all_held(std::move(own)));
    std::erase_if(seen, is_own);
    return seen;
  }

  void store(const Places& holders, const Places& targets) {
    for (const MemoryPlace& holder : holders) {
      if (is_own(holder) || is_of_argument(holder)) grow(contents_[key_of(holder)], targets);
    }
  }

  void access(const llvm::Value& pointer, llvm::Type& type, bool is_write) {
    const llvm::DataLayout& layout = function_.getDataLayout();
    const bool is_scalar = type.isIntOrPtrTy() || type.isFloatTy() || type.isDoubleTy();
    add({.is_write = is_write,
         .size = is_scalar ? static_cast<std::uint32_t>(layout.getTypeStoreSize(&type)) : 0,
         .offset = offset_of_field(pointer, layout)},
        targets_of(pointer));
  }

  void add(MemoryAccess access, const Places& places) {
    for (const MemoryPlace& place : places) {
      access.place = place;
      if (place.is_reachable_by_others()) summary_.accesses.insert(access);
    }
  }

  void grow(Places& places, const Places& more) {
    for (const MemoryPlace& place : more) has_grown_ |= places.insert(place).second;
  }

  MemoryPlace temporary(const llvm::Value& value) { return {Kind::Temporary, temporaries_.insert(&value)}; }
  // A constant is a temporary too, with no number.
  static bool is_own(const MemoryPlace& place) { return place.kind == Kind::Temporary && place.index != 0; }
  static MemoryPlace key_of(const MemoryPlace& holder) {
    return is_of_argument(holder) ? MemoryPlace{Kind::Argument, holder.index} : holder;
  }

  const llvm::Function& function_;
  MemoryEffects& effects_;
  Summary summary_;
  std::map<const llvm::Value*, Places> targets_;
  std::map<MemoryPlace, Places> contents_;
  llvm::UniqueVector<const llvm::Value*> temporaries_;
  bool has_grown_ = true;
};

const Summary& MemoryEffects::of(const llvm::Function* function) {
  const Summary& summary = so_far(function);
  while (!outdated_.empty()) {
    give_up_if_passed(deadline_);
    const llvm::Function* next = outdated_.back();
    outdated_.pop_back();
    if (summaries_[next] == kAnything) continue;
    // Its callers wait for the callees that it brings to light.
    const std::size_t place = outdated_.size();
    Summary fresh = Analysis(*next, *this).run();
    if (fresh == summaries_[next]) continue;
    summaries_[next] = std::move(fresh);
    for (const llvm::Function* caller : callers_[next]) {
      if (!llvm::is_contained(outdated_, caller))
        outdated_.insert(outdated_.begin() + static_cast<std::ptrdiff_t>(place), caller);
    }
  }
  return summary;
}

const Summary& MemoryEffects::so_far(const llvm::Function* function) {
  if (function == nullptr || function->hasWeakAnyLinkage()) return kAnything;
  const auto [entry, is_new] = summaries_.try_emplace(function);
  if (is_new && function->isDeclaration()) entry->second = summary_of_declared(*function);
  if (is_new && !function->isDeclaration()) outdated_.push_back(function);
  return entry->second;
}

MemoryPlace MemoryEffects::place_of(const llvm::GlobalValue& global) {
  const auto* variable = dyn_cast<llvm::GlobalVariable>(&global);
  return variable == nullptr || variable->isConstant() ? MemoryPlace{Kind::Temporary}
                                                       : MemoryPlace{Kind::Global, globals_.insert(&global)};
}

}  // namespace equiv::prover
