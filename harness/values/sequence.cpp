#include "harness/values/sequence.h"

#include <algorithm>
#include <bitset>

namespace equiv::harness {

void for_each_object(const Contract& contract, FormId id, Value& value,
                     const std::function<void(const domain::Object&, Value&)>& visit) {
  const Form& form = contract[id];
  if (value.state != State::Present) return;
  if (const auto* object = form.get_if<domain::Object>(); object != nullptr && form.is_input && !form.is_made_by_call())
    return visit(*object, value);
  if (value.items.empty() || !(form.run() || form.is<domain::Record, domain::Tuple, domain::Variant>())) return;
  const std::vector<domain::Member>& members = form.members();
  const std::size_t first = form.is<domain::Variant>() ? value.bits : 0;
  for (std::size_t i = 0; i < value.items.size(); ++i)
    for_each_object(contract, members.empty() ? form.element() : members[first + i].form, value.items[i], visit);
}

SequenceDomain::SequenceDomain(const Domains& domains)
    : domains_(domains),
      contract_(domains.contract()),
      apis_(contract_.classes.size()),
      is_avoided_(contract_.operations.size()),
      remembered_(contract_.operations.size()) {
  for (std::size_t index = 0; index < contract_.operations.size(); ++index) {
    const Operation& operation = contract_.operations[index];
    const Objects& objects = objects_.emplace_back(objects_of(contract_, operation));
    if (objects.are_none()) sharers_.push_back(index);
    const std::vector<domain::Member>& members = contract_[operation.arguments].members();
    const bool destroys = members.size() == 1 && contract_[members.front().form].is_passed(ObjectPassing::Spent);
    for (ClassId id = 0; id < apis_.size(); ++id) {
      if (std::ranges::none_of(objects.taken,
                               [&](ClassId taken) { return contract_.base_offset(id, taken).has_value(); }))
        continue;
      apis_[id].users.push_back(index);
      if (operation.is_observer) apis_[id].observers.push_back(index);
      if (destroys) apis_[id].destroyers.push_back(index);
    }
  }
  rank_makers();
}

void SequenceDomain::rank_makers() {
  std::vector<bool> is_ranked(objects_.size());
  for (bool has_grown = true; has_grown;) {
    Choice round;
    for (std::size_t index = 0; index < objects_.size(); ++index) {
      const auto can_be_made = [&](ClassId id) { return !apis_[id].makers.empty(); };
      if (objects_[index].made && !is_ranked[index] && std::ranges::all_of(objects_[index].needed, can_be_made))
        round.push_back(index);
    }
    std::ranges::sort(round, {}, [&](std::size_t index) { return std::pair(objects_[index].taken.size(), index); });
    for (const std::size_t index : round) {
      is_ranked[index] = true;
      for (ClassId id = 0; id < apis_.size(); ++id) {
        if (contract_.base_offset(objects_[index].made.value(), id)) apis_[id].makers.push_back(index);
      }
    }
    has_grown = !round.empty();
  }
}

bool SequenceDomain::makes(const Value& step, ClassId wanted) const {
  const std::optional<ClassId>& made = objects_[step.bits].made;
  return made && contract_.base_offset(*made, wanted);
}

Value SequenceDomain::simplest() const {
  MutationSource entropy(0);
  Value sequence;
  sequence.items.push_back(fresh_step(0, {}, entropy, /*is_plain=*/true));
  mend(sequence.items, entropy, 0);
  return sequence;
}

bool SequenceDomain::accepts(const Value& sequence) const {
  std::bitset<kLastLabel + 1> used;
  return !sequence.items.empty() && sequence.items.size() <= kMostSteps + kMostObservers + 1 &&
         std::ranges::all_of(sequence.items, [&](const Value& step) {
           if (step.bits >= objects_.size() || step.bytes.size() != 1 || step.items.size() != 1 ||
               label_of(step) == 0 || used[label_of(step)])
             return false;
           used.set(label_of(step));
           return arguments(step.bits).accepts(arguments_of(step));
         });
}

void SequenceDomain::drop_steps(Value& sequence, const StillShows& still_shows) const {
  for (std::size_t index = sequence.items.size(); index-- > 0;) {
    Value fewer = sequence;
    const std::uint8_t label = label_of(fewer.items[index]);
    const bool made_object = objects_[fewer.items[index].bits].made.has_value();
    fewer.items.erase(fewer.items.begin() + index);
    if (try_instead(sequence, fewer, still_shows) || !made_object) continue;
    // An earlier object may do as well as the one that it made.
    for (std::size_t earlier = index; earlier-- > 0;) {
      if (!objects_[fewer.items[earlier].bits].made) continue;
      Value retargeted = fewer;
      for (Value& step : retargeted.items) {
        for_each_object(contract_, contract_.operations[step.bits].arguments, step.items.front(),
                        [&](const domain::Object&, Value& object) {
                          if (object.bits == label) object.bits = label_of(fewer.items[earlier]);
                        });
      }
      if (try_instead(sequence, std::move(retargeted), still_shows)) break;
    }
  }
}

void SequenceDomain::shrink(Value& sequence, const StillShows& still_shows) const {
  drop_steps(sequence, still_shows);
  // Some steps can go only together, as a push and its pop.
  for (std::size_t first = 0; first < sequence.items.size(); ++first) {
    for (std::size_t second = first + 1; second < sequence.items.size(); ++second) {
      Value fewer = sequence;
      fewer.items.erase(fewer.items.begin() + second);
      fewer.items.erase(fewer.items.begin() + first);
      if (try_instead(sequence, std::move(fewer), still_shows)) second = first;
    }
  }
  for (Value& step : sequence.items) arguments(step.bits).shrink(step.items.front(), still_shows);
}

}  // namespace equiv::harness
