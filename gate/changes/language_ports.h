// A port is a change whose two versions are in different languages, of C, C++ and LLVM IR. docs/reference/languages.md
// says how such versions are compared.
#pragma once

#include <memory>
#include <string>

#include "core/verdict/witness.h"
#include "gate/settings/selection.h"
#include "probe/program/program.h"

namespace equiv::gate {

// Whether no language is used by both versions.
bool is_port(const Both<const probe::Program*>& programs);

// The version in IR that takes its shapes from the other: the new one, if both are IR.
std::optional<Side> borrowing_side(const Both<const probe::Program*>& programs);

// That version's one unit, with the shapes of its functions' partners.
std::shared_ptr<const probe::UnitIndex> lend_shapes(const Both<const probe::Program*>& programs, Side borrower,
                                                    const Selection& selection);

// IR has lost the faults that its compiler exploited or never marked. So that it does not fault, where the other
// version does, is no difference that can be stated.
bool can_be_shown(Divergence kind, const Both<Subject>& subjects);

}  // namespace equiv::gate
