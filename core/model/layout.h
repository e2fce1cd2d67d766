// Compares the two versions' type layouts. Code alone does not show that two fields or two enumerators have changed
// places: `return p->a` and `return p->b` can compile to the same instructions. Equal code means equal behaviour only
// where the layouts agree as well.
#pragma once

#include <span>

#include "core/model/shape.h"
#include "core/model/side.h"
#include "core/model/subject.h"

namespace equiv {

// Whether the same bits mean the same in both types, and in all that they point to. Fields and enumerators may
// come, go or be renamed, so long as none that stays has moved.
bool layouts_agree(const Type& before, const Type& after);

// Whether a field is named as those are that only hold space for later ones.
bool is_named_as_reserved(std::string_view field, bool is_array);

// Whether it is the last, follows the greatest of the others, and is named as the COUNT of `enum { A, B, COUNT }` is.
// Such an enumerator is not meant as a value.
bool only_counts(const layout::Enumerator& enumerator, std::span<const layout::Enumerator> all);

// Whether it points to char, to its signed or unsigned kin, or to void. The bytes are the same by any of these names.
bool is_byte_pointer(const Type& type);

// Whether both are pointers, through which a caller would read the same bytes as different numbers.
bool leads_to_other_numbers(const Both<Type>& type);

// Whether the layouts agree for the parameters and results of two functions, and each default argument is kept.
bool layouts_agree(const Both<const Function*>& functions, const Both<std::shared_ptr<const ShapeTable>>& shapes);

// The fields and enumerators that both versions have, but at different offsets or with different values.
std::set<std::string> moved_members(const Both<std::vector<const Unit*>>& units);

// Whether the code of either version names such a member.
bool names_moved_member(const Both<Subject>& subjects);

// Whether the layouts agree for two functions, the public globals that they reach, and the members that they name.
bool layouts_agree(const Both<Subject>& subjects);

}  // namespace equiv
