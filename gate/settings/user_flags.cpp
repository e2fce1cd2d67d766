#include "gate/settings/user_flags.h"

#include <algorithm>
#include <array>

#include "core/model/obstacle.h"

namespace equiv::gate {
namespace {

constexpr std::array<std::string_view, 7> kPathOptions{"-include",   "-imacros", "-iquote", "-isystem",
                                                       "-idirafter", "-I",       "-L"};

std::string relocated(const fs::path& path, const fs::path& checkout, const Both<const probe::Tree*>& trees) {
  const fs::path absolute = fs::weakly_canonical(fs::absolute(path));
  for (const fs::path& inner : {checkout.empty() ? fs::path() : absolute.lexically_relative(checkout), path}) {
    if (inner.empty() || inner.is_absolute() || *inner.begin() == "..") continue;
    const auto has_it = [&](Side side) { return trees[side]->has_file(inner) || trees[side]->has_folder(inner); };
    if (std::ranges::any_of(kSides, has_it)) return inner;
  }
  // What is nowhere here may be a name for the include path to find, as in `-include limits`.
  return fs::exists(absolute) ? absolute : path;
}

}  // namespace

void take_user_flags(const Flags& flags, const fs::path& checkout, const Both<const probe::Tree*>& trees,
                     Flags& compile_flags, Flags& link_flags) {
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    const auto* option =
        std::ranges::find_if(kPathOptions, [&](std::string_view name) { return flag->starts_with(name); });
    if (option != kPathOptions.end()) {
      std::string path = flag->substr(option->size());
      if (path.empty() && ++flag == flags.end())
        throw SetupError("the compiler flag " + std::string(*option) + " needs a path");
      if (path.empty()) path = *flag;
      append(*option == "-L" ? link_flags : compile_flags, {std::string(*option), relocated(path, checkout, trees)});
    } else if (flag->starts_with("-l") || flag->starts_with("-Wl,")) {
      link_flags.push_back(*flag);
    } else if (!flag->starts_with('-') && (flag->ends_with(".a") || flag->ends_with(".so"))) {
      link_flags.push_back(fs::absolute(*flag));
    } else if (*flag != "-c") {
      compile_flags.push_back(*flag);
    }
  }
}

void expose_libraries(const Flags& link_flags, const Both<const probe::Tree*>& trees) {
  for (std::size_t i = 1; i < link_flags.size(); ++i) {
    if (link_flags[i - 1] != "-L") continue;
    const fs::path folder = (fs::path(link_flags[i]) / "").lexically_normal().parent_path();
    for (const Side side : kSides) {
      for (const fs::path path : trees[side]->files()) {
        if (path.parent_path() == (folder == "." ? "" : folder) && path.filename().string().starts_with("lib"))
          trees[side]->expose(path);
      }
    }
  }
}

}  // namespace equiv::gate
