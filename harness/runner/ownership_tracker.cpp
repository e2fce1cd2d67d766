#include "harness/runner/ownership_tracker.h"

#include <algorithm>

#include "harness/runner/heap.h"
#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

bool changes_hands(const Form& form) {
  return form.is_passed(ObjectPassing::Kept) || form.is_passed(ObjectPassing::Spent) ||
         form.is_passed(ObjectPassing::Shared);
}

bool may_change(const Form& form) { return form.is_writable() || form.is_passed(ObjectPassing::Spent); }

bool points_to_freed(std::span<const std::byte> bytes) {
  const std::span words(reinterpret_cast<const void* const*>(bytes.data()), bytes.size() / sizeof(void*));
  return std::ranges::any_of(words, [](const void* word) { return Heap::instance().is_freed(word); });
}

ClassId class_of(const Form& form) { return form.as<domain::Object>().class_id; }
bool is_reference(const Form& form) { return form.name.ends_with('&'); }

}  // namespace

void OwnershipTracker::begin_input(Side side, const Module* variables) {
  side_ = side;
  variables_ = variables;
  is_lost_ = false;
  for (const std::uint8_t label : labels_) objects_[label] = {};
  labels_.clear();
}

void OwnershipTracker::begin_step(const Operation& operation, std::uint8_t label) {
  operation_ = &operation;
  label_ = label;
  uses_.clear();
  product_form_ = nullptr;
  is_refused_ = is_lost_;
  Heap::instance().begin_step();
}

std::byte* OwnershipTracker::take(const Form& form, std::uint8_t label) {
  if (form.is_made_by_call()) {
    std::byte* blank = Heap::instance().allocate_zeroed(
        form.is_passed(ObjectPassing::Blank) ? contract_.classes[class_of(form)].size[side_] : sizeof(void*));
    offer(form, blank);
    return blank;
  }
  if (!may_take(form, label)) {
    is_refused_ = true;
    return nullptr;
  }
  uses_.push_back({&form, label});
  return objects_[label].address + contract_.base_offset(objects_[label].id, class_of(form)).value()[side_];
}

bool OwnershipTracker::may_take(const Form& form, std::uint8_t label) const {
  const Object& object = objects_[label];
  if (object.address == nullptr || Heap::instance().is_freed(object.address) ||
      !contract_.base_offset(object.id, class_of(form)))
    return false;
  if (object.is_view && form.is_writable() && form.is_passed(ObjectPassing::Lent)) return false;
  if (object.is_moved_from && operation_->kind != Operation::Kind::Destruct) return false;
  for (const auto& [earlier, other] : uses_) {
    if (objects_[other].address == object.address && (may_change(form) || may_change(*earlier))) return false;
    // Nothing may come to own its own owner.
    if ((changes_hands(form) && descends_from(other, label)) ||
        (changes_hands(*earlier) && descends_from(label, other)))
      return false;
  }
  // A destructor that is not the object's own may not be virtual.
  if (operation_->kind == Operation::Kind::Destruct && object.id != class_of(form)) return false;
  if (form.is_passed(ObjectPassing::Held))
    return !uses_.empty() && object.owner == uses_.front().label && !object.may_destroy && is_within_owner(object);
  return form.is_passed(ObjectPassing::Spent) ? object.may_destroy
                                              : !form.is_passed(ObjectPassing::Kept) || object.may_give;
}

// The call that was to store it may have refused to.
bool OwnershipTracker::is_within_owner(const Object& object) const {
  Heap& heap = Heap::instance();
  const std::span owner = heap.allocation_around(objects_[object.owner].address);
  const std::span own = heap.allocation_around(object.address);
  return owner.empty() || own.empty() || owner.data() == own.data() ||
         heap.leads_to(owner, Heap::Sought::Address, object.address);
}

bool OwnershipTracker::descends_from(std::uint8_t label, std::uint8_t ancestor) const {
  for (std::size_t hops = 0; label != 0 && hops < labels_.size(); ++hops) {
    label = objects_[label].owner;
    if (label == ancestor) return true;
  }
  return false;
}

bool OwnershipTracker::is_used(std::uint8_t label) const { return std::ranges::count(uses_, label, &Use::label) > 0; }

void OwnershipTracker::offer(const Form& form, const std::byte* address) {
  if (product_form_ != nullptr) return;
  product_form_ = &form;
  product_ = const_cast<std::byte*>(address);
}

void OwnershipTracker::end_step(bool has_returned, bool has_succeeded) {
  retire_borrowed();
  for (const Use& use : uses_) settle(use);
  if (!uses_.empty() && uses_.front().form->is_writable()) inherit_tie(objects_[uses_.front().label]);
  if (Heap::instance().has_freed_in_step()) retire_dangling();
  if (product_form_ == nullptr || !has_returned) return;
  const ObjectPassing passing = product_form_->as<domain::Object>().passing;
  if (passing == ObjectPassing::Received) product_ = load_pointer(product_);
  if (product_ != nullptr && (has_succeeded || (passing != ObjectPassing::Blank && passing != ObjectPassing::Received)))
    enrol(*product_form_, product_);
}

void OwnershipTracker::settle(const Use& use) {
  Object& object = objects_[use.label];
  const ObjectPassing passing = use.form->as<domain::Object>().passing;
  if (passing == ObjectPassing::Kept || passing == ObjectPassing::Shared) {
    object.may_destroy = object.may_give = false;
    object.is_tied = passing == ObjectPassing::Kept;
    object.owner = use.label != uses_.front().label ? uses_.front().label : label_;
  }
  if (passing != ObjectPassing::Spent) return;
  if (object.is_in_place && use.form->name.ends_with("&&")) {
    object.is_moved_from = true;
    return;
  }
  if (object.is_in_place && operation_->kind == Operation::Kind::Destruct) Heap::instance().release(object.address);
  object.address = nullptr;
  for (const std::uint8_t label : labels_) {
    if (descends_from(label, use.label) && !objects_[label].may_destroy) objects_[label].address = nullptr;
  }
}

// A copy of a view, or something that has been handed one, lasts no longer than the view does.
void OwnershipTracker::inherit_tie(Object& heir) const {
  for (const Use& use : uses_) {
    const Object& source = objects_[use.label];
    if (!heir.is_in_place || !source.is_tied || !source.is_in_place || source.id != heir.id) continue;
    // It can keep track of only one owner.
    if (heir.is_tied && heir.owner != source.owner) heir.address = nullptr;
    heir.is_tied = true;
    heir.owner = source.owner;
  }
}

void OwnershipTracker::retire_borrowed() {
  for (const std::uint8_t label : labels_) {
    Object& object = objects_[label];
    const bool is_receiver = !uses_.empty() && uses_.front().label == label;
    if (!object.may_destroy && !is_receiver && std::ranges::count(operation_->destroys, object.id) > 0)
      object.address = nullptr;
    if (!object.is_tied || operation_->only_looks || is_used(label)) continue;
    if (std::ranges::any_of(uses_,
                            [&](const Use& use) { return use.form->is_writable() && descends_from(label, use.label); }))
      object.address = nullptr;
  }
}

void OwnershipTracker::retire_dangling() {
  Heap& heap = Heap::instance();
  const bool has_spent =
      std::ranges::any_of(uses_, [](const Use& use) { return use.form->is_passed(ObjectPassing::Spent); });
  // The library still knows of an object that the caller has destroyed, so nothing is safe any more.
  is_lost_ = has_spent && variables_ != nullptr && std::ranges::any_of(variables_->variables(), [&](auto variables) {
               return heap.leads_to(variables, Heap::Sought::FreedInStep);
             });
  // A call cannot bring a struct up to date that it gets by value.
  for (const auto& [form, label] : uses_) {
    if (form->is_by_value()[side_] && objects_[label].is_in_place &&
        points_to_freed(heap.allocation_around(objects_[label].address)))
      objects_[label].address = nullptr;
  }
  for (const std::uint8_t label : labels_) {
    Object& object = objects_[label];
    // A copy is meant to outlive its original. If it does not, that is the library's fault.
    const auto is_of_its_kind = [&](const Use& use) {
      return objects_[use.label].id == object.id && objects_[use.label].is_in_place;
    };
    const bool stands_alone = object.is_in_place && object.may_destroy && operation_->kind != Operation::Kind::Call &&
                              std::ranges::any_of(uses_, is_of_its_kind);
    if (object.address == nullptr || is_used(label) || stands_alone) continue;
    if (heap.leads_to(heap.allocation_around(object.address), Heap::Sought::FreedInStep)) object.address = nullptr;
  }
}

bool OwnershipTracker::is_held(const std::byte* address) const {
  Heap& heap = Heap::instance();
  const auto leads_there = [&](std::span<const std::byte> start) {
    return heap.leads_to(start, Heap::Sought::Address, address);
  };
  return std::ranges::any_of(labels_,
                             [&](std::uint8_t label) {
                               const std::span start = heap.allocation_around(objects_[label].address);
                               return (!start.empty() && start.data() == heap.allocation_around(address).data()) ||
                                      leads_there(start);
                             }) ||
         (variables_ != nullptr && std::ranges::any_of(variables_->variables(), leads_there));
}

void OwnershipTracker::enrol(const Form& form, std::byte* address) {
  Heap& heap = Heap::instance();
  Object made{.address = address, .id = class_of(form), .owner = uses_.empty() ? std::uint8_t{0} : uses_.front().label};
  made.is_in_place =
      form.is_passed(ObjectPassing::Blank) || (form.is_passed(ObjectPassing::Given) && form.is_by_value()[side_]);
  // As with realloc, the result takes the place of the argument, whether or not it has moved.
  for (const Use& use : uses_) {
    Object& argument = objects_[use.label];
    const bool is_succeeded = argument.id == made.id && use.form->is_writable() && !is_reference(*use.form) &&
                              !is_reference(form) && (argument.address == address || heap.is_freed(argument.address));
    if (!is_succeeded) continue;
    if (use.label == made.owner) made.owner = argument.owner;
    made.is_in_place = argument.is_in_place && argument.address == address;
    argument.address = nullptr;
  }

  if (made.is_in_place) {
    // An iterator or a view leads back into the object that it came from.
    const bool is_from_other = !uses_.empty() && objects_[uses_.front().label].id != made.id;
    made.is_tied = is_from_other && heap.leads_to(heap.allocation_around(address), Heap::Sought::OlderThanStep);
    made.may_destroy = made.may_give = true;
    if (!made.is_tied) made.owner = 0;
    inherit_tie(made);
  } else {
    const bool may_be_own =
        form.is_passed(ObjectPassing::Given) || (!form.is_passed(ObjectPassing::Shared) && !is_reference(form) &&
                                                 form.is_writable() && !form.is_by_value()[side_]);
    made.may_destroy = may_be_own && !heap.allocation_around(address).empty() && !is_held(address);
    made.may_give = made.may_destroy || form.is_passed(ObjectPassing::Given);
    made.is_tied = !made.may_give && !form.is_passed(ObjectPassing::Shared);
  }
  const auto is_lent_as_const = [&](const Use& use) {
    return !use.form->is_writable() && objects_[use.label].id == made.id;
  };
  made.is_view = !made.is_in_place && std::ranges::any_of(uses_, is_lent_as_const) && made.may_destroy &&
                 heap.leads_to(heap.allocation_around(address), Heap::Sought::OlderThanStep);
  // What was handed out as const stays so.
  made.is_view |= !made.is_in_place && !form.is_writable();
  objects_[label_] = made;
  labels_.push_back(label_);
}

}  // namespace equiv::harness
