// Pairs the Shapes of two versions into Forms. Each method throws Blocked if the types do not pair up, or if no
// valid value of them can be made from the outside.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/contract/pointers.h"
#include "core/model/contract.h"
#include "core/model/subject.h"

namespace equiv::contract {

class FormBuilder {
 public:
  FormBuilder(const Both<Subject>& subjects, std::vector<Form>& forms) : subjects_(subjects), forms_(forms) {}

  FormId arguments(const std::vector<Slot>& parameters);
  // Something that is only ever looked at. `what` names it in messages.
  FormId output(const Both<Type>& type, const std::string& what);
  // Nothing, rather than an exception, unless it is modest plain data.
  std::optional<FormId> pointer_free(const Both<Type>& type);
  FormId hidden(Both<std::uint64_t> size = {});

 private:
  // Where a value stands.
  struct Place {
    std::string what;
    bool is_input = true;
    bool is_writable = false;   // the caller sees what the function stores there
    bool is_read_back = false;  // an input that is compared again after the call
  };

  FormId add(Form form);
  FormId value(const Both<Type>& type, const Place& place);
  FormId retyped(const Slot& slot, const Place& place);
  FormId lent(const Slot& slot, Side lender, const Place& place);
  FormId record(const Both<Type>& type, const Place& place);
  std::vector<Slot> field_slots(const Both<Type>& type, const Place& place) const;
  Form members(const std::vector<Slot>& slots, const Place& place, bool are_fields);
  FormId input_pointer(const Slot& slot, const Meaning& meaning, const Place& place, bool is_field);
  FormId output_pointer(const Both<Type>& type, const Place& place, bool is_output_only = false);
  bool is_library_built(const Type& type) const;

  const Both<Subject>& subjects_;
  std::vector<Form>& forms_;
  std::map<std::pair<const Shape*, const Shape*>, FormId> output_records_;
};

}  // namespace equiv::contract
