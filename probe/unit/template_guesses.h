// Plausible arguments for a template that nothing instantiates, from how its parameters are named and used:
//
//   template <class u16_iterator, class Out> Out narrow(u16_iterator first, u16_iterator last, Out result);
//
// gives <const unsigned short *, int *>. A guess need not compile; the compiler has the last word.
#pragma once

#include <optional>
#include <set>

#include "probe/unit/generics.h"

namespace equiv::probe {

struct TemplateParameter {
  std::string name;
  bool is_type = false;
  bool is_pack = false;
  bool has_default = false;
  std::vector<std::string> values;  // that one which is no type can take

  // The rest is about the variables of exactly that type.
  std::set<std::string> variables;
  bool is_dereferenced = false;
  bool is_written_through = false;
  bool is_indexed = false;
  bool has_members = false;
  bool may_be_a_class = false;    // they are moved, or added by reference, and no number shows what that does
  std::optional<unsigned> arity;  // if they are called
};

// Takes the parameters of each enclosing template, outermost first. There are at most four places to fill.
std::vector<Alternatives> guess_arguments(const std::vector<std::vector<TemplateParameter>>& levels);

}  // namespace equiv::probe
