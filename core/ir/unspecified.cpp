#include "core/ir/unspecified.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Metadata.h>

#include "core/model/optional_json.h"
#include "core/model/text.h"

namespace equiv::ir {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryPlace, kind, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryAccess, place, is_write, size, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, callee, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operand, accesses, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(UnsequencedOperands::Expression, what, operands, earlier_calls)

namespace {

constexpr llvm::StringLiteral kUnordered = "equiv.unordered";
constexpr llvm::StringLiteral kGccSettings = "equiv.gcc";
constexpr llvm::StringLiteral kOtherReadings = "equiv.readings";
constexpr llvm::StringLiteral kHazards = "equiv.hazards";
constexpr llvm::StringLiteral kQuietComparisons = "equiv.quiet";

// Globals are named in the metadata itself, so that they stay right when the function is copied to another module.
void attach(llvm::Function& function, llvm::StringRef kind, std::string_view text,
            llvm::ArrayRef<const llvm::GlobalValue*> globals = {}) {
  llvm::SmallVector<llvm::Metadata*> parts{llvm::MDString::get(function.getContext(), text)};
  for (const llvm::GlobalValue* global : globals)
    parts.push_back(llvm::ConstantAsMetadata::get(const_cast<llvm::GlobalValue*>(global)));
  function.setMetadata(kind, llvm::MDNode::get(function.getContext(), parts));
}

std::string_view text_in(const llvm::Function& function, llvm::StringRef kind) {
  const llvm::MDNode* node = function.getMetadata(kind);
  const auto* text = node != nullptr && node->getNumOperands() > 0
                         ? llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0))
                         : nullptr;
  return text != nullptr ? text->getString() : "";
}

}  // namespace

void set_unordered(llvm::Function& function, const UnsequencedOperands& unordered) {
  attach(function, kUnordered, nlohmann::json(unordered.expressions).dump(), unordered.globals);
}

UnsequencedOperands unordered_in(const llvm::Function& function) {
  const std::string_view text = text_of_unordered(function);
  if (text.empty()) return {};
  UnsequencedOperands unordered{.expressions = nlohmann::json::parse(text)};
  for (const llvm::MDOperand& global : function.getMetadata(kUnordered)->operands().drop_front())
    unordered.globals.push_back(llvm::mdconst::dyn_extract_or_null<llvm::GlobalValue>(global));
  return unordered;
}

std::string_view text_of_unordered(const llvm::Function& function) { return text_in(function, kUnordered); }

void set_gcc_settings(llvm::Function& function, std::string_view settings) { attach(function, kGccSettings, settings); }
std::string_view gcc_settings_of(const llvm::Function& function) { return text_in(function, kGccSettings); }

void set_other_readings(llvm::Function& function, std::string_view digest) {
  if (!digest.empty()) attach(function, kOtherReadings, digest);
}

std::string_view other_readings_of(const llvm::Function& function) { return text_in(function, kOtherReadings); }

void set_hazards(llvm::Function& function, const std::set<std::string>& hazards) {
  if (!hazards.empty()) attach(function, kHazards, llvm::join(hazards, "\n"));
}

std::string_view hazards_of(const llvm::Function& function) { return text_in(function, kHazards); }

void set_quiet_comparisons(llvm::Function& function, std::string_view letters) {
  if (!letters.empty()) attach(function, kQuietComparisons, letters);
}

std::string_view quiet_comparisons_of(const llvm::Function& function) { return text_in(function, kQuietComparisons); }

bool is_of_float_environment(std::string_view symbol) {
  const llvm::StringRef name = symbol;
  if (name.starts_with("llvm.")) return name.contains("mxcsr") || name.contains("rounding") || name.contains("fpcr");
  return is_listed(symbol,
                   "feclearexcept fedisableexcept feenableexcept fegetenv fegetexcept* fegetmode fegetround "
                   "feholdexcept feraiseexcept fesetenv fesetexcept* fesetmode fesetround fetestexcept* feupdateenv");
}

bool computes_with_floats(const llvm::Function& function) {
  const auto is_float = [](const llvm::Value* value) { return value->getType()->isFPOrFPVectorTy(); };
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
    return !llvm::isa<llvm::StoreInst, llvm::ReturnInst, llvm::PHINode>(instruction) &&
           llvm::any_of(instruction.operand_values(), is_float);
  });
}

}  // namespace equiv::ir
