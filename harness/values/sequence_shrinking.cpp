// How a sequence is cut down to the calls that a witness needs.
#include "harness/values/sequence.h"

namespace equiv::harness {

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
