// Pairs the two versions' type layouts (Shapes) into value domains that hold for both (Forms). Each method throws
// Blocked if the types do not pair up, or if no valid value of them can be made. The methods are spread over files by
// what they make: forms.cpp has numbers and records, and each of the *_forms.cpp one further kind.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/contract/pointers.h"
#include "core/model/contract.h"
#include "core/model/subject.h"

namespace equiv::contract {

// The structs that are taken for objects although their fields can be seen.
struct OpaqueStructs {
  std::map<std::string, std::string> records;  // each with the evidence against filling it freely
  std::set<std::string> initialisers;          // the symbols of the functions that make one from zeroed memory
  std::set<std::string> finishers;             // and of those after which one is not used again
  std::set<std::string> readable;              // the records whose fields callers still read
  std::set<std::string> counted;               // the records that go by value, and hold a counted reference
  std::set<std::string> interfaces;            // the abstract classes that only callers implement
};

// Thrown for a parameter that could be passed if its struct were promoted.
class NeedsOpaqueStruct : public ObstacleError {
 public:
  NeedsOpaqueStruct(const ObstacleError& blocked, std::string name) : ObstacleError(blocked), record(std::move(name)) {}

  std::string record;
};

class FormBuilder {
 public:
  FormBuilder(const Both<Subject>& subjects, const OpaqueStructs& promotions, Contract& contract)
      : subjects_(subjects), promotions_(promotions), contract_(contract), forms_(contract.forms) {}

  FormId arguments(const std::vector<ParameterOrField>& parameters);
  // Something that is only ever looked at. `what` names it in messages.
  FormId output(const Both<Type>& type, const std::string& what);
  // Nothing, rather than an exception, unless it is modest plain data.
  std::optional<FormId> pointer_free(const Both<Type>& type);
  FormId hidden(Both<std::uint64_t> size = {});
  // `type` is FILE, or the name of an iostream.
  FormId stream(const std::string& type);
  FormId stub(const Both<const Import*>& import);
  // What a handler can read of an exception, beyond its text. Nothing, if that is nothing.
  std::optional<FormId> thrown(const Both<Type>& type);
  // The operations by which callers set and read the public fields of an object.
  std::vector<Operation> field_operations(const Both<Type>& object);

  // The object that it is, or points to, or is a handle for.
  std::optional<Type> object_in(const Type& type) const;

 private:
  // Where a value stands.
  struct Place {
    std::string what;
    bool is_input = true;
    bool is_writable = false;           // the caller sees what the function stores there
    bool is_read_back = false;          // an input that is compared again after the call
    int depth = 0;                      // how many records lie around it
    std::span<const Comment> comments;  // of the parameter or the field that it is, or lies in
  };

  FormId add(Form form);
  // With the name and the size of that type.
  FormId add(domain::Kind kind, const Both<Type>& type, bool is_input = false);
  // Hidden from the fuzzer although it matters, so that no proof may pass over it: the form is not plain.
  FormId unexamined(Both<std::uint64_t> size);
  FormId value(const Both<Type>& type, const Place& place);
  domain::Enum enumeration(const Both<Type>& type, const Place& place) const;
  FormId retyped(const ParameterOrField& slot, const Place& place);
  FormId record(const Both<Type>& type, const Place& place);
  FormId plain_union(const Both<Type>& type, const Place& place);
  std::vector<ParameterOrField> field_slots(const Both<Type>& type, const Place& place) const;
  Form members(std::vector<ParameterOrField> slots, const Place& place, bool are_fields);
  FormId member(const ParameterOrField& slot, const PointerMeaning& meaning, const Place& place, bool is_field);
  FormId parameter(const std::vector<ParameterOrField>& slots, std::size_t position, const PointerMeaning& meaning,
                   const Place& place);

  FormId lent(const ParameterOrField& slot, Side lender, const Place& place);
  FormId input_pointer(const ParameterOrField& slot, const PointerMeaning& meaning, const Place& place, bool is_field);
  void require_fillable(const ParameterOrField& slot, const PointerMeaning& meaning, const Place& place,
                        bool is_field) const;
  FormId inner_pointer(const Both<Type>& type, const Place& place);
  FormId output_pointer(const Both<Type>& type, const Place& place, bool is_output_only = false);
  // Positions, from 1, of the lengths that the function is given, and of those that it writes.
  struct Lengths {
    std::vector<std::uint64_t> given;
    std::vector<std::uint64_t> told;
  };
  Lengths lengths_among_parameters() const;
  std::optional<FormId> returned_array(const Both<Type>& type);
  FormId cell(FormId inner, const ParameterOrField& slot);
  FormId byte(bool is_character = false);
  FormId bytes(std::uint64_t most, bool is_writable, bool is_text = false);

  FormId standard(const Both<Type>& type, const Place& place);
  domain::Container container(const Both<Type>& type, const Place& place);
  FormId part_of_container(const Both<Type>& part, ContainerFamily family, const Place& place);
  std::optional<FormId> iteration(const Both<Type>& object);

  std::optional<FormId> implementation(const Both<Type>& interface);
  FormId callback_pointer(const ParameterOrField& slot, const Place& place);
  Form callback(const Both<std::vector<Type>>& signature, const Place& place);
  FormId compared(Both<Type> type, const Place& place);
  FormId callback_result(const Both<Type>& type, const Place& place);
  void add_callback_parameter(const Both<std::vector<Type>>& signature, std::size_t position, const Place& place,
                              domain::Callback& callback, domain::Record& answer);

  FormId variadic(const ParameterOrField& slot);

  std::optional<FormId> object_parameter(const std::vector<ParameterOrField>& slots, std::size_t position);
  FormId object(const Both<Type>& type, ObjectPassing passing, const Place& place);
  ObjectPassing passing_of(const std::vector<ParameterOrField>& slots, std::size_t position) const;
  bool consumes(const Type& record) const;
  ClassId class_of(const Both<Type>& object);
  bool is_object(const Type& type) const;
  bool is_handle(const Type& type) const;
  bool is_library_built(const std::string& name) const;
  bool works_on_objects() const;

  const Both<Subject>& subjects_;
  const OpaqueStructs& promotions_;
  Contract& contract_;
  std::vector<Form>& forms_;
  std::map<std::pair<const Shape*, const Shape*>, FormId> output_records_;
};

inline constexpr Both<std::uint64_t> kPointerSize{sizeof(void*), sizeof(void*)};

inline Both<std::uint64_t> sizes_of(const Both<Type>& type) { return {type.before->size, type.after->size}; }

Both<std::vector<Type>> parts_of(const Both<Type>& type);
Both<std::vector<std::string>> spellings_of(const Both<std::vector<Type>>& types);
inline Both<Type> part_at(const Both<std::vector<Type>>& parts, std::size_t position) {
  return {parts.before[position], parts.after[position]};
}

// Whether it is of that kind, or has a field or an element that is.
template <class Kind>
bool holds(const Type& type) {
  return holds_any(*type.table, type.id, [](const Shape& shape) { return shape.is<Kind>(); });
}

bool holds_opaque(const Type& type);
bool allocates(const Subject& subject);

// Whether its own bytes are all that there is to it.
inline bool is_flat(const Type& type) { return !holds<layout::Pointer>(type) && !holds_opaque(type); }

[[noreturn]] void refuse_change(const Both<Type>& type, const std::string& what);
[[noreturn]] void refuse_object(const std::string& what, const std::string& evidence, RemedyTarget culprit = {});
[[noreturn]] void refuse_type(const std::string& what, const Type& type);

}  // namespace equiv::contract
