#include "gate/builds/ignored.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "gate/git/listing.h"

namespace equiv::gate {
namespace {

bool includes(const std::string& build_file, std::string_view text, const fs::path& file) {
  static const llvm::Regex inclusion("^(-|s)?include[ \t(]", llvm::Regex::IgnoreCase);
  const std::string name = file.filename();
  const bool is_fragment = is_listed(file.extension().native(), ".mk .mak .cmake");
  return std::ranges::any_of(meaningful_lines(build_file, text), [&](const BuildLine& line) {
    // A fragment may be included through a variable or a wildcard.
    if (!inclusion.match(line.text)) return is_fragment && mentions(line.text, name);
    return is_fragment ? may_name(line.text, file) : mentions(line.text, name);
  });
}

// As by $(wildcard src/*.c), file(GLOB ...) or if(EXISTS local.c).
bool looks_for(const std::string& build_file, std::string_view text, const fs::path& source) {
  static const llvm::Regex search("wildcard|exists|is_file|glob|shell|aux_source_directory", llvm::Regex::IgnoreCase);
  return text.find('*' + source.extension().string()) != std::string_view::npos ||
         std::ranges::any_of(meaningful_lines(build_file, text), [&](const BuildLine& line) {
           return search.match(line.text) &&
                  (may_name(line.text, source) || mentions(line.text, "aux_source_directory"));
         });
}

// A source that lies beside a grammar or a template of its name was made from that, and the build will make it again.
bool is_written_by_hand(const fs::path& source, const probe::Tree& tree) {
  const std::string stem = fs::path(source).replace_extension().string() + '.';
  for (auto file = tree.files().lower_bound(stem); file != tree.files().end() && file->starts_with(stem); ++file) {
    if (probe::kind_of(*file) != probe::FileKind::Header) return false;
  }
  return tree.owner_of(source) != probe::Owner::Test;
}

bool has_namesake(const auto& files, const fs::path& file) {
  return std::ranges::any_of(files, [ending = "/" + file.filename().string()](const auto& entry) {
    return entry.first.ends_with(ending) || entry.first == ending.substr(1);
  });
}

bool is_stale(const fs::path& header, const probe::Tree& tree, const probe::Build& build) {
  // As where the project has been installed into its own checkout.
  const bool is_copy = !tree.has_folder(header.parent_path()) && has_namesake(tree.snapshot().entries, header);
  return is_copy || tree.files().contains(header) || has_namesake(build.generated, header);
}

}  // namespace

Snapshot with_ignored_build_files(const probe::Tree& tree, const Snapshot& ignored) {
  Snapshot files = tree.snapshot();
  if (ignored.entries.empty()) return files;
  Snapshot included{.read = ignored.read};
  std::vector<std::string> pending = build_files_of(tree);
  std::erase_if(pending, [](const std::string& path) { return !system_of(path); });
  while (!pending.empty()) {
    const std::string includer = std::move(pending.back());
    pending.pop_back();
    const std::string text = included.entries.contains(includer) ? ignored.read(includer) : tree.text(includer);
    for (const auto& [path, entry] : ignored.entries) {
      if (probe::kind_of(path) == probe::FileKind::Source) {
        if (is_written_by_hand(path, tree) && looks_for(includer, text, path)) included.entries.emplace(path, entry);
      } else if (!tree.files().contains(path) && may_name(text, path) && includes(includer, text, path) &&
                 included.entries.emplace(path, entry).second)
        pending.push_back(path);
    }
  }
  git::graft(std::move(included), files);
  return files;
}

void add_ignored_code(const Codebase& as_written, const probe::Tree& tree, probe::Build& build) {
  const Snapshot& ignored = as_written.ignored();
  if (ignored.entries.empty()) return;
  std::set<std::string> wanted;  // the file names that flags force on a source, or that a file taken so far includes
  std::map<std::string, std::string> taken;
  const auto take = [&](const std::string& path) {
    for (const probe::Inclusion& inclusion : probe::inclusions_in(taken[path] = ignored.read(path)))
      wanted.insert(fs::path(inclusion.name).filename());
  };
  for (const probe::Compilation& compilation : build.compilations) {
    if (ignored.entries.contains(compilation.source) && !tree.files().contains(compilation.source))
      take(compilation.source);
    for (std::size_t at = 1; at < compilation.flags.size(); ++at) {
      if (is_listed(compilation.flags[at - 1], "-include -imacros"))
        wanted.insert(fs::path(compilation.flags[at]).filename());
    }
  }
  for (std::size_t count = -1; std::exchange(count, taken.size()) != taken.size();) {
    for (const auto& [path, entry] : ignored.entries) {
      const bool is_included =
          wanted.contains(fs::path(path).filename()) || !as_written.identifiers().includers_of(path).empty();
      // A program that was built may be called "string" or "version", as a standard header is.
      if (!is_included || !fs::path(path).has_extension() || taken.contains(path) || is_stale(path, tree, build))
        continue;
      take(path);
    }
  }
  build.generated.merge(taken);
}

}  // namespace equiv::gate
