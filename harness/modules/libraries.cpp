#include "harness/modules/libraries.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/libc.h"
#include "core/model/text.h"
#include "core/system/parallel.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"
#include "harness/modules/elf.h"

namespace equiv::harness {
namespace {

using Folders = std::vector<fs::path>;
using Libraries = std::vector<Library>;

constexpr int kDeepestScript = 4;
constexpr std::uintmax_t kLongestScript = 4096;

const std::optional<elf::Exports>& exports_of(const fs::path& file) {
  static Once<std::optional<elf::Exports>> known;
  return known.get(file, [&] { return elf::exports_of(file); });
}

bool defines(const Library& library, const std::string& symbol) {
  return exports_of(library.file)->symbols.contains(symbol);
}

void add_once(const Library& library, Libraries& libraries) {
  if (std::ranges::count(libraries, library.file, &Library::file) == 0) libraries.push_back(library);
}

const Folders& standard_folders() {
  static const Folders folders = [] {
    constexpr std::string_view kLabel = "libraries: =";
    const ProcessResult answer = run({.arguments = {toolchain::clang(), "-print-search-dirs"}});
    Folders found{"/usr/local/lib"};
    for (const std::string_view line : split(answer.output, '\n')) {
      if (line.starts_with(kLabel))
        std::ranges::copy(split(line.substr(kLabel.size()), ':'), std::back_inserter(found));
    }
    return found;
  }();
  return folders;
}

// The file that the linker would take for -lNAME, -l:FILE or a path; empty if there is none.
fs::path locate(std::string_view word, const Folders& folders) {
  std::vector names{std::string(word.substr(word.starts_with("-l:") ? 3 : 0))};
  if (names.front().starts_with("-l"))
    names = {fmt::format("lib{}.so", word.substr(2)), fmt::format("lib{}.a", word.substr(2))};
  std::error_code unreadable;
  for (const fs::path& folder : folders) {
    for (const std::string& name : names) {
      if (fs::is_regular_file(folder / name, unreadable)) return folder / name;
    }
  }
  return {};
}

// What is called a library may be a script that names the real ones, as libc.so and libncurses.so are.
void add_library(const fs::path& path, const Folders& folders, Libraries& libraries, int depth = 0) {
  std::error_code missing;
  const fs::path file = fs::canonical(path, missing);
  if (missing) return;
  if (const auto& exports = exports_of(file))
    return add_once({file, path.parent_path(), exports->is_shared}, libraries);
  if (depth == kDeepestScript || fs::file_size(file, missing) > kLongestScript) return;
  std::string script = read_file(file).value_or("");
  std::ranges::replace_if(
      script, [](char c) { return std::string_view("(),\t\n").find(c) != std::string_view::npos; }, ' ');
  for (const std::string_view word : split(script, ' ')) {
    if (word.starts_with("-l") || word.find(".so") != std::string_view::npos || word.ends_with(".a"))
      add_library(locate(word, folders), folders, libraries, depth + 1);
  }
}

void add_named_by(const Flags& flags, const fs::path& root, Libraries& libraries) {
  Folders folders;
  Flags names;
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    std::string word = *flag;
    if ((word == "-L" || word == "-l") && std::next(flag) != flags.end()) word += *++flag;
    if (word.starts_with("-L")) folders.push_back(root / word.substr(2));
    if (word.starts_with("-l")) names.push_back(word);
    if (!word.starts_with('-')) names.push_back(root / word);
  }
  std::ranges::copy(standard_folders(), std::back_inserter(folders));
  for (const std::string& name : names) add_library(locate(name, folders), folders, libraries);
}

bool is_standard(const std::string& symbol) {
  if (libc::is_ordinary(symbol) || symbol == "__dso_handle") return true;
  static const Libraries standard = [] {
    Libraries libraries;
    add_named_by({"-lc", "-lm", "-lstdc++", "-lgcc_s"}, {}, libraries);
    return libraries;
  }();
  return std::ranges::any_of(standard, [&](const Library& library) { return defines(library, symbol); });
}

// Each shared library that -l can find, with the shortest such flag.
const std::vector<std::pair<std::string, Library>>& installed() {
  static const auto all = [] {
    std::set<std::pair<std::size_t, std::string>> flags;
    std::error_code unreadable;
    for (const fs::path& folder : standard_folders()) {
      for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
        const std::string stem = file.stem();
        if (stem.starts_with("lib") && file.extension() == ".so") flags.emplace(stem.size(), "-l" + stem.substr(3));
      }
    }
    std::vector<std::pair<std::string, Library>> found;
    std::set<fs::path> seen;
    for (const auto& [length, flag] : flags) {
      Libraries libraries;
      add_named_by({flag}, {}, libraries);
      for (const Library& library : libraries) {
        // A sanitizer's runtime defines all that it intercepts.
        const bool is_real = library.is_shared && !defines(library, "__sanitizer_set_report_path");
        if (is_real && seen.insert(library.file).second) found.emplace_back(flag, library);
      }
    }
    return found;
  }();
  return all;
}

void add_installed_provider(const std::string& symbol, Libraries& needed) {
  Flags flags;
  for (const auto& [flag, library] : installed()) {
    if (!defines(library, symbol)) continue;
    flags.push_back(flag);
    add_once(library, needed);
  }
  if (flags.size() <= 1) return;
  throw ObstacleError(Reason::BuildFailed,
                      fmt::format("it needs {}, which several libraries define: pass {} after --",
                                  readable_name(symbol), fmt::join(flags, " or ")),
                      RemedyTarget{RemedyTarget::Kind::Libraries});
}

Libraries named_for(const Subject& subject, const Flags& user_flags) {
  Libraries named;
  add_named_by(user_flags, subject.units.front()->root, named);
  for (const auto& unit : subject.units) add_named_by(unit->link_flags, unit->root, named);
  return named;
}

}  // namespace

bool is_in_named_library(const std::string& symbol, const Subject& subject, const Flags& user_flags) {
  return std::ranges::any_of(named_for(subject, user_flags), [&](const Library& one) { return defines(one, symbol); });
}

Libraries libraries_for(const Subject& subject, const Flags& user_flags) {
  std::vector<std::string> symbols;
  std::ranges::remove_copy_if(subject.system_symbols, std::back_inserter(symbols), is_standard);
  if (symbols.empty()) return {};

  Libraries named = named_for(subject, user_flags);
  Libraries needed;
  Libraries unnamed;
  for (const std::string& symbol : symbols) {
    const auto first = std::ranges::find_if(named, [&](const Library& library) { return defines(library, symbol); });
    first != named.end() ? add_once(*first, needed) : add_installed_provider(symbol, unnamed);
  }
  // An archive does not say which libraries it needs in its turn.
  if (std::ranges::all_of(needed, &Library::is_shared)) {
    std::erase_if(named, [&](const Library& one) { return std::ranges::count(needed, one.file, &Library::file) == 0; });
  }
  std::ranges::copy(unnamed, std::back_inserter(named));
  return named;
}

}  // namespace equiv::harness
