#include "core/contract/pointers.h"

#include <algorithm>
#include <ranges>

#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

constexpr std::string_view kLengthWords =
    "n len length size sz count cnt num nbytes bytes nmemb nelem nitems cap capacity argc";
constexpr std::string_view kLengthSuffixes = "len length size count";
constexpr std::string_view kPlaceWords =
    "pos position offset off index idx cursor head tail top used start end max alloc avail left";
constexpr std::string_view kCapacityWords = "cap capacity max";
constexpr std::string_view kUnitWords = "el elem* item* member* nmemb word* block* record* row* col* bit*";
constexpr std::string_view kEndWords = "end last limit stop";
constexpr std::string_view kStartWords = "start begin first";

bool is_named(const ParameterOrField& slot, std::string_view list) {
  return has_word(slot.name + ' ' + slot.old_name, list);
}

bool is_integer(const ParameterOrField& slot) {
  return are_both<layout::Integer>(slot.type) && !slot.type.before->is_character() && !slot.type.after->is_character();
}

// As len, buflen and buf_size do for buf, and table_size does not.
bool is_named_only_for(const ParameterOrField& length, const ParameterOrField& buffer) {
  return words_of(length.name).size() == 1 || length.name.starts_with(buffer.name);
}

bool is_text(const ParameterOrField& slot) {
  return slot.type.before.element()->is_character() || slot.type.after.element()->is_character();
}

bool is_buffer(const ParameterOrField& slot) {
  if (!slot.is_pointer() || slot.type.after->is_reference() || slot.is_object) return false;
  const Type element = slot.type.after.element();
  if (element->is_opaque() && !slot.either(Use::Indexed))
    return slot.type.after->is_iterator() && element->family() != ContainerFamily::Vector &&
           element->family() != ContainerFamily::Nodes && element->family() != ContainerFamily::Text;
  if (slot.type.after->is_iterator() || slot.is_cursor) return true;
  if (element->is<layout::Pointer>()) return slot.either(Use::Indexed) || slot.type.after->points_to_const();
  const bool is_bytes = element->is<layout::Void>() || (element->is<layout::Integer>() && element->size == 1);
  return slot.either(Use::Indexed) || (slot.either(Use::Escapes) && !element->is<layout::Record>()) ||
         (is_bytes && slot.is_read());
}

// The old version says what callers have been able to pass.
bool is_moved(const ParameterOrField& slot) {
  if (!slot.is_pointer() || !slot.use.before.has(Use::Moved) || slot.is_object || slot.is_cursor) return false;
  return slot.type.before.element()->is<layout::Void, layout::Integer, layout::Float>();
}

std::uint64_t declared_count(const ParameterOrField& slot) {
  return slot.declared_count.before != 0 ? slot.declared_count.before : slot.declared_count.after;
}

bool are_ordered(const std::vector<ParameterOrField>& slots, std::uint32_t a, std::uint32_t b) {
  return slots[a].use.before.ordered_with.contains(b) || slots[a].use.after.ordered_with.contains(b);
}

bool are_equated(const std::vector<ParameterOrField>& slots, std::uint32_t a, std::uint32_t b) {
  return slots[a].use.before.equated_with.contains(b) || slots[a].use.after.equated_with.contains(b);
}

// As in `rgb[3 * i]` for each i below n. Where only one version goes so far, that may be the very bug.
bool outgrows(const ParameterOrField& buffer, std::uint32_t length) {
  bool is_seen = false;
  for (const Side side : kSides) {
    const Bounds& bounds = buffer.use[side].bounded_by;
    const auto found = bounds.find(length);
    if (found == bounds.end() || found->second == kUnknownFactor) continue;
    if (found->second <= std::max(1.0, static_cast<double>(buffer.type[side].element()->size))) return false;
    is_seen = true;
  }
  return is_seen;
}

class Reader {
 public:
  Reader(const std::vector<ParameterOrField>& slots, bool are_fields)
      : slots_(slots), are_fields_(are_fields), meanings_(slots.size()) {}

  std::vector<PointerMeaning> read() && {
    for (std::size_t i = 0; i < slots_.size(); ++i) meanings_[i] = slots_[i].stated.value_or(PointerMeaning());
    for (std::uint32_t i = 0; i + 1 < slots_.size(); ++i) {
      const bool is_reversed =
          slots_[i].is_cursor && slots_[i + 1].is_pointer() && is_named(slots_[i + 1], kStartWords);
      is_reversed ? pair(i + 1, i, Role::End, low_mask(31)) : pair_range(i, i + 1);
    }
    // As in advance(it, n, end).
    for (std::uint32_t i = 0; i + 2 < slots_.size(); ++i) {
      if (slots_[i].is_cursor && is_unpaired(i + 2)) pair_range(i, i + 2);
    }
    pair_lengths(&Reader::bounds);
    pair_lengths(&Reader::stands_beside);
    for (std::uint32_t i = 1; i < slots_.size() && !are_fields_; ++i) pair_groups(i);
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].is_pointer() && !slots_[i].is_object && is_unpaired(i)) read_alone(slots_[i], meanings_[i]);
    }
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      for (std::uint32_t earlier = 0; earlier < i; ++earlier) relate(earlier, i);
    }
    allow_overlap();
    return std::move(meanings_);
  }

 private:
  bool is_unpaired(std::uint32_t i) const {
    return !slots_[i].stated && meanings_[i].role == Role::Free && meanings_[i].extent != PointerExtent::Sized;
  }

  bool point_to_same_type(std::uint32_t a, std::uint32_t b) const {
    return slots_[a].is_pointer() && slots_[b].is_pointer() &&
           slots_[a].type.after->element() == slots_[b].type.after->element();
  }

  bool ends_old_run(std::uint32_t end, std::uint32_t begin) const {
    const PointerUse& use = slots_[begin].use.before;
    return use.ordered_with.contains(end) ||
           (use.equated_with.contains(end) && use.has(Use::Indexed) && !slots_[end].use.before.has(Use::Followed));
  }

  void pair(std::uint32_t buffer, std::uint32_t measure, Role role, std::uint64_t most) {
    const ParameterOrField& slot = slots_[buffer];
    if (slot.stated || slots_[measure].stated) return;
    meanings_[measure] = {.role = role, .partner = buffer};
    // The old version says what callers have had to pass.
    const bool needs_terminator =
        slot.use.before.has(Use::Scanned) || (is_text(slot) && slot.use.before.has(Use::Escapes));
    const bool is_list =
        slot.type.after.element()->is<layout::Pointer>() && (slot.either(Use::Listed) || slot.name == "argv");
    const bool is_terminated = (needs_terminator && is_text(slot)) || is_list;
    // Names propose a pair. A proof rests on it only if the old version's own accesses go that far.
    const bool is_needed = role == Role::End ? ends_old_run(measure, buffer) : !are_fields_ && slot.reaches(measure);
    meanings_[buffer] = {.extent = PointerExtent::Sized,
                         .count = most,
                         .is_terminated = is_terminated,
                         .is_extent_guessed = is_terminated || !is_needed,
                         .may_be_longer = slot.either(Use::Measured)};
  }

  void pair_range(std::uint32_t begin, std::uint32_t end) {
    if (!point_to_same_type(begin, end) || !is_unpaired(begin) || slots_[begin].is_object) return;
    const bool is_only_a_limit =
        are_ordered(slots_, begin, end) && slots_[begin].either(Use::Followed) && !slots_[end].is_read();
    if (!is_named(slots_[end], kEndWords) && !is_only_a_limit) return;
    const bool are_compared = are_ordered(slots_, begin, end) || are_equated(slots_, begin, end);
    if (is_buffer(slots_[begin]) || are_compared) pair(begin, end, Role::End, low_mask(31));
  }

  // The code shows that the number decides how far the pointer reaches.
  bool bounds(std::uint32_t length, std::uint32_t buffer) const {
    const Both<PointerUse>& use = slots_[buffer].use;
    return !are_fields_ && (use.before.bounded_by.contains(length) || use.after.bounded_by.contains(length));
  }

  // The code shows nothing either way, since it reads only at fixed places; or these are fields, which say more by
  // their order than parameters do.
  bool stands_beside(std::uint32_t length, std::uint32_t buffer) const {
    const ParameterOrField& slot = slots_[buffer];
    const ParameterOrField& measure = slots_[length];
    if (are_fields_) return (length == buffer + 1 || buffer == length + 1) && (is_buffer(slot) || !slot.is_read());
    if (measure.name == "argc") return buffer == length + 1;
    if (length != buffer + 1 || slot.use.before.has(Use::Roams)) return false;
    const bool is_plainly_length =
        measure.type.after->size == sizeof(std::size_t) || is_named(measure, kLengthSuffixes);
    if (is_buffer(slot)) return is_plainly_length && is_named_only_for(measure, slot);
    // Only its first element is touched, which an empty buffer would not have.
    if (slot.either(Use::Written) || slot.type.after.element()->is<layout::Record>() ||
        slot.type.after.element()->is_opaque())
      return false;
    return is_plainly_length || slot.type.after->points_to_const();
  }

  // Each length takes the nearest buffer that fits, and of two as near, the one before it.
  void pair_lengths(bool (Reader::*fits)(std::uint32_t length, std::uint32_t buffer) const) {
    for (std::uint32_t distance = 1; distance < slots_.size(); ++distance) {
      for (const bool is_after : {true, false}) {
        for (std::uint32_t i = 0; i + distance < slots_.size(); ++i) {
          const auto [length, buffer] = is_after ? std::pair(i + distance, i) : std::pair(i, i + distance);
          if (slots_[buffer].is_pointer() && !slots_[buffer].is_object && is_length(slots_[length]) &&
              (this->*fits)(length, buffer))
            pair_length(buffer, length);
        }
      }
    }
  }

  // In (src, dst, srcSize), nothing says how long dst is, although srcSize decides how far it is written.
  bool is_of_another(std::uint32_t length, std::uint32_t buffer) const {
    const auto is_its_own = [&](const ParameterOrField& slot) {
      return is_buffer(slot) && is_named_for(slots_[length], slot);
    };
    return !are_fields_ && !is_its_own(slots_[buffer]) && std::ranges::any_of(slots_, is_its_own);
  }

  void pair_length(std::uint32_t buffer, std::uint32_t length) {
    const ParameterOrField& slot = slots_[buffer];
    if (!is_unpaired(buffer) || !is_unpaired(length)) return;
    if (declared_count(slot) > 0 || slot.type.after->is_reference() || is_of_another(length, buffer)) return;
    const std::optional<std::uint32_t> other = measure_before(length, buffer);
    if (other || outgrows(slot, length)) {
      meanings_[length].is_part_of_length = meanings_[other.value_or(length)].is_part_of_length = true;
      return;
    }
    if (!has_second_dimension(buffer, length)) pair_whole_length(buffer, length);
  }

  void pair_whole_length(std::uint32_t buffer, std::uint32_t length) {
    const ParameterOrField& measure = slots_[length];
    const std::uint64_t bits = measure.bit_width != 0 ? measure.bit_width : measure.type.before->size * 8;
    pair(buffer, length, Role::Length, low_mask(measure.type.before->is_signed() ? bits - 1 : bits));
    if (slots_[buffer].is_cursor) return;
    meanings_[length].is_length_a_hint = measure.either(Use::SignTested);
    meanings_[length].may_be_negative = measure.either(Use::SignTested) || measure.use.before.has(Use::PositiveTested);
  }

  // Several buffers, and from `middle` on their lengths: (source, dest, compressedSize, maxOutputSize).
  void pair_groups(std::uint32_t middle) {
    std::uint32_t first = middle;
    std::uint32_t end = middle;
    while (first > 0 && is_buffer(slots_[first - 1])) --first;
    while (end < slots_.size() && is_length(slots_[end])) ++end;
    const auto has_own_subject = [&](std::uint32_t length) {
      return !is_listed(slots_[length].name, kLengthWords) && !has_word(slots_[length].name, kUnitWords);
    };
    if (middle - first < 2 || end - middle < 2 || !std::ranges::all_of(std::views::iota(middle, end), has_own_subject))
      return;
    for (std::uint32_t buffer = first; buffer < middle; ++buffer) {
      for (std::uint32_t length = middle; length < end; ++length) {
        if (is_named_for(slots_[length], slots_[buffer])) pair_in_group(buffer, length);
      }
    }
    for (std::uint32_t buffer = first, length = middle; buffer < middle && length < end; ++buffer, ++length) {
      if (!slots_[buffer].type.before->points_to_const() ||
          !has_word(slots_[length].name, "cap capacity min max out* dst dest*"))
        pair_in_group(buffer, length);
    }
  }

  // The length of a buffer that is written may be only how much of it is in use, unless it is called a capacity.
  void pair_in_group(std::uint32_t buffer, std::uint32_t length) {
    const ParameterOrField& slot = slots_[buffer];
    if (!is_unpaired(buffer) || !is_unpaired(length) || declared_count(slot) > 0 || outgrows(slot, length) ||
        (!slot.type.before->points_to_const() && !is_named(slots_[length], kCapacityWords)))
      return;
    pair_whole_length(buffer, length);
    meanings_[buffer].is_extent_guessed = true;
  }

  // In (base, size, count) or (text, count, offset), the number beside the pointer is not its whole length.
  bool has_second_dimension(std::uint32_t buffer, std::uint32_t length) const {
    const std::size_t next = std::max(buffer, length) + 1;
    const bool measures_next_buffer = next + 1 < slots_.size() && is_buffer(slots_[next + 1]);
    return next < slots_.size() && is_length(slots_[next]) && !measures_next_buffer;
  }

  // Nor is the last number of (ptr, size, count) or (text, offset, count), though that of (buf, used, capacity) is.
  std::optional<std::uint32_t> measure_before(std::uint32_t length, std::uint32_t buffer) const {
    if (is_named(slots_[length], kCapacityWords)) return std::nullopt;
    for (std::uint32_t between = buffer + 1; between < length; ++between) {
      if (measures_memory(slots_[between]) && is_unpaired(between) && bounds(between, buffer)) return between;
    }
    return std::nullopt;
  }

  static void read_alone(const ParameterOrField& slot, PointerMeaning& meaning) {
    const bool is_byte = slot.type.before.element()->is<layout::Integer>() && slot.type.before.element()->size == 1;
    const bool is_const = slot.type.before->points_to_const() && slot.type.after->points_to_const();
    const bool may_grow = !is_const && (slot.either(Use::Written) || slot.either(Use::Escapes));
    if (slot.type.after->is_reference()) return;
    const bool is_list = slot.use.before.has(Use::Listed) && slot.type.before.element()->is<layout::Pointer>();
    if (declared_count(slot) > 0 && !is_list &&
        !(is_text(slot) && (slot.either(Use::Scanned) || slot.either(Use::Escapes)))) {
      meaning = {.extent = PointerExtent::Counted,
                 .count = declared_count(slot),
                 .is_extent_guessed = slot.declared_count.before == 0};
    } else if (is_list || (is_text(slot) && slot.use.before.has(Use::Scanned) && !may_grow)) {
      meaning = {.extent = PointerExtent::String, .is_terminated = true};
    } else if (is_text(slot) || is_buffer(slot)) {
      meaning = {.extent = PointerExtent::Guessed,
                 .is_terminated = is_text(slot) || (is_byte && slot.either(Use::Scanned)),
                 .is_extent_guessed = slot.either(Use::Indexed)};
    }
  }

  void relate(std::uint32_t earlier, std::uint32_t later) {
    PointerMeaning& meaning = meanings_[later];
    if ((meaning.role == Role::End && meaning.partner == earlier) || (slots_[earlier].stated && slots_[later].stated))
      return;
    const bool are_moved = is_moved(slots_[earlier]) && is_moved(slots_[later]);
    if (are_ordered(slots_, earlier, later) && !slots_[later].is_object && !are_moved) {
      throw ObstacleError(Reason::UnsupportedType,
                          slots_[earlier].name + " and " + slots_[later].name + " seem to point into one buffer",
                          RemedyTarget{RemedyTarget::Kind::Parameters, {slots_[earlier].name, slots_[later].name}});
    }
    const bool are_alike = meaning.extent == meanings_[earlier].extent && meaning.count == meanings_[earlier].count;
    if (are_equated(slots_, later, earlier) && are_alike && point_to_same_type(earlier, later) &&
        is_unpaired(earlier) && is_unpaired(later)) {
      meaning.role = Role::MayAlias;
      meaning.partner = earlier;
    }
  }

  // With more than two, nothing says which go together.
  void allow_overlap() {
    std::vector<std::uint32_t> moved;
    for (std::uint32_t i = 0; i < slots_.size(); ++i) {
      if (is_moved(slots_[i]) && !slots_[i].stated) moved.push_back(i);
    }
    if (moved.size() != 2) return;
    const bool is_first_written = slots_[moved[0]].use.before.has(Use::Written);
    const auto [target, source] = is_first_written ? std::pair(moved[0], moved[1]) : std::pair(moved[1], moved[0]);
    const auto width = [&](std::uint32_t i) {
      return std::max<std::uint64_t>(slots_[i].type.before.element()->size, 1);
    };
    PointerMeaning& meaning = meanings_[target];
    // The source's contents would take the place of a terminator.
    const bool is_exact_string = meaning.is_terminated && meaning.extent != PointerExtent::Guessed;
    if (is_exact_string || width(target) != width(source) || meanings_[source].role == Role::End ||
        (meaning.role != Role::Free && (meaning.role != Role::MayAlias || meaning.partner != source)))
      return;
    meaning.may_overlap = true;
    meaning.partner = source;
  }

  const std::vector<ParameterOrField>& slots_;
  bool are_fields_;
  std::vector<PointerMeaning> meanings_;
};

}  // namespace

bool ParameterOrField::reaches(std::uint32_t length) const {
  const auto found = use.before.bounded_by.find(length);
  return found != use.before.bounded_by.end() &&
         (found->second == kUnknownFactor || found->second >= static_cast<double>(type.before.element()->size));
}

void find_cursors(std::vector<ParameterOrField>& parameters) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    ParameterOrField& slot = parameters[i];
    if (!slot.is_pointer() || slot.is_object) continue;
    const Both<Type> inner = elements_of(slot.type);
    const auto is_its_other_end = [&](std::size_t other) {
      return other < parameters.size() && parameters[other].type.after.id == inner.after.id &&
             (is_named(parameters[other], kEndWords) || (other == i + 1 && is_named(parameters[other], kStartWords)));
    };
    if (!are_both<layout::Pointer>(inner) || !(is_its_other_end(i + 1) || is_its_other_end(i + 2))) continue;
    slot.is_cursor = true;
    slot.cursor_type = slot.type.after->name;
    slot.type = inner;
    // A test for null is of the cell, and a step back stays in the range.
    for (const Side side : kSides) {
      slot.use[side] = slot.use[side].after_shift();
      slot.use[side].add(Use::Followed);
    }
  }
}

std::vector<PointerMeaning> meanings_of(const std::vector<ParameterOrField>& slots, bool are_fields) {
  return Reader(slots, are_fields).read();
}

bool is_length(const ParameterOrField& slot) {
  const auto has_suffix = [&](std::string_view suffix) { return slot.name.ends_with(suffix); };
  return is_integer(slot) &&
         (is_named(slot, kLengthWords) || std::ranges::any_of(split(kLengthSuffixes, ' '), has_suffix));
}

bool is_named_for(const ParameterOrField& length, const ParameterOrField& buffer) {
  const bool is_prefix = buffer.name.size() > 1 && length.name.starts_with(buffer.name);
  return is_prefix || has_word(length.name, buffer.name);
}

bool measures_memory(const ParameterOrField& slot) {
  return is_length(slot) || (is_integer(slot) && is_named(slot, kPlaceWords));
}

}  // namespace equiv::contract
