#include "probe/compile/origin_macros.h"

#include <algorithm>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"

namespace equiv::probe {
namespace {

Flags macros_of_level(std::string_view level) {
  if (level.empty() || level == "-O0") return {};
  Flags macros{"-D__OPTIMIZE__", "-U__NO_INLINE__"};
  if (is_listed(level, "-Os -Oz")) macros.emplace_back("-D__OPTIMIZE_SIZE__");
  return macros;
}

}  // namespace

Flags origin_macros_for(const Flags& flags, const std::set<std::string>& sources, const Tree& tree) {
  Flags macros = pinned_origin_flags();
  for (const std::string& flag : macros_of_level(last_of(flags, "-O*"))) {
    const auto tests_it = [&](const std::string& path) { return mentions(tree.text(path), flag.substr(2)); };
    if (std::ranges::any_of(sources, tests_it)) macros.push_back(flag);
  }
  return macros;
}

bool sets_origin_macro(const std::string& flag) {
  Flags all = pinned_origin_flags();
  append(all, pinned_line_flags());
  append(all, macros_of_level("-Os"));
  return std::ranges::count(all, flag) > 0;
}

}  // namespace equiv::probe
