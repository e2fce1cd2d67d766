#include "gate/builds/target_edits.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/build/flag_sorter.h"

namespace equiv::gate {
namespace {

using probe::Build;
using probe::Role;
using probe::Target;
using Names = std::vector<std::string>;

// Parts of the C and C++ runtimes, which define what they define whether or not they are named.
constexpr std::string_view kRuntimeLibraries = "atomic c dl gcc gcc_s m pthread rt stdc++ stdc++fs util";

Names shared_with(Names names, const Names& others) {
  const std::set<std::string_view> known(others.begin(), others.end());
  std::erase_if(names, [&](const std::string& name) { return !known.contains(name); });
  return names;
}

void merge(const Target& part, Target& whole) {
  for (const auto list : {&Target::sources, &Target::libraries}) {
    const std::set<std::string> known((whole.*list).begin(), (whole.*list).end());
    llvm::copy_if(part.*list, std::back_inserter(whole.*list), [&](const auto& name) { return !known.contains(name); });
  }
  append(whole.options, part.options);
  if (part.stands_for_users()) whole.include_folders.insert(part.include_folders.begin(), part.include_folders.end());
}

class Comparer {
 public:
  Comparer(const Both<const Build*>& builds, const Both<const probe::Tree*>& trees) : builds_(builds), trees_(trees) {
    for (const Side side : kSides) {
      for (const probe::Compilation& compilation : builds[side]->compilations)
        compiled_[side].insert(compilation.source);
      for (const Target& target : builds[side]->targets) {
        own_files_.insert(target.name);
        if (target.role != Role::Auxiliary) merge(target, targets_[side][target.name]);
      }
    }
  }

  std::vector<std::string> compare() && {
    note_difference("the build", "flag", {builds_.before->unjudged, builds_.after->unjudged});
    note_difference("the build", "step", {builds_.before->steps, builds_.after->steps});
    note_withdrawn_headers();
    note_withdrawn_targets();
    Both<Target> unpaired;
    for (const Side side : kSides) {
      for (const auto& [name, target] : targets_[side]) {
        if (!targets_[other(side)].contains(name)) {
          merge(target, unpaired[side]);
        } else if (side == Side::New) {
          compare(name, {&targets_.before.at(name), &target});
        }
      }
    }
    note_archived_sources();
    // Where targets have both come and gone, they may have been renamed.
    if (!unpaired.before.sources.empty() && !unpaired.after.sources.empty())
      compare("a renamed target", {&unpaired.before, &unpaired.after});
    return std::move(edits_);
  }

 private:
  void compare(const std::string& name, const Both<const Target*>& targets) {
    const auto those = [&](Names Target::* list, const auto& counts) {
      return for_both([&](Side side) {
        std::set<std::string> names;
        llvm::copy_if(targets[side]->*list, std::inserter(names, names.end()), counts);
        return names;
      });
    };
    note_difference(name, "option", those(&Target::options, [&](const auto& one) { return can_matter(one); }));
    note_withdrawn_folders(name, targets);
    if (llvm::is_contained(targets.before->libraries, "m") && !llvm::is_contained(targets.after->libraries, "m") &&
        needs_libm(*targets.after))
      edits_.push_back(fmt::format("{} loses the library m", name));
    note_difference(name, "library", those(&Target::libraries, [&](const auto& one) { return is_outside(one); }));
    // A source that enters or leaves the whole build is judged by the functions that it brings or takes.
    note_difference(name, "input", those(&Target::sources, [&](const std::string& source) {
                      return compiled_.before.contains(source) == compiled_.after.contains(source);
                    }));

    const auto order_of = [&](Names Target::* list, const auto& counts) {
      return for_both([&](Side side) {
        Names names = shared_with(targets[side]->*list, targets[other(side)]->*list);
        std::erase_if(names, std::not_fn(counts));
        return names;
      });
    };
    note_order(name, order_of(&Target::libraries, [](const auto& one) { return !is_listed(one, kRuntimeLibraries); }));
    if (!order_of(&Target::sources, [](const std::string&) { return true; }).same())
      note_order(name, order_of(&Target::sources, [&](const auto& source) { return depends_on_order(source); }));
  }

  void note_withdrawn_headers() {
    for (const fs::path header : builds_.before->installed) {
      const auto still_has_it = [&](const fs::path& place) {
        return place.filename() == header.filename() || place == "." ||
               header.native().starts_with((place / "").native());
      };
      if (trees_.after->files().contains(header) && llvm::none_of(builds_.after->installed, still_has_it))
        edits_.push_back(fmt::format("the build no longer installs {}", header.string()));
    }
  }

  // Users link a library, and run a program, by the name of its file.
  void note_withdrawn_targets() {
    for (const Target& was : builds_.before->targets) {
      const auto is_it = [&](const Target& is) { return is.name == was.name && is.is_installed; };
      if (was.is_installed && (was.kind != Target::Kind::Program || was.role != Role::Auxiliary) &&
          llvm::none_of(builds_.after->targets, is_it))
        edits_.push_back(fmt::format("the build no longer installs {}", was.name));
      const auto is_alike = [&](const Target& is) { return is.name == was.name && is.kind == was.kind; };
      if (is_library_for_users(was) && llvm::none_of(builds_.after->targets, is_alike))
        edits_.push_back(fmt::format("the build no longer makes the library {}", was.name));
    }
  }

  // Objects, and archives that go into another library, are only parts of one unless they are installed.
  bool is_library_for_users(const Target& target) const {
    if (target.kind == Target::Kind::Program || target.role == Role::Auxiliary || target.name.ends_with(".o"))
      return false;
    const auto takes_it = [&](const Target& whole) {
      return whole.kind != Target::Kind::Program && whole.role != Role::Auxiliary &&
             llvm::any_of(whole.libraries, [&](const std::string& one) { return "lib" + one + ".a" == target.name; });
    };
    return target.is_installed || llvm::none_of(builds_.before->targets, takes_it);
  }

  void note_withdrawn_folders(const std::string& name, const Both<const Target*>& targets) {
    for (const std::string& folder : targets.before->include_folders) {
      const auto is_in_it = [&](const std::string& header) {
        return folder == "." || header.starts_with(folder + '/');
      };
      if (!targets.after->include_folders.contains(folder) &&
          (folder.starts_with(probe::kGeneratedFolder)
               ? llvm::any_of(llvm::make_first_range(builds_.after->generated), is_in_it)
               : has_header(is_in_it)))
        edits_.push_back(fmt::format("{} loses the include folder {}", name, folder));
    }
  }

  bool has_header(llvm::function_ref<bool(const std::string&)> fits) const {
    return llvm::any_of(trees_.after->files(), [&](const std::string& path) {
      return probe::kind_of(path) == probe::FileKind::Header && trees_.after->owner_of(path) == probe::Owner::Library &&
             fits(path);
    });
  }

  // A definition that is handed to users counts if a header may read it: the library's, or the system's.
  bool can_matter(const std::string& option) const {
    if (!option.starts_with("-D")) return true;
    const std::string macro = option.substr(2, option.find_first_of("=(") - 2);
    const auto names_it = [&](const std::string& text) { return mentions(text, macro); };
    return is_listed(macro, "_* NDEBUG") || llvm::any_of(llvm::make_second_range(builds_.after->generated), names_it) ||
           has_header([&](const std::string& header) { return names_it(trees_.after->text(header)); });
  }

  // A C++ link brings it in unasked.
  bool needs_libm(const Target& target) const {
    const auto includes_it = [&](const std::string& path) {
      return llvm::any_of(split("math.h tgmath.h complex.h fenv.h", ' '),
                          [&](std::string_view header) { return mentions(trees_.after->text(path), header); });
    };
    return llvm::none_of(target.sources, [&](const std::string& source) { return is_cxx(source); }) &&
           (llvm::any_of(target.sources, includes_it) || has_header(includes_it));
  }

  bool is_cxx(const std::string& source) const {
    return llvm::any_of(builds_.after->compilations, [&](const probe::Compilation& one) {
      return one.source == source && one.language == Language::Cxx;
    });
  }

  bool is_outside(const std::string& library) const {
    return !is_listed(library, kRuntimeLibraries) && llvm::none_of(split(".a .la .so", ' '), [&](auto extension) {
      return own_files_.contains(fmt::format("lib{}{}", library, extension));
    });
  }

  // An archive gives the linker only the members that something names, and such a source may be named by nothing.
  void note_archived_sources() {
    const auto is_archived = [&](const std::string& source, Side side) {
      return llvm::any_of(targets_[side], [&](const auto& entry) {
        return entry.first.ends_with(".a") && llvm::is_contained(entry.second.sources, source);
      });
    };
    for (const auto& [name, target] : targets_.before) {
      const auto now = targets_.after.find(name);
      if (now != targets_.after.end() && now->second.libraries == target.libraries) continue;
      for (const std::string& source : target.sources) {
        if (is_archived(source, Side::New) && !is_archived(source, Side::Old) && depends_on_order(source))
          edits_.push_back(fmt::format("{} now reaches its users through an archive", source));
      }
    }
  }

  // Of weak definitions the first wins. Constructor functions and C++'s initialisers run in the order of the link.
  bool depends_on_order(const std::string& source) const {
    if (is_cxx(source)) return true;
    const std::string& text = trees_.after->text(source);
    return llvm::any_of(split("weak __weak __weak__ WEAK __WEAK constructor __constructor__", ' '),
                        [&](std::string_view word) { return mentions(text, word); });
  }

  void note_difference(const std::string& holder, std::string_view kind, const Both<std::set<std::string>>& names) {
    for (const Side side : {Side::New, Side::Old}) {
      for (const std::string& name : names[side]) {
        const bool only_allows_more = side == Side::New && name == probe::kPositionIndependent;
        if (!names[other(side)].contains(name) && !only_allows_more)
          edits_.push_back(fmt::format("{} {} the {} {}", holder, side == Side::New ? "gains" : "loses", kind, name));
      }
    }
  }

  void note_order(const std::string& holder, const Both<Names>& names) {
    const auto [was, is] = std::ranges::mismatch(names.before, names.after);
    if (is != names.after.end()) edits_.push_back(fmt::format("{} now links {} before {}", holder, *is, *was));
  }

  Both<const Build*> builds_;
  Both<const probe::Tree*> trees_;
  Both<std::set<std::string>> compiled_;
  Both<std::map<std::string, Target>> targets_;
  std::set<std::string> own_files_;
  std::vector<std::string> edits_;
};

}  // namespace

std::vector<std::string> target_edits(const Both<const Build*>& builds, const Both<const probe::Tree*>& trees) {
  return Comparer(builds, trees).compare();
}

bool is_unread_input(const Build& build, const std::string& path) {
  const fs::path file = path;
  const std::string name = file.extension() == ".in" ? file.stem() : file.filename();
  const auto names_it = [&](const std::string& text) { return mentions(text, name); };
  if (std::ranges::count(build.compilations, path, &probe::Compilation::source) > 0) return false;
  return llvm::any_of(build.steps, names_it) || llvm::any_of(build.targets, [&](const Target& target) {
           return target.role != Role::Auxiliary &&
                  (llvm::is_contained(target.sources, path) || llvm::any_of(target.options, names_it));
         });
}

}  // namespace equiv::gate
