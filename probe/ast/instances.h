// Has Clang instantiate templates that the unit itself does not.
//
// The arguments are text, so they are parsed in an epilogue to the unit, where a dependent name takes any list
// unchecked:
//
//   template <class T> struct equiv_list_0 { typedef typename T::template of<int, 4> type; };
//
// Each function is then instantiated alone, once the unit has ended, so that an error tells against that request only.
// Clang makes no code after an error. Such a parse is a trial, to be run again with the requests that it granted.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/system/deadline.h"
#include "probe/ast/context.h"

namespace equiv::probe {

using Demands = std::map<const clang::Decl*, EmissionReason>;  // of the functions that the library does not ask for

class Instantiator {
 public:
  // Those that it has not come to by the deadline are left out.
  Instantiator(std::vector<Instantiation> requests, Deadline deadline);

  // Empty if there are no requests.
  std::string epilogue() const;

  // To be told of each error, with its line if it lies in the epilogue, and of each declaration that Clang finishes.
  void note_error(const std::string& message, std::optional<std::uint32_t> epilogue_line);
  void note_definition(const clang::Decl& declaration);

  // Fills in the index's refusals.
  void run(const Context& context);

  const Demands& demands() const { return demands_; }

 private:
  class Attempt;

  std::vector<Instantiation> requests_;
  Deadline deadline_;
  std::vector<std::string> lists_;                  // of arguments, one for each line of the epilogue
  std::map<std::string, std::string> list_errors_;  // by list
  Demands demands_;
  clang::Sema* sema_ = nullptr;  // while it runs
  std::string error_;            // the first since the attempt began
  // What was being instantiated at each error. Clang would not try it again, and so would not complain again.
  std::map<clang::Decl*, std::string> broken_;
};

// The name by which the epilogue's lines are known.
inline constexpr std::string_view kEpilogueName = "<instantiations>";

// The pattern and the arguments of a function that is an instantiation, or a member of one.
std::optional<Instantiation> instantiation_of(const clang::FunctionDecl& function);

// Those of the project's templates that the unit uses, whether or not it has errors.
std::vector<Instantiation> instantiations_in(const clang::ASTContext& ast);

}  // namespace equiv::probe
