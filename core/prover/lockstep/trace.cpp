#include "core/prover/lockstep/trace.h"

namespace equiv::prover::lockstep {

Term fails_to_match(const Checkpoint& a, const Checkpoint& b) {
  if (a.kind == Checkpoint::Kind::Overrun) return a.is_reached;
  Term differ = ~b.is_reached | ~equal(a.clock, b.clock);
  for (const auto& [x, y] : llvm::zip_equal(a.values, b.values)) differ |= ~equal(x, y);
  differ |= a.side == Side::New ? a.has_passed_null & ~b.has_passed_null : b.has_passed_null & ~a.has_passed_null;
  if (a.memory && b.memory)
    differ |=
        byte_arrays_differ(a.memory->bytes, b.memory->bytes) | byte_arrays_differ(a.memory->unset, b.memory->unset);
  return a.is_reached & differ;
}

}  // namespace equiv::prover::lockstep
