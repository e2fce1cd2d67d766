// Under some settings the IR does not say what shipped code computes: GCC's own pragmas and attributes, -ffast-math,
// and a processor on which GCC fuses a multiplication with an addition in another statement. A function under one of
// them must keep its settings, and may be edited only so that it still does the same operations.
#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "core/ir/canonical.h"
#include "core/ir/unspecified.h"
#include "core/prover/compilers/compilers.h"
#include "core/prover/passes/passes.h"
#include "core/prover/smt/floats.h"

namespace equiv::prover {
namespace {

using llvm::Instruction;

bool multiplies_and_adds(const llvm::Function& function) {
  std::set<unsigned> opcodes;
  for (const Instruction& instruction : llvm::instructions(function)) opcodes.insert(instruction.getOpcode());
  return opcodes.contains(Instruction::FMul) &&
         (opcodes.contains(Instruction::FAdd) || opcodes.contains(Instruction::FSub));
}

bool forbids_fusing(const Subject& subject) {
  return llvm::all_of(subject.units,
                      [](const auto& unit) { return llvm::is_contained(unit->flags, "-ffp-contract=off"); });
}

// Empty if the IR says all that the function does.
std::string setting_of(const llvm::Function& function, const Subject& subject) {
  if (const std::string_view own = ir::gcc_settings_of(function); !own.empty()) return fmt::format("GCC's {}", own);
  if (has_fast_math(function) && ir::computes_with_floats(function)) return "-ffast-math";
  return may_fuse(function) && multiplies_and_adds(function) && !forbids_fusing(subject) ? "-ffp-contract=fast" : "";
}

// A quiet comparison has the IR of one that raises a flag on a NaN.
void require_same_comparisons(const Both<LinkedModule>& programs) {
  for (const Side side : kSides) {
    const llvm::Module& module = *programs[side].module;
    if (llvm::none_of(module, passes::touches_float_environment)) continue;
    for (const llvm::Function& function : module) {
      const llvm::Function* partner = programs[other(side)].module->getFunction(function.getName());
      if (ir::quiet_comparisons_of(function) != (partner != nullptr ? ir::quiet_comparisons_of(*partner) : ""))
        give_up(fmt::format("the comparisons of floats in {} may raise other flags", source_name(function)));
    }
  }
}

}  // namespace

void require_same_readings(const Both<LinkedModule>& programs) {
  for (const Side side : kSides) {
    for (const llvm::Function& function : *programs[side].module) {
      const std::string_view readings = ir::other_readings_of(function);
      const llvm::Function* partner = programs[other(side)].module->getFunction(function.getName());
      if (readings.empty() || (partner != nullptr && ir::other_readings_of(*partner) == readings)) continue;
      give_up(fmt::format("GCC or an optimised build reads the {} version of {} otherwise than Clang does here",
                          name_of(side), source_name(function)));
    }
  }
}

void require_known_semantics(const Both<Subject>& subjects, const Both<LinkedModule>& programs,
                             bool has_same_operations) {
  require_same_comparisons(programs);
  const auto settings = for_both([&](Side side) {
    std::map<const llvm::Function*, std::string> found;
    for (const llvm::Function& function : *programs[side].module) {
      if (std::string setting = setting_of(function, subjects[side]); !setting.empty()) found[&function] = setting;
    }
    return found;
  });
  for (const Side side : kSides) {
    const auto& others = settings[other(side)];
    for (const llvm::Function& function : *programs[side].module) {
      if (!settings[side].contains(&function)) continue;
      const std::string& setting = settings[side].at(&function);
      const llvm::Function* partner = programs[other(side)].module->getFunction(function.getName());
      const bool is_edited =
          partner == nullptr || ir::canonical_form(function).text != ir::canonical_form(*partner).text;
      // An edit may have moved its operations to another function.
      const bool is_kept = is_edited ? llvm::is_contained(llvm::make_second_range(others), setting)
                                     : others.contains(partner) && others.at(partner) == setting;
      if (!is_kept) {
        give_up(
            fmt::format("only in the {} version does {} bear on {}", name_of(side), setting, source_name(function)));
      }
      if (is_edited && !has_same_operations)
        give_up(fmt::format("under {}, the compiler decides what {} computes", setting, source_name(function)));
    }
  }
}

}  // namespace equiv::prover
