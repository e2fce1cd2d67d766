#include "gate/user_flags.h"

#include <algorithm>
#include <array>

#include "core/model/obstacle.h"

namespace equiv::gate {
namespace {

constexpr std::array<std::string_view, 7> kPathOptions{"-include",   "-imacros", "-iquote", "-isystem",
                                                       "-idirafter", "-I",       "-L"};

std::string relocated(const fs::path& path, const fs::path& checkout, const Both<fs::path>& roots) {
  const fs::path absolute = fs::weakly_canonical(fs::absolute(path));
  for (const fs::path& inner : {checkout.empty() ? fs::path() : absolute.lexically_relative(checkout), path}) {
    if (inner.empty() || inner.is_absolute() || *inner.begin() == "..") continue;
    if (fs::exists(roots.before / inner) || fs::exists(roots.after / inner)) return inner;
  }
  // What is nowhere here may be a name for the include path to find, as in `-include limits`.
  return fs::exists(absolute) ? absolute : path;
}

}  // namespace

void take_user_flags(const Flags& flags, const fs::path& checkout, const Both<fs::path>& roots, Settings& settings) {
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    const auto* option =
        std::ranges::find_if(kPathOptions, [&](std::string_view name) { return flag->starts_with(name); });
    if (option != kPathOptions.end()) {
      std::string path = flag->substr(option->size());
      if (path.empty() && ++flag == flags.end())
        throw SetupError("the compiler flag " + std::string(*option) + " needs a path");
      if (path.empty()) path = *flag;
      append(*option == "-L" ? settings.link_flags : settings.compile_flags,
             {std::string(*option), relocated(path, checkout, roots)});
    } else if (flag->starts_with("-l") || flag->starts_with("-Wl,")) {
      settings.link_flags.push_back(*flag);
    } else if (!flag->starts_with('-') && (flag->ends_with(".a") || flag->ends_with(".so"))) {
      settings.link_flags.push_back(fs::absolute(*flag));
    } else if (*flag != "-c") {
      settings.compile_flags.push_back(*flag);
    }
  }
}

}  // namespace equiv::gate
