#include "probe/compile/indexer.h"

#include <algorithm>

#include "core/system/digest.h"
#include "core/system/interruption.h"
#include "core/system/timing.h"
#include "core/system/toolchain.h"
#include "probe/ast/frontend.h"
#include "probe/ast/limits.h"
#include "probe/compile/repairs.h"

namespace equiv::probe {
namespace {

bool sets_macro(const std::string& flag) {
  return flag.size() > 2 && (flag.starts_with("-D") || flag.starts_with("-U"));
}

// The last flag that sets each, by the macro's name.
std::map<std::string, std::string> macros_in(const Flags& flags) {
  std::map<std::string, std::string> macros;
  for (const std::string& flag : flags) {
    if (sets_macro(flag)) macros[flag.substr(2, flag.find_first_of("=(") - 2)] = flag;
  }
  return macros;
}

UnitIndex parse_with_line_pinned_if_possible(const Tree& tree, const Unit& unit, const Deadline& deadline) {
  Unit pinned = unit;
  append(pinned.flags, pinned_line_flags());
  UnitIndex index = parse(tree, std::move(pinned), /*is_line_pinned=*/true, {}, deadline);
  if (index.error.empty() || lacks_header(index) || is_about_a_limit(index.error) || !index.may_depend_on("__LINE__"))
    return index;
  return parse(tree, unit, /*is_line_pinned=*/false, {}, deadline);
}

// The key of an index misses an include whose name comes from a macro, and a new header that hides an old one.
bool is_current(const UnitIndex& index, const Tree& tree) {
  return std::ranges::all_of(index.unit.sources,
                             [&](const auto& file) { return tree.digest(file.first) == file.second; }) &&
         std::ranges::all_of(index.lookups,
                             [&](const auto& path) {
                               return (tree.has_file(path.first) || tree.has_folder(path.first)) == path.second;
                             }) &&
         std::ranges::all_of(index.system_headers,
                             [](const auto& file) { return toolchain::stamp_of(file.first) == file.second; });
}

CompileCommand command_of(const UnitIndex& plain, const Tree& tree) {
  const Unit& unit = plain.unit;
  CompileCommand compile_command{.unit = {.root = tree.root(),
                                          .path = unit.path,
                                          .label = unit.label,
                                          .language = unit.language,
                                          .flags = unit.flags,
                                          .appendix = unit.appendix,
                                          .link_flags = unit.link_flags,
                                          .doubt = unit.doubt}};
  for (const auto& [path, digest] : unit.sources) compile_command.likely_sources.insert(path);
  return compile_command;
}

}  // namespace

void require_usable(const Flags& flags) {
  if (flags.empty()) return;
  const auto objection_in = [&](Language language) {
    Flags all{"-x", language == Language::C ? "c" : "c++"};
    append(all, flags_in_language(flags, language));
    return objection_to(all);
  };
  const bool has_standard =
      std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("-std="); });
  const std::string in_c = objection_in(Language::C);
  if (in_c.empty() && !has_standard) return;
  const std::string in_cxx = objection_in(Language::Cxx);
  // A flag for one language alone may upset the other, but a standard is only shown to its own.
  if (in_c.empty() == in_cxx.empty() ? !in_c.empty() : (in_c + in_cxx).find("-std=") != std::string::npos)
    throw SetupError("Clang rejects the compiler flags: " + (in_c.empty() ? in_cxx : in_c));
}

ReadingStopped::ReadingStopped()
    : SetupError(std::string(was_interrupted() ? "the run was interrupted" : "the run's time was up") +
                 " before all was read") {}

Indexer::Indexer(Flags flags, const Cache& cache, unsigned jobs, Deadline deadline)
    : flags_(std::move(flags)), cache_(cache), jobs_(jobs), deadline_(std::move(deadline)) {
  require_usable(flags_);
}

std::shared_ptr<const UnitIndex> Indexer::index(const Tree& tree, const CompileCommand& compile_command) {
  return parse_once(tree, compile_command, "unit",
                    [&] { return parse_with_line_pinned_if_possible(tree, compile_command.unit, deadline_); });
}

std::shared_ptr<const UnitIndex> Indexer::extend(const Tree& tree, const UnitIndex& plain,
                                                 const std::vector<Instantiation>& requests) {
  CompileCommand compile_command = command_of(plain, tree);
  Digest task;
  std::set<std::string> headers;
  for (const Instantiation& request : requests) {
    task.add(request.pattern).add(request.arguments);
    for (std::string& header : headers_for(request.arguments)) headers.insert(std::move(header));
  }
  for (const auto& [path, stamp] : plain.system_headers) headers.erase(fs::path(path).filename());
  for (const std::string& header : headers) append(compile_command.unit.flags, {"-include", header});
  return parse_once(tree, compile_command, "instances " + task.hex(),
                    [&] { return parse(tree, compile_command.unit, plain.is_line_pinned, requests, deadline_); });
}

std::shared_ptr<const UnitIndex> Indexer::append_to(const Tree& tree, const UnitIndex& plain,
                                                    const std::string& source) {
  CompileCommand compile_command = command_of(plain, tree);
  compile_command.unit.appendix += source;
  return parse_once(tree, compile_command, "appendix",
                    [&] { return parse(tree, compile_command.unit, plain.is_line_pinned, {}, deadline_); });
}

std::vector<Instantiation> Indexer::uses_in(const Tree& tree, const CompileCommand& test,
                                            const std::set<std::string>& framework) {
  return parse_once(tree, test, "test", [&] { return skim(tree, test.unit, framework, deadline_); })->uses;
}

std::shared_ptr<const UnitIndex> Indexer::parse_once(const Tree& tree, const CompileCommand& compile_command,
                                                     const std::string& task, const Parse& parse) {
  if (deadline_.passed()) throw ReadingStopped();
  const Unit& unit = compile_command.unit;
  Digest digest;
  digest.add(task).add(unit.path).add(unit.label).add(unit.appendix);
  for (const std::string& file : compile_command.likely_sources) digest.add(file).add(tree.digest(file));
  for (const std::string& flag : unit.flags) {
    if (!sets_macro(flag)) digest.add(flag);
  }
  const std::string family = digest.hex();
  const std::string key = Digest().add(family).add(unit.flags).hex();
  const auto make = [&] {
    const TimedStep step(task.substr(0, task.find(' ')) + ' ' + unit.path);
    std::optional<UnitIndex> index = borrow(tree, unit.flags, family);
    if (!index) index = load_or_parse(tree, key, parse);
    index->unit.root = tree.root();
    index->unit.link_flags = unit.link_flags;
    index->unit.doubt = unit.doubt;
    // The harness compiles it again, and under a sanitizer it may include more.
    for (const auto& [path, is_there] : index->lookups) {
      if (is_there) tree.expose(path);
    }
    for (const std::string& file : compile_command.likely_sources) tree.expose(file);
    const auto made = std::make_shared<const UnitIndex>(std::move(*index));
    const std::scoped_lock lock(mutex_);
    return families_.emplace(family, Parsed{unit.flags, made})->second.index;
  };
  const auto shared =
      indexed_.get(Digest().add(key).add(unit.link_flags).add(unit.doubt ? unit.doubt->detail : "").hex(), make);
  return shared->unit.root == tree.root() || is_current(*shared, tree) ? shared : make();
}

// A copy of a parse whose flags differ from these only in macros that it never looked at.
std::optional<UnitIndex> Indexer::borrow(const Tree& tree, const Flags& flags, const std::string& family) {
  std::vector<const Parsed*> relatives;
  {
    const std::scoped_lock lock(mutex_);
    for (auto [one, end] = families_.equal_range(family); one != end; ++one) relatives.push_back(&one->second);
  }
  for (const Parsed* relative : relatives) {
    std::map<std::string, std::string> differing;
    std::ranges::set_symmetric_difference(macros_in(flags), macros_in(relative->flags),
                                          std::inserter(differing, differing.end()));
    const auto matters = [&](const auto& macro) { return relative->index->may_depend_on(macro.first); };
    if (std::ranges::any_of(differing, matters) || !is_current(*relative->index, tree)) continue;
    UnitIndex index = *relative->index;
    // The parse may have added flags of its own, after those of its command.
    Flags& own = index.unit.flags;
    own.erase(own.begin(), own.begin() + std::ssize(relative->flags));
    own.insert(own.begin(), flags.begin(), flags.end());
    return index;
  }
  return std::nullopt;
}

UnitIndex Indexer::load_or_parse(const Tree& tree, const std::string& key, const Parse& parse) const {
  const std::optional<std::string> stored = cache_.get(key);
  if (std::optional<UnitIndex> index = stored ? deserialise(*stored) : std::nullopt; index && is_current(*index, tree))
    return std::move(*index);
  UnitIndex index = parse();
  if (deadline_.passed()) throw ReadingStopped();
  cache_.put(key, serialise(index));
  return index;
}

}  // namespace equiv::probe
