#include "harness/workshop.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"
#include "harness/driver.h"
#include "harness/elf.h"
#include "harness/job.h"
#include "harness/runner/hooks.h"

namespace equiv::harness {
namespace {

Flags compile_flags(const Unit& unit, Build build) {
  Flags flags = unit.flags;
  append(flags, {"-w", "-g0", "-fPIC", "-ffunction-sections", "-fdata-sections", "-fno-lto", "-fno-finite-loops",
                 "-fstack-clash-protection", "-fno-stack-protector", "-fvisibility=default"});
  if (unit.language == Language::Cxx) flags.emplace_back("-fno-access-control");
  if (build == Build::Hunting || build == Build::Address) {
    append(flags, fault_check_flags(unit.flags));
    append(flags, {"-fsanitize=address", "-fno-sanitize-recover=all", "-mllvm",
                   "-asan-instrumentation-with-call-threshold=-1"});
  }
  switch (build) {
    case Build::Hunting:
      // The optimiser would erase faults and blur comparisons; but without it, C++ spends its time in calls.
      flags.emplace_back(unit.language == Language::C ? "-O0" : "-O1");
      // Pruning would leave an empty loop with no edge on which to burn fuel.
      append(flags, {"-fsanitize=fuzzer-no-link", "-fsanitize-coverage=trace-pc,no-prune",
                     "-fno-sanitize-coverage=stack-depth", "-fsanitize-address-use-after-return=never",
                     "-ftrivial-auto-var-init=pattern"});
      break;
    case Build::Address: flags.emplace_back("-O0"); break;
    case Build::Memory:
      append(flags, {"-O0", "-fsanitize=memory", "-mllvm", "-msan-instrumentation-with-call-threshold=-1"});
      break;
    case Build::Plain: break;
  }
  return flags;
}

// A name that the project defines for itself must not be diverted, so only what comes from the system is.
Flags hook_flags(const Subject& subject) {
  const auto is_used = [&](std::string_view name) { return subject.system_symbols.contains(std::string(name)); };
  std::vector<std::string_view> hooks = split(kSanitizerHooks, ' ');
  std::ranges::copy(split(kComparisonHooks, ' '), std::back_inserter(hooks));
  std::ranges::copy_if(split(kLibraryHooks, ' '), std::back_inserter(hooks), is_used);
  if (const auto heap = split(kHeapHooks, ' '); std::ranges::any_of(heap, is_used))
    hooks.insert(hooks.end(), heap.begin(), heap.end());
  Flags flags;
  for (const std::string_view hook : hooks) flags.push_back(fmt::format("-Wl,--wrap={}", hook));
  return flags;
}

Flags library_flags(const std::vector<Library>& libraries) {
  Flags flags;
  for (const Library& library : libraries) {
    flags.push_back(library.file);
    if (library.is_shared) append(flags, {"-Xlinker", "-rpath=" + library.folder.string()});
  }
  return flags;
}

// Whether the module wants a symbol that nothing the function reaches has named. Reserved names are the compiler's.
bool has_stray_import(const fs::path& module, const Subject& subject) {
  return std::ranges::any_of(elf::unversioned_imports_of(module), [&](const std::string& symbol) {
    return !symbol.starts_with("__") && !subject.system_symbols.contains(symbol);
  });
}

// The linker keeps each static initialiser, even one that has nothing to do with the function and needs code that is
// not there. An initialiser that touches the function's globals is part of the subject, and so has no stray import.
void link_without_strays(const Subject& subject, const Flags& objects, const fs::path& module,
                         const std::function<void(const Flags&)>& link) {
  link(objects);
  if (!has_stray_import(module, subject)) return;
  const ScratchFolder scratch;
  Flags chosen = objects;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (const auto silent = elf::without_initialisers(read_file(objects[i]).value()))
      write_file(chosen[i] = scratch.path() / fmt::format("{}.o", i), *silent);
  }
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (chosen[i] == objects[i]) continue;
    Flags trial = chosen;
    trial[i] = objects[i];
    link(trial);
    if (!has_stray_import(module, subject)) chosen = std::move(trial);
  }
  link(chosen);
}

void run_clang(const Flags& arguments, const fs::path& directory, std::string input, const Deadline& deadline,
               const std::string& task) {
  Command command{
      .arguments = {toolchain::clang()}, .directory = directory, .input = std::move(input), .deadline = deadline};
  append(command.arguments, arguments);
  const Completion completion = run(command);
  if (completion.succeeded()) return;
  if (completion.how == Completion::How::TimedOut) throw Blocked(Reason::Timeout, "time ran out while " + task);
  const std::vector<std::string_view> lines = split(completion.errors, '\n');
  const auto error = std::ranges::find_if(lines, [](std::string_view line) { return mentions(line, "error"); });
  throw Blocked(Reason::BuildFailed,
                fmt::format("{} failed: {}", task, error != lines.end() ? *error : "Clang " + completion.describe()));
}

}  // namespace

void Workshop::announce(const Subject& subject) {
  thunks_[subject.units.front().get()].emplace(subject.function.symbol, thunk_source(subject));
}

void Workshop::build(const Subject& subject, const Contract& contract, Build build, const fs::path& file,
                     const Deadline& deadline) {
  const fs::path script = fs::path(file).replace_extension("exports");
  write_file(script, fmt::format("{{ global: {}; equiv_global_*; local: *; }};\n", kEntrySymbol));
  const fs::path draft = fs::path(file).replace_extension("draft");
  // Bound to itself and exporting nothing else, it cannot share an inline function or a static with the other version.
  Flags flags{"-shared",
              "-fuse-ld=lld",
              "-o",
              draft,
              "-Xlinker",
              "--version-script=" + script.string(),
              "-Wl,-Bsymbolic,--gc-sections,--allow-multiple-definition,--as-needed,--threads=1,-z,now",
              fmt::format("-Wl,--defsym={}={}", kEntrySymbol, thunk_symbol(subject.function))};
  for (std::size_t i = 0; i < contract.globals.size(); ++i) {
    flags.push_back(fmt::format("-Wl,--defsym={}=\"{}\"", global_symbol(i), contract.globals[i].symbol));
  }
  append(flags, hook_flags(subject));
  Flags libraries = link_flags_;
  append(libraries, library_flags(libraries_of(subject)));
  append(libraries, {"-lstdc++", "-lm"});
  Flags objects;
  for (const auto& unit : subject.units) objects.push_back(object_of(*unit, build, deadline));
  link_without_strays(subject, objects, draft, [&](const Flags& chosen) {
    Flags arguments = flags;
    append(arguments, chosen);
    append(arguments, libraries);
    run_clang(arguments, subject.units.front()->root, "", deadline, "linking");
  });
  fs::rename(draft, file);
}

fs::path Workshop::object_of(const Unit& unit, Build build, const Deadline& deadline) {
  std::string driver = unit_epilogue(unit);
  if (const auto thunks = thunks_.find(&unit); thunks != thunks_.end()) {
    for (const auto& [symbol, source] : thunks->second) driver += source;
  }
  const Flags flags = compile_flags(unit, build);
  // The IR stands for the system's headers, and the sources for what the IR leaves out, such as line numbers.
  Digest digest;
  digest.add("object").add(unit.path).add(flags).add(driver).add(unit.bitcode);
  for (const auto& [path, contents] : unit.sources) digest.add(path).add(contents);
  const std::string key = digest.hex();

  // Whoever comes second waits, but takes over if the first gives up at its own deadline.
  std::unique_lock turn(turn_for(key), std::defer_lock);
  while (!turn.try_lock_for(std::chrono::milliseconds(10))) {
    if (deadline.passed()) throw Blocked(Reason::Timeout, "time ran out while compiling " + unit.path);
  }
  fs::path object = objects_.path() / (key + ".o");
  if (fs::exists(object)) return object;
  std::optional<std::string> bytes = cache_.get(key);
  if (!bytes) cache_.put(key, bytes.emplace(compile(unit, flags, driver, deadline)));
  replace_file(object, *bytes);
  return object;
}

std::timed_mutex& Workshop::turn_for(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  return turns_[key];
}

std::string Workshop::compile(const Unit& unit, const Flags& flags, const std::string& driver,
                              const Deadline& deadline) const {
  const ScratchFolder scratch(objects_.path());
  Flags arguments = flags;
  append(arguments, {"-Xclang", "-include", "-Xclang", "./" + unit.path, "-c", "-", "-o", scratch.path() / "unit.o"});
  run_clang(arguments, unit.root, driver, deadline, "compiling " + unit.path);
  for (const auto& [path, digest] : unit.sources) {
    if (digest_of(read_file(unit.root / path).value_or("")) != digest)
      throw Blocked(Reason::BuildFailed, path + " changed during the run");
  }
  return read_file(scratch.path() / "unit.o").value();
}

}  // namespace equiv::harness
