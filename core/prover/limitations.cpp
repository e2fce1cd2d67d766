#include "core/prover/limitations.h"

#include <llvm/ADT/SetVector.h>

#include "core/prover/lockstep/flatten.h"
#include "core/prover/lockstep/walk.h"
#include "core/prover/rungs/rungs.h"

namespace equiv::prover {
namespace {

constexpr Seconds kTimeToTrace{3};

void trace(const Both<Subject>& subjects) {
  const Deadline deadline = Deadline().within(kTimeToTrace);
  require_behaviour_in_ir(subjects);
  const Both<LinkedModule> programs = for_both([&](Side side) { return load_program(subjects[side], deadline); });
  require_traceable(programs);
  lockstep::Counterparts counterparts(programs);
  const auto pair = counterparts.pair_of(*programs.after.root);
  if (!pair) return;
  const lockstep::FlatPair flat(*pair, lockstep::InliningLevel::Little, counterparts, deadline);
  TermPool pool;
  lockstep::trace_of(pool, *flat.functions().after, {counterparts, subjects.after.system_symbols},
                     lockstep::no_premises(pool), {}, deadline);
}

}  // namespace

bool can_unroll(const Contract& contract) {
  llvm::SetVector<FormId> reached;
  reached.set_union(std::array{contract.arguments, contract.result});
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const FormId id = reached[next];
    const Form& form = contract[id];
    const auto* callback = form.get_if<domain::Callback>();
    if (callback != nullptr && !callback->is_closure &&
        (callback->service == domain::CallbackPurpose::None || callback->is_comparator()))
      continue;
    const bool is_context = form.points_to(domain::PointerExtent::Handle);
    const bool is_returned_array = form.is<domain::Pointer>() && id == contract.result;
    if (!form.is_c_data() || or_default(form.get_if<domain::Pointer>()).is_spent ||
        (form.is_input && !is_context && !is_returned_array)) {
      return false;
    }
    for (const domain::Member& member : form.members()) reached.insert(member.form);
    if (form.is<domain::Array, domain::Pointer>()) reached.insert(form.element());
  }
  return true;
}

std::optional<ProverLimitation> limit_on_proving(const Both<Subject>& subjects) try {
  trace(subjects);
  return std::nullopt;
} catch (const BlockedBy& blocked) {
  return ProverLimitation{blocked.obstacle(), std::string("a function ") + blocked.predicate()};
} catch (const ObstacleError& blocked) {
  return ProverLimitation{blocked.obstacle(), blocked.what()};
} catch (const std::exception& error) {
  return ProverLimitation{{Reason::InternalError, std::string("the prover failed: ") + error.what()},
                          "a failure of the prover"};
}

}  // namespace equiv::prover
