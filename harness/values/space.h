// The inputs around a witness as a product of axes (core/model/input_axis.h), to be gone through or sampled evenly. The
// fuzzer's mutations are anything but even, so nothing here shares them.
//
// There is no such space where an input has no natural size: a sequence, a container, a string of any length.
#pragma once

#include <optional>
#include <vector>

#include "core/model/input_axis.h"
#include "harness/values/input.h"

namespace equiv::harness {

class InputSpace {
 public:
  // Its pointers are distinct and not null, so there is none around a witness with another kind. `inputs` must
  // outlive it.
  static std::optional<InputSpace> around(const Value& witness, const InputDomain& inputs);

  const std::vector<InputAxis>& axes() const { return axes_; }
  // Nothing if it is beyond counting one by one.
  std::optional<std::uint64_t> size() const;

  // Each reuses the storage of `input`, which must have come from origin(). It may be one that the contract refuses.
  const Value& origin() const { return origin_; }
  void set_to(std::uint64_t index, Value& input) const;
  void draw(MutationSource& entropy, Value& input) const;

  // For an axis that is no run.
  static std::uint64_t position_in(const InputAxis& axis, Value input);
  static void set_number(const InputAxis& axis, std::uint64_t position, Value& input);

 private:
  InputSpace(const InputDomain& inputs, Value witness) : domains_(&inputs.parts()), origin_(std::move(witness)) {}

  bool add(InputAxis axis, const Value& value);
  bool add_number(InputAxis axis);
  bool add_record(const InputAxis& record, const Value& value);
  bool add_run(InputAxis axis, const Value& value);
  template <class NextBits>
  void fill(const InputAxis& axis, std::uint64_t length, const NextBits& next_bits, Value& input) const;

  const Domains* domains_;
  Value origin_;
  std::vector<InputAxis> axes_;
};

}  // namespace equiv::harness
