#include "gate/changes/api_functions.h"

#include <algorithm>

namespace equiv::gate {
namespace {

using probe::Callable;
using Callables = std::vector<const Callable*>;

// The one with the same symbol, or else the only one of that name whose symbol has gone: its signature has changed.
const Callable* old_version_of(const Callable& now, const Both<probe::RelatedApi>& all) {
  const auto symbol_of = [](const Callable* callable) -> const std::string& { return callable->function->symbol; };
  const Callables& earlier = all.before.callables;
  if (const auto same = std::ranges::find(earlier, now.function->symbol, symbol_of); same != earlier.end())
    return *same;
  const auto unpaired = for_both([&](Side side) {
    Callables namesakes;
    std::ranges::copy_if(all[side].callables, std::back_inserter(namesakes), [&](const Callable* callable) {
      return callable->function->name == now.function->name && !callable->function->is_instantiation &&
             std::ranges::count(all[other(side)].callables, callable->function->symbol, symbol_of) == 0;
    });
    return namesakes;
  });
  return unpaired.before.size() == 1 && unpaired.after.size() == 1 ? unpaired.before.front() : nullptr;
}

}  // namespace

std::vector<ApiFunction> ApiFunctions::of(const Both<const probe::Node*>& nodes) {
  const std::scoped_lock lock(mutex_);
  Both<probe::RelatedApi> all{.before = programs_.before->api_index().around(*nodes.before)};
  all.after = programs_.after->api_index().around(*nodes.after, all.before.share_state);
  std::vector<ApiFunction> api_functions;
  for (const Callable* now : all.after.callables) {
    const Callable* was = old_version_of(*now, all);
    if (was == nullptr) continue;
    ApiFunction& known = known_[{was, now}];
    if (!known.subjects) {
      known.subjects = std::make_shared<const Both<Subject>>(
          Both<Subject>{programs_.before->subject_of(*was), programs_.after->subject_of(*now)});
      known.is_affected = was->node != nullptr && now->node != nullptr && detector_.is_affected({was->node, now->node});
    }
    api_functions.push_back(known);
    api_functions.back().shares_state = all.after.share_state.contains(now) || all.before.share_state.contains(was);
  }
  return api_functions;
}

}  // namespace equiv::gate
