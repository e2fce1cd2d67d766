// The objects of one sequence, and what the caller may still do with each. A fault that the driver caused would be no
// witness, so a step is left out unless it is plainly allowed. Ownership is learnt from the heap as the calls run:
//
//   a result that nothing else leads to is the caller's, to destroy or to give away; any other is borrowed
//   what is borrowed from an object is gone when that object is changed
//   what leads to memory that a call has just freed is gone, unless that call was given its address
//
// Each version decides for itself. Where they decide differently, nothing further is compared.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "core/model/contract.h"
#include "harness/runner/module.h"
#include "harness/values/memory.h"

namespace equiv::harness {

class OwnershipTracker {
 public:
  explicit OwnershipTracker(const Contract& contract) : contract_(contract) {}

  // `variables` is null if the module has none that matter.
  void begin_input(Side side, const Module* variables);
  void begin_step(const Operation& operation, std::uint8_t label);

  // The address to pass. After a refusal, is_refused() holds until the next step.
  std::byte* take(const Form& form, std::uint8_t label);
  bool is_refused() const { return is_refused_; }
  bool has_made(std::uint8_t label) const { return std::ranges::count(labels_, label) > 0; }
  // Only the first of a step counts.
  void offer(const Form& form, const std::byte* address);

  // `has_succeeded` is false if the call threw, or returned what looks like an error.
  void end_step(bool has_returned, bool has_succeeded);

 private:
  struct Object {
    std::byte* address = nullptr;  // null when it is gone
    ClassId id = 0;
    std::uint8_t owner = 0;  // the object that it came from, or went to
    bool may_destroy = false;
    bool may_give = false;
    bool is_tied = false;      // it lasts only until its owner is changed
    bool is_in_place = false;  // it lies in memory that the caller provided
    bool is_moved_from = false;
    bool is_view = false;  // to change it would be to change something that is const
  };

  struct Use {
    const Form* form = nullptr;
    std::uint8_t label = 0;
  };

  bool may_take(const Form& form, std::uint8_t label) const;
  bool is_within_owner(const Object& object) const;
  bool descends_from(std::uint8_t label, std::uint8_t ancestor) const;
  bool is_used(std::uint8_t label) const;
  void settle(const Use& use);
  void inherit_tie(Object& heir) const;
  void retire_borrowed();
  void retire_dangling();
  void enrol(const Form& form, std::byte* address);
  bool is_held(const std::byte* address) const;

  const Contract& contract_;
  Side side_ = Side::Old;
  const Module* variables_ = nullptr;
  std::array<Object, kLastLabel + 1> objects_{};
  std::vector<std::uint8_t> labels_;  // of those that have been made
  bool is_lost_ = false;

  const Operation* operation_ = nullptr;
  std::uint8_t label_ = 0;
  std::vector<Use> uses_;
  const Form* product_form_ = nullptr;
  std::byte* product_ = nullptr;
  bool is_refused_ = false;
};

}  // namespace equiv::harness
