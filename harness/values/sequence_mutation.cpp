// How a sequence grows and changes, and how its steps are given their objects afterwards.
#include <algorithm>
#include <bitset>

#include "harness/values/sequence.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kMostRemembered = 32;
constexpr int kFreeChoices = 4;  // of makers, in one mending; after these it takes the shortest way

template <class Items>
auto& any_of(Items& items, MutationSource& entropy) {
  return items[entropy.below(items.size())];
}

// The later, the likelier.
std::size_t late_index(std::size_t count, MutationSource& entropy) {
  return entropy.one_in(2) ? count - 1 : std::max(entropy.below(count), entropy.below(count));
}

std::uint8_t unused_label(std::span<const Value> steps) {
  std::bitset<kLastLabel + 1> used;
  for (const Value& step : steps) used.set(label_of(step));
  std::uint8_t label = 1;
  while (used[label]) ++label;
  return label;
}

}  // namespace

Value SequenceDomain::fresh_step(std::size_t operation, const Steps& steps, MutationSource& entropy,
                                 bool is_plain) const {
  Value step{.bits = operation,
             .bytes = std::string(1, static_cast<char>(unused_label(steps))),
             .items = {arguments(operation).simplest()}};
  const bool is_recalled = !is_plain && !remembered_[operation].empty() && !entropy.one_in(3);
  if (is_recalled) step.items.front() = any_of(remembered_[operation], entropy);
  const std::size_t count = is_recalled ? 1 : contract_[contract_.operations[operation].arguments].members().size();
  for (std::size_t stirs = is_plain ? 0 : entropy.below(2 * count + 1); stirs > 0; --stirs)
    arguments(operation).mutate(step.items.front(), entropy);
  return step;
}

void SequenceDomain::remember(const Value& step, MutationSource& entropy) {
  std::vector<Value>& known = remembered_[step.bits];
  Value& arguments = known.size() < kMostRemembered ? known.emplace_back() : any_of(known, entropy);
  arguments = arguments_of(step);
  for_each_object(contract_, contract_.operations[step.bits].arguments, arguments,
                  [](const domain::Object&, Value& object) { object.bits = 0; });
}

void SequenceDomain::mutate(Value& sequence, MutationSource& entropy) const {
  Steps& steps = sequence.items;
  entropy.sequence = apis_.empty() && steps.size() == 1 ? nullptr : &sequence;
  // Where there are no objects, the state is most often a table or a constant, and one call tells the most.
  const bool changes_shape = !entropy.goal && entropy.sample == nullptr && entropy.one_in(apis_.empty() ? 6 : 3);
  if (changes_shape) {
    entropy.one_in(2) ? insert_step(steps, entropy) : rearrange(steps, entropy);
  } else {
    // Of three steps drawn, the one with the most data is the one where most can be found.
    const auto weight = [](const Value* step) {
      std::size_t data = step->bits == 0 ? 2 : 0;
      for (const Value& item : arguments_of(*step).items) data += 1 + 2 * (item.bytes.size() + item.items.size());
      return data;
    };
    Value* step = &any_of(steps, entropy);
    for (std::uint64_t draws = entropy.below(4); draws > 0; --draws)
      step = std::ranges::max(step, &any_of(steps, entropy), {}, weight);
    // What a call compared is its own argument, or was given to an earlier one.
    const auto aimed_at = entropy.goal ? std::ranges::find(steps, entropy.goal->step, label_of) : steps.end();
    if (aimed_at != steps.end() && (step > &*aimed_at || entropy.one_in(3))) step = &*aimed_at;
    arguments(step->bits).mutate(step->items.front(), entropy);
  }
  if (std::ranges::count(steps, 0, &Value::bits) == 0) steps.push_back(fresh_step(0, steps, entropy));
  mend(sequence, entropy);
  entropy.sequence = nullptr;
}

void SequenceDomain::hand_over(const Value& maker, Value& user) const {
  bool is_placed = false;
  for_each_object(contract_, contract_.operations[user.bits].arguments, user.items.front(),
                  [&](const domain::Object& wanted, Value& object) {
                    if (is_placed || object.bits != 0 || !makes(maker, wanted.class_id)) return;
                    object.bits = label_of(maker);
                    is_placed = true;
                  });
}

void SequenceDomain::insert_step(Steps& steps, MutationSource& entropy) const {
  if (steps.size() >= kMostSteps) return;
  std::size_t source = entropy.below(steps.size());
  // Most often it works on an object that some step has made.
  for (int draws = 0; draws < 3 && !apis_.empty() && !is_maker(steps[source]); ++draws)
    source = entropy.below(steps.size());
  const std::optional<ClassId> made = objects_[steps[source].bits].made;
  const Choice& choice =
      made && !apis_[*made].users.empty() && (sharers_.empty() || !entropy.one_in(8)) ? apis_[*made].users : sharers_;
  std::size_t operation = choice.empty() || entropy.one_in(6) ? 0 : any_of(choice, entropy);
  // What only looks is tried after every sequence anyway.
  for (int draws = 0; draws < 2 && !choice.empty() && operation != 0 && contract_.operations[operation].is_observer &&
                      !objects_[operation].made;
       ++draws)
    operation = any_of(choice, entropy);
  if (is_avoided_[operation]) return;
  Value step = fresh_step(operation, steps, entropy);
  hand_over(steps[source], step);
  const std::size_t earliest = made ? source + 1 : 0;
  steps.insert(steps.begin() + earliest + entropy.below(steps.size() - earliest + 1), std::move(step));
}

void SequenceDomain::rearrange(Steps& steps, MutationSource& entropy) const {
  const std::size_t index = entropy.below(steps.size());
  switch (entropy.below(6)) {
    case 0:
    case 1: steps.erase(steps.begin() + index); break;
    case 2: std::swap(steps[index], any_of(steps, entropy)); break;
    case 3:
      // Another way to make the same kind of object, under the same label.
      if (const auto made = objects_[steps[index].bits].made; made && !apis_[*made].makers.empty()) {
        Value step = fresh_step(any_of(apis_[*made].makers, entropy), steps, entropy);
        step.bytes = steps[index].bytes;
        steps[index] = std::move(step);
      }
      break;
    default:
      // Buffers fill and counters wrap only when the same thing is done again and again.
      const std::size_t place = entropy.one_in(2) ? index + 1 : index + 1 + entropy.below(steps.size() - index);
      const bool varies = entropy.one_in(2);
      for (std::uint64_t copies = 1 + (entropy.one_in(3) ? entropy.below(8) : 0);
           copies > 0 && steps.size() < kMostSteps; --copies) {
        Value copy = steps[index];
        copy.bytes.front() = static_cast<char>(unused_label(steps));
        if (varies) arguments(copy.bits).mutate(copy.items.front(), entropy);
        steps.insert(steps.begin() + place, std::move(copy));
      }
  }
}

void SequenceDomain::mend(Value& sequence, MutationSource& entropy) const {
  mend(sequence.items, entropy, kFreeChoices);
}

void SequenceDomain::mend(Steps& steps, MutationSource& entropy, int freedom) const {
  for (std::size_t index = 0; !apis_.empty() && index < steps.size();) {
    const std::optional<ClassId> lacking =
        steps.size() < kMostSteps ? assign_objects(steps, index, freedom > 0, entropy) : std::nullopt;
    if (!lacking) {
      ++index;
      continue;
    }
    const Choice& makers = apis_[*lacking].makers;
    const std::size_t maker =
        freedom > 0 ? makers[std::min(entropy.below(makers.size()), entropy.below(2 * makers.size()))] : makers.front();
    steps.insert(steps.begin() + index, fresh_step(maker, steps, entropy, /*is_plain=*/freedom-- <= 0));
    hand_over(steps[index], steps[index + 1]);
  }
}

std::optional<ClassId> SequenceDomain::assign_objects(Steps& steps, std::size_t index, bool may_make,
                                                      MutationSource& entropy) const {
  if (objects_[steps[index].bits].taken.empty()) return std::nullopt;
  std::optional<ClassId> lacking;
  std::bitset<kLastLabel + 1> taken;
  const std::span earlier(steps.data(), index);
  for_each_object(
      contract_, contract_.operations[steps[index].bits].arguments, steps[index].items.front(),
      [&](const domain::Object& wanted, Value& object) {
        const auto fits = [&](const Value& step) { return makes(step, wanted.class_id); };
        if (lacking) return;
        if (const auto maker = std::ranges::find(earlier, object.bits, label_of);
            maker == earlier.end() || !fits(*maker)) {
          std::vector<std::uint8_t> labels;
          for (const Value& step : earlier) {
            if (fits(step) && !taken[label_of(step)]) labels.push_back(label_of(step));
          }
          const bool can_make = !apis_[wanted.class_id].makers.empty();
          const bool wants_its_own =
              may_make && can_make && entropy.one_in(wanted.passing == ObjectPassing::Kept ? 2 : 8);
          object.bits = labels.empty() || wants_its_own ? 0 : labels[late_index(labels.size(), entropy)];
          if (object.bits == 0 && wanted.is_nullable && (!can_make || (!may_make && steps[index].bits != 0)))
            object.state = State::Absent;
          if (object.bits == 0 && object.state == State::Present && can_make) lacking = wanted.class_id;
        }
        taken.set(object.bits);
      });
  return lacking;
}

void SequenceDomain::draw_observers(const Value& sequence, MutationSource& entropy, std::vector<Value>& steps) const {
  std::vector<std::pair<std::uint8_t, ClassId>> objects;
  for (const Value& step : sequence.items) {
    if (const auto made = objects_[step.bits].made) objects.emplace_back(label_of(step), *made);
  }
  std::size_t count = 0;
  const auto add = [&](std::size_t operation, std::uint8_t object) {
    Value& step = count < steps.size() ? steps[count] : steps.emplace_back();
    step.bits = operation;
    step.bytes.assign(1, static_cast<char>(kLastLabel - count++));
    step.items.resize(1);
    step.items.front().items.resize(1);
    step.items.front().items.front().bits = object;
    if (const auto made = objects_[operation].made) objects.emplace_back(label_of(step), *made);
  };
  for (std::size_t draw = 0; draw < kMostObservers && !objects.empty(); ++draw) {
    const auto [label, id] =
        entropy.one_in(2) ? any_of(objects, entropy) : objects[late_index(objects.size(), entropy)];
    const bool is_last = draw + 1 == kMostObservers;
    const Choice& choice = is_last ? apis_[id].destroyers : apis_[id].observers;
    if (const std::size_t operation = choice.empty() ? 0 : any_of(choice, entropy);
        !choice.empty() && !is_avoided_[operation])
      add(operation, label);
  }
  steps.resize(count);
}

}  // namespace equiv::harness
