// A `using` keeps a moved type's old name, but argument-dependent lookup goes by the namespace that declares the type:
//
//   namespace core { struct Slot; }
//   namespace lib { using core::Slot; void swap(Slot&, Slot&); }    `swap(a, b)` now calls std::swap
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/api/versions.h"

namespace equiv::probe::api {
namespace {

std::string scope_of(std::string_view name) {
  const std::size_t end = name.substr(0, name.find_first_of("<(")).rfind("::");
  return std::string(name.substr(0, end == std::string_view::npos ? 0 : end));
}

// The first function that one version finds for the type in its scope, and the other does not in its own; or null.
const Declaration* found_only_in(const Api& api, const std::string& scope, const Api& other,
                                 const std::string& other_scope, const std::string& type) {
  const auto found = llvm::find_if(api, [&](const Declaration& function) {
    if (function.kind != Kind::Function || function.needs_object || scope_of(function.name) != scope) return false;
    // Ordinary lookup finds a global function anyway, unless it is an operator or competes with the standard one.
    if (scope.empty() && function.uses.empty()) return false;
    const std::string word = function.name.substr(scope.empty() ? 0 : scope.size() + 2);
    const std::string counterpart = other_scope.empty() ? word : other_scope + "::" + word;
    return (mentions(function.signature, unqualified(type)) || mentions(function.signature, "type-parameter")) &&
           llvm::none_of(other, [&](const Declaration& one) {
             return one.entity == counterpart && one.signature == function.signature;
           });
  });
  return found != api.end() ? &*found : nullptr;
}

}  // namespace

void compare_argument_lookup(const Declaration& was, const Declaration& is, const Versions& versions,
                             Comparison& comparison) {
  const auto moved = versions.old_entities.find(is.entity);
  if (moved == versions.old_entities.end()) return;
  const Both<std::string> scopes{scope_of(moved->second), scope_of(is.entity)};
  if (scopes.before == scopes.after) return;
  const auto list = [&](const Declaration& function, const char* how) {
    comparison.differences.push_back(difference_between(
        was, is, {moved->second, is.entity + ", so a call with one " + how + " finds " + function.name}, "using"));
  };
  if (const Declaration* lost = found_only_in(versions.before, scopes.before, versions.after, scopes.after, is.entity))
    return list(*lost, "no longer");
  if (const Declaration* gained =
          found_only_in(versions.after, scopes.after, versions.before, scopes.before, is.entity))
    list(*gained, "now");
}

}  // namespace equiv::probe::api
