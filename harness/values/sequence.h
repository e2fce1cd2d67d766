// A sequence of calls, one of which is of the judged function. Each step has a label, by which later steps name the
// object that it made. A mutation may leave a step without its objects; mending then finds or makes them.
//
// Whether an object is still there when its turn comes is for the runner to say, so any such list is valid.
// The methods that mutate have a file of their own.
#pragma once

#include <span>
#include <vector>

#include "harness/values/domain.h"

namespace equiv::harness {

inline std::uint8_t label_of(const Value& step) { return step.bytes.front(); }
inline const Value& arguments_of(const Value& step) { return step.items.front(); }

// Calls `visit` for each place in an input that names an object.
void for_each_object(const Contract& contract, FormId form, Value& value,
                     const std::function<void(const domain::Object&, Value&)>& visit);

class SequenceDomain {
 public:
  explicit SequenceDomain(const Domains& domains);

  Value simplest() const;
  bool accepts(const Value& sequence) const;
  void mutate(Value& sequence, MutationSource& entropy) const;
  void shrink(Value& sequence, const StillShows& still_shows) const;

  // The first and cheapest part of shrinking.
  void drop_steps(Value& sequence, const StillShows& still_shows) const;

  // Gives every step its objects.
  void mend(Value& sequence, MutationSource& entropy) const;
  // A few further steps that look at what the sequence has left behind. It reuses their storage.
  void draw_observers(const Value& sequence, MutationSource& entropy, std::vector<Value>& steps) const;
  // New steps may start from this one's arguments, so that what took long to get right is not lost.
  void remember(const Value& step, MutationSource& entropy);
  bool is_maker(const Value& step) const { return objects_[step.bits].made.has_value(); }
  // From here on the operation is not added to sequences, unless it makes objects.
  void avoid(std::size_t operation) { is_avoided_[operation] = true; }

 private:
  static constexpr std::size_t kMostSteps = 40;
  static constexpr std::size_t kMostObservers = 8;

  using Steps = std::vector<Value>;
  using Choice = std::vector<std::size_t>;  // of operations

  struct ClassApi {
    Choice makers;  // those that need the fewest calls before them come first
    Choice users;
    Choice observers;
    Choice destroyers;
  };

  const Domain& arguments(std::size_t operation) const { return domains_[contract_.operations[operation].arguments]; }
  void rank_makers();
  bool makes(const Value& step, ClassId wanted) const;
  Value fresh_step(std::size_t operation, const Steps& steps, MutationSource& entropy, bool is_plain = false) const;
  // The first of the user's objects that has no label, and is of a fitting class, becomes the maker's.
  void hand_over(const Value& maker, Value& user) const;
  void insert_step(Steps& steps, MutationSource& entropy) const;
  void rearrange(Steps& steps, MutationSource& entropy) const;
  // Returns the class of which the step at `index` needs one more.
  std::optional<ClassId> assign_objects(Steps& steps, std::size_t index, bool may_make, MutationSource& entropy) const;
  void mend(Steps& steps, MutationSource& entropy, int freedom) const;

  const Domains& domains_;
  const Contract& contract_;
  std::vector<Objects> objects_;  // by operation
  std::vector<ClassApi> apis_;
  Choice sharers_;  // those that take no object and make none
  std::vector<bool> is_avoided_;
  std::vector<std::vector<Value>> remembered_;  // arguments, by operation
};

}  // namespace equiv::harness
