// IR says `ptr` and `i32` where the engines need "a string" and "one of these enumerators". So a function that is given
// as IR borrows its shapes from its partner in the other version, provided that both are called in the same way.
#pragma once

#include <optional>
#include <vector>

#include "probe/program/program.h"

namespace equiv::probe {

struct BorrowedSignature {
  const Node* borrower = nullptr;
  const Node* lender = nullptr;
};

// The same unit with the lenders' shapes. Of two loans to one function, the later counts.
UnitIndex with_borrowed_shapes(const UnitIndex& ir, const Program& lender, const std::vector<BorrowedSignature>& loans);

// Why a function of such a unit could not borrow its partner's shapes, and so cannot be judged.
std::optional<Obstacle> obstacle_to_loan(const Node& node);

// Writes the unit's injected source: C declarations, through which a driver calls its functions.
void declare_for_driver(UnitIndex& ir);

}  // namespace equiv::probe
