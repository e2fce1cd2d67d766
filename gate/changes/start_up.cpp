#include "gate/changes/start_up.h"

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

using probe::Node;

// What an initialiser can use of the system's libraries to build objects of its own, with nothing else to show for it.
constexpr std::string_view kSelfContained =
    "__cxa_* __dso_handle __gxx_personality_v0 _Unwind_Resume _Zn* _Zd* _ZTI* _ZTV* _ZSt9terminatev "
    "_ZSt16__throw_* _ZSt17__throw_* _ZSt19__throw_* _ZSt20__throw_* _ZSt21__glibcxx_assert_fail* _ZSt24__throw_* "
    "_ZSt25__throw_* _ZSt28__throw_* _ZNSa* _ZNSt7__cxx1112basic_string* _ZNKSt7__cxx1112basic_string* _ZSt11_Hash_* "
    "_ZSt18_Rb_tree_* _ZSt28_Rb_tree_* _ZSt29_Rb_tree_* _ZNSt8__detail* _ZNKSt8__detail* _ZNSt8ios_base4Init* "
    "__libc_single_threaded calloc free malloc realloc memchr memcmp memcpy memmove memset strcmp strlen";

}  // namespace

bool runs_at_start_up(const Node& node) { return node.symbol->name == probe::kStartUpSymbol && !node.links.empty(); }

std::map<std::string, std::string> state_of(const Node& start_up) {
  std::map<std::string, std::string> state;
  std::vector<const Node*> pending{&start_up};
  std::set<const Node*> seen;
  while (!pending.empty()) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (!seen.insert(&node).second) continue;
    // Each unit that includes <iostream> has an __ioinit, which only sets up the standard streams.
    if (node.symbol->is_mutable && !node.symbol->name.ends_with("__ioinit"))
      state.emplace(node.identity(), node.readable_name());
    if (node.symbol->has_assembly) state.emplace(kOutside, "assembly");
    // What a variable leads to without naming it is the start-up code of the units that use it.
    if (!node.symbol->is_mutable) llvm::append_range(pending, node.unnamed);
    for (const auto& [reference, targets] : node.links) {
      if (targets.empty() && !is_listed(reference->name, kSelfContained))
        state.emplace(kOutside, readable_name(reference->name));
      llvm::append_range(pending, targets);
    }
  }
  return state;
}

}  // namespace equiv::gate
