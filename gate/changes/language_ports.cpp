#include "gate/changes/language_ports.h"

#include <algorithm>

#include "gate/changes/changes.h"
#include "probe/program/ir_shapes.h"
#include "probe/program/ir_unit.h"

namespace equiv::gate {
namespace {

// Nothing for IR.
std::optional<Language> language_of(const Unit& unit) {
  return probe::is_ir(unit.path) ? std::nullopt : std::optional(unit.language);
}

bool is_in_ir(const probe::Program& program) {
  return !program.units().empty() && probe::is_ir(program.units().front()->unit.path);
}

}  // namespace

bool is_port(const Both<const probe::Program*>& programs) {
  const auto language = [](const auto& index) { return language_of(index->unit); };
  const probe::UnitIndexes& before = programs.before->units();
  return !before.empty() && !programs.after->units().empty() &&
         std::ranges::find_first_of(before, programs.after->units(), {}, language, language) == before.end();
}

std::optional<Side> borrowing_side(const Both<const probe::Program*>& programs) {
  for (const Side side : {Side::New, Side::Old}) {
    const probe::UnitIndexes& lenders = programs[other(side)]->units();
    if (is_in_ir(*programs[side]) && lenders.size() == 1 && lenders.front()->error.empty()) return side;
  }
  return std::nullopt;
}

std::shared_ptr<const probe::UnitIndex> lend_shapes(const Both<const probe::Program*>& programs, Side borrower,
                                                    const Selection& selection) {
  std::vector<probe::BorrowedSignature> loans;
  const auto add_pairs = [&](const Selection& chosen) {
    for (const Both<const probe::Node*>& nodes : find_partners(programs, chosen))
      loans.push_back({nodes[borrower], nodes[other(borrower)]});
  };
  // A sequence may call any function, but the user's word on which are partners comes last, and so counts.
  add_pairs({});
  if (!selection.functions.empty()) add_pairs(selection);
  return std::make_shared<const probe::UnitIndex>(
      probe::with_borrowed_shapes(*programs[borrower]->units().front(), *programs[other(borrower)], loans));
}

bool can_be_shown(Divergence kind, const Both<Subject>& subjects) {
  if (kind == Divergence::Result) return true;
  return !probe::is_ir(subjects[kind == Divergence::NewFault ? Side::Old : Side::New].units.front()->path);
}

}  // namespace equiv::gate
