// Where a function is written says little about what its callers write. With these in a public header,
//
//   namespace lib { inline namespace v2 { int f(); }  using detail::clamp;  using Buffer = detail::Buffer<char>; }
//
// they write lib::f, lib::clamp and lib::Buffer::size, and the last two are public although they lie in `detail`.
// So names are found as a caller finds them: from the global scope inwards, through what the public headers give.
// Macros are ignored, and so is a member that is reached only through the result of a call.
#pragma once

#include <map>
#include <string>

#include "core/system/files.h"
#include "probe/ast/context.h"
#include "probe/unit/unit_index.h"

namespace equiv::probe {

// Whether it is meant to be included by one other file, and not by callers.
bool is_fragment(const fs::path& header);

// Whether it is named as namespaces are whose contents are not for callers.
bool is_internal_namespace(const clang::Decl& declaration);

// The class whose members a type gives; of one that is not instantiated, its template's.
const clang::CXXRecordDecl* class_of(clang::QualType type);

struct PublicName {
  std::string path;
  std::string header;
  bool is_reexported = false;  // some way to it leads through a `using`, an alias or a derived class
};

using PublicNames = std::map<const clang::Decl*, PublicName>;  // by canonical declaration

// The names that the headers of one unit give; the shortest, where there are several.
PublicNames public_names_in(const Context& context);

// The names that any unit of a program gives. The one that defines a function need not include the header that
// exports it.
class ProgramNames {
 public:
  // The units must outlive it.
  explicit ProgramNames(const UnitIndexes& units);

  // A function of that unit, with the best name that it has anywhere, and public if it is so anywhere.
  Function complete(Function function, const UnitIndex& index) const;

 private:
  const UnitIndexes& units_;
  std::multimap<std::string, const Function*> known_;
};

// The same units, but for copies of those that define something which only another unit shows to be public.
UnitIndexes with_reexports_public(const UnitIndexes& units);

}  // namespace equiv::probe
