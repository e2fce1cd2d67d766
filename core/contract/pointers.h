// What each pointer among a function's parameters, or a struct's fields, means: a string, a buffer and its length,
// a range, a single object, or a buffer whose size nobody states.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/contract.h"
#include "core/model/function.h"

namespace equiv::contract {

using PointerExtent = domain::PointerExtent;
using ObjectPassing = domain::ObjectPassing;
using Role = domain::Member::Role;

template <class Kind>
bool are_both(const Both<Type>& type) {
  return type.before->is<Kind>() && type.after->is<Kind>();
}

inline Both<Type> elements_of(const Both<Type>& type) { return {type.before.element(), type.after.element()}; }

struct PointerMeaning {
  Role role = Role::Free;
  std::uint32_t partner = 0;
  PointerExtent extent = PointerExtent::One;
  std::uint64_t count = 0;
  bool is_terminated = false;
  bool is_extent_guessed = false;  // as in domain::Pointer
  bool is_length_a_hint = false;   // a negative one may stand for another length, such as that of a string
  bool may_be_longer = false;      // than its length says, as where a length of 0 means "up to the terminator"
  bool is_part_of_length = false;  // a free number on which the size of a generous buffer depends
  // As in domain::Member.
  bool may_overlap = false;
  bool may_be_negative = false;
  std::vector<std::uint32_t> dimensions;
};

// A parameter or a field, in both versions.
struct ParameterOrField {
  std::string name;
  std::string old_name;
  Both<Type> type;
  Both<PointerUse> use;
  Both<std::uint64_t> bit_offset;
  std::uint32_t bit_width = 0;
  Both<std::uint64_t> declared_count;
  bool is_object = false;
  bool is_cursor = false;  // the pointer that `type` describes is passed by reference, or by its address
  std::string cursor_type;
  std::optional<PointerMeaning> stated;  // by the user, which settles it
  std::span<const Comment> comments;     // the old version's

  bool is_pointer() const { return are_both<layout::Pointer>(type); }
  bool either(Use kind) const { return use.before.has(kind) || use.after.has(kind); }
  // Whether the old version's own accesses go as far as the number at that position says. One that is scaled down
  // counts something smaller.
  bool reaches(std::uint32_t length) const;
  // Whether anything looks behind the pointer, or might.
  bool is_read() const {
    return either(Use::Followed) || either(Use::Indexed) || either(Use::Escapes) || either(Use::Freed);
  }
};

// In (const char *&at, const char *end), the first is one end of a range, which the function may move.
void find_cursors(std::vector<ParameterOrField>& parameters);

// One for each slot. Throws ObstacleError where pointers are related in a way that it cannot tell.
std::vector<PointerMeaning> meanings_of(const std::vector<ParameterOrField>& slots, bool are_fields);

// Whether it is an integer whose name speaks of a size.
bool is_length(const ParameterOrField& slot);

// As srcSize and len_src are for src.
bool is_named_for(const ParameterOrField& length, const ParameterOrField& buffer);

// Whether it is an integer whose name speaks of a size or a place in a buffer.
bool measures_memory(const ParameterOrField& slot);

}  // namespace equiv::contract
