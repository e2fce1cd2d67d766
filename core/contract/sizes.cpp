#include "core/contract/sizes.h"

#include "core/contract/conventions.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

constexpr double kLargestObject = 0x1p40;

class Sizes {
 public:
  Sizes(const Function& function, const std::vector<ParameterOrField>& slots, const Form& frame,
        const Contract& contract)
      : function_(function), slots_(slots), frame_(frame), contract_(contract) {}

  std::vector<InputFact> gather() && {
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      if (is_free_size(i)) add_limits(i);
      if (form_of(i).points_to(PointerExtent::Guessed)) add_fit(i);
      if (is_size_by_address(i)) add_fit_by_address(i);
      const bool is_tested = slots_[i].use.before.has(Use::PositiveTested) && function_.name != "main";
      if (slots_[i].name == "argc" && frame_.members()[i].role == Role::Length && !is_tested)
        add(Claim::Less, {}, member_of(frame_, i), i);
    }
    return std::move(facts_);
  }

 private:
  const Form& form_of(std::uint32_t position) const { return contract_[frame_.members()[position].form]; }

  bool is_buffer(std::uint32_t position) const {
    const Form& form = form_of(position);
    return form.is<domain::Pointer>() && !form.points_to(PointerExtent::One) && !form.points_to(PointerExtent::Handle);
  }

  bool is_free_size(std::uint32_t position) const {
    return is_length(slots_[position]) && frame_.members()[position].role == Role::Free &&
           form_of(position).is<domain::Integer>() && form_of(position).rules.citations.empty() &&
           !has_word(slots_[position].name, "bit* nbits delta diff*");
  }

  bool is_size_by_address(std::uint32_t position) const {
    const Form& form = form_of(position);
    return form.points_to(PointerExtent::One) && contract_[form.element()].is<domain::Integer>() &&
           has_word(slots_[position].name, "len length size");
  }

  void add(Claim claim, Operand left, Operand right, std::uint32_t size) {
    facts_.push_back({claim, {std::move(left), std::move(right)}, Source::Name, slots_[size].name});
  }

  // A public function may be there to refuse a size that overflows, so only an internal one has an upper limit.
  void add_limits(std::uint32_t size) {
    const ParameterOrField& slot = slots_[size];
    bool is_of_memory = false;
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      is_of_memory |= is_buffer(i) && (slots_[i].use.before.bounded_by.contains(size) ||
                                       has_word(slot.name, "size len length cap capacity"));
    }
    if (!is_of_memory || form_of(size).rules.has_range) return;
    if (form_of(size).is_signed() && !slot.either(Use::SignTested) && !slot.use.before.has(Use::PositiveTested))
      add(Claim::AtMost, {}, member_of(frame_, size), size);
    if (!function_.is_public && form_of(size).size.before == sizeof(std::size_t))
      add(Claim::AtMost, member_of(frame_, size), {.number = kLargestObject}, size);
  }

  // Only one number is held to the buffer, since the function may be there to check the others against that one.
  void add_fit(std::uint32_t buffer) {
    // A string may end before its limit, as for strncmp.
    if (slots_[buffer].use.before.has(Use::Scanned)) return;
    std::optional<std::uint32_t> size;
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      if (!is_free_size(i) || !slots_[buffer].reaches(i)) continue;
      if (is_named_for(slots_[i], slots_[buffer]) || (!size && i > buffer)) size = i;
    }
    if (size) add(Claim::AtMost, member_of(frame_, *size), length_of(buffer), *size);
  }

  // As in get_path(buffer, &size). The code does not show which buffer it bounds, so its name or its place has to.
  void add_fit_by_address(std::uint32_t size) {
    const bool is_bare = words_of(slots_[size].name).size() == 1;
    for (std::uint32_t i = 0; i < size; ++i) {
      if (!form_of(i).points_to(PointerExtent::Guessed)) continue;
      if (!is_named_for(slots_[size], slots_[i]) && !(is_bare && i + 1 == size)) continue;
      const Operand number = member_of(frame_, size);
      if (contract_[form_of(size).element()].is_signed()) add(Claim::AtMost, {}, number, size);
      add(Claim::AtMost, number, length_of(i), size);
    }
  }

  Operand length_of(std::uint32_t buffer) const {
    Operand length = member_of(frame_, buffer);
    length.name.insert(0, "the length of ");
    return length;
  }

  const Function& function_;
  const std::vector<ParameterOrField>& slots_;
  const Form& frame_;
  const Contract& contract_;
  std::vector<InputFact> facts_;
};

}  // namespace

std::vector<InputFact> facts_of_sizes(const Function& function, const std::vector<ParameterOrField>& slots,
                                      const Form& frame, const Contract& contract) {
  return Sizes(function, slots, frame, contract).gather();
}

}  // namespace equiv::contract
