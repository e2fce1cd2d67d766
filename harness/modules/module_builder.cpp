#include "harness/modules/module_builder.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "core/system/timing.h"
#include "core/system/toolchain.h"
#include "harness/modules/linker.h"

namespace equiv::harness {
namespace {

fs::path edge_hooks() { return toolchain::helper("edge-hooks.so"); }

bool asks_for_fast_math(const Flags& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) {
    return is_listed(flag,
                     "-ffast-math -ffinite-math-only -funsafe-math-optimizations -fassociative-math "
                     "-freciprocal-math -fno-signed-zeros -fno-honor-* -ffp-model=fast");
  });
}

Flags compile_flags(const Unit& unit, Build build) {
  Flags flags = unit.flags;
  append(flags, {"-w", "-g0", "-fPIC", "-ffunction-sections", "-fdata-sections", "-fno-lto", "-fno-finite-loops",
                 "-fstack-clash-protection", "-fno-stack-protector", "-fvisibility=default"});
  if (unit.language == Language::Cxx) flags.emplace_back("-fno-access-control");
  if (build != Build::Memory && build != Build::Plain) {
    append(flags, fault_check_flags(unit.flags));
    append(flags, {"-fsanitize=address", "-fno-sanitize-recover=all", "-mllvm",
                   "-asan-instrumentation-with-call-threshold=-1"});
  }
  switch (build) {
    case Build::Fuzzing:
      // The optimiser would erase faults and blur comparisons; but without it, C++ spends its time in calls.
      // Fast math, too, does nothing without it.
      flags.emplace_back(unit.language == Language::C && !asks_for_fast_math(unit.flags) ? "-O0" : "-O1");
      // Good machine code would take half as long again to compile, and most of a call's time goes to its hooks.
      append(flags, {"-mllvm", "-fast-isel", "-mllvm", "-regalloc=fast", "-mllvm", "-optimize-regalloc=0"});
      // Pruning would hide the last comparison of a loop.
      append(flags, {"-fsanitize=fuzzer-no-link", "-fsanitize-coverage=no-prune",
                     "-fno-sanitize-coverage=stack-depth,pc-table", "-fpass-plugin=" + edge_hooks().string(),
                     "-fsanitize-address-use-after-return=never", "-ftrivial-auto-var-init=pattern"});
      break;
    // An object is cached, and may be used with its sources in another folder.
    case Build::Debug: append(flags, {"-g", "-gdwarf-4", "-fdebug-compilation-dir=."}); [[fallthrough]];
    // To read a vector's spare capacity is a fault too, though it lies within an allocation.
    case Build::Address: append(flags, {"-O0", "-D_GLIBCXX_SANITIZE_VECTOR"}); break;
    case Build::Memory:
      append(flags, {"-O0", "-fsanitize=memory", "-mllvm", "-msan-instrumentation-with-call-threshold=-1"});
      break;
    case Build::Plain: break;
  }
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

// An assembler directive can copy any file into the code, which could then print it in a report.
std::optional<Confinement> confinement_for(const Unit& unit, const fs::path& scratch) {
  if (missing_sandbox_feature()) return std::nullopt;
  Confinement confinement{.writable = scratch,
                          .readable = {unit.outside_headers.begin(), unit.outside_headers.end()},
                          .profile = Confinement::Profile::BuildTool};
  confinement.readable.push_back(unit.root);
  confinement.readable.push_back(edge_hooks());
  confinement.readable.push_back(fs::canonical(toolchain::clang()).parent_path().parent_path());
  for (const auto& [path, digest] : unit.sources) confinement.readable.push_back(unit.root / path);
  return confinement;
}

// For -fprofile-list. A unit may hold a copy of any function in a file that it reads.
std::string profile_list(const Unit& unit, const EditedFunctions& edited) {
  std::string list;
  for (const auto& [file, symbols] : edited) {
    if (!unit.sources.contains(file)) continue;
    for (const std::string& symbol : symbols) {
      // Clang reads each as a glob, and refuses a malformed one.
      if (symbol.find_first_of("[]{}\\ ") == std::string::npos) list += "fun:" + symbol + '\n';
    }
  }
  return list;
}

// Each fragment is a file of its own to the compiler, which names it in every message about it.
std::string marked(const std::string& symbol, const std::string& source) {
  return fmt::format("#line 1 \"{}\"\n{}", symbol, source);
}

}  // namespace

void ModuleBuilder::announce(const LinkPlan& link_plan) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [unit, fragment, is_essential] : link_plan.parts)
    fragments_[unit].emplace(fragment.symbols.front(), fragment.source);
}

void ModuleBuilder::build(const LinkPlan& link_plan, Build build, const fs::path& file, const Deadline& deadline) {
  // Most units are the same in both versions, whose modules are built side by side. Neither is to wait for the other
  // while it has a unit of its own to compile.
  for (const auto& unit : link_plan.whole.units) object_of(*unit, build, deadline, /*waits=*/false);
  for (const auto& [unit, fragment, is_essential] : link_plan.parts) {
    if (!is_essential) continue;
    const std::string failures =
        read_file(object_of(*unit, build, deadline).replace_extension("failures")).value_or("");
    for (const std::string_view line : split(failures, '\n')) {
      if (line.starts_with(fragment.symbols.front() + ' '))
        throw ObstacleError(Reason::BuildFailed,
                            fmt::format("{} does not compile: {}", fragment.purpose, line.substr(line.find(' ') + 1)),
                            RemedyTarget{fragment.culprit});
    }
  }
  Flags libraries = link_flags_;
  append(libraries, library_flags(libraries_of(link_plan.whole)));
  append(libraries, {"-lstdc++", "-lm"});
  link_module(link_plan, [&](const Unit& unit) { return object_of(unit, build, deadline); }, libraries, file, deadline);
}

fs::path ModuleBuilder::object_of(const Unit& unit, Build build, const Deadline& deadline, bool waits) {
  std::unique_lock lock(mutex_);
  const Fragments fragments = fragments_[&unit];
  lock.unlock();
  const Flags flags = compile_flags(unit, build);
  const std::string counted = build == Build::Fuzzing ? profile_list(unit, edited_) : "";
  // The IR stands for the system's headers, and the sources for what the IR leaves out, such as line numbers.
  Digest digest;
  digest.add("object").add(unit.path).add(flags).add(counted).add(unit.appendix);
  digest.add(std::to_string(llvm::xxh3_64bits(unit.bitcode)));
  for (const auto& [symbol, source] : fragments) digest.add(source);
  for (const auto& [path, contents] : unit.sources) digest.add(path).add(contents);
  const std::string key = digest.hex();

  // Whoever comes second waits, but takes over if the first gives up at its own deadline.
  std::unique_lock turn(turn_for(key), std::try_to_lock);
  if (!turn && !waits) return {};
  while (!turn && !turn.try_lock_for(std::chrono::milliseconds(10))) {
    if (deadline.passed()) throw ObstacleError(Reason::Timeout, "time ran out while compiling " + unit.path);
  }
  fs::path object = objects_.path() / (key + ".o");
  if (fs::exists(object)) return object;
  std::optional<std::string> bytes = cache_.get(key);
  std::optional<std::string> failures = cache_.get(digest_of(key));
  if (!bytes || !failures) {
    cache_.put(key, bytes.emplace(compile(unit, flags, counted, fragments, failures.emplace(), deadline)));
    cache_.put(digest_of(key), *failures);
  }
  write_file(fs::path(object).replace_extension("failures"), *failures);
  replace_file(object, *bytes);
  return object;
}

std::timed_mutex& ModuleBuilder::turn_for(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  return turns_[key];
}

std::string ModuleBuilder::compile(const Unit& unit, const Flags& flags, const std::string& counted,
                                   Fragments fragments, std::string& failures, const Deadline& deadline) const {
  const TimedStep step("compile " + unit.path);
  const ScratchFolder scratch(objects_.path());
  Flags arguments = flags;
  if (!counted.empty()) {
    write_file(scratch.path() / "counted", counted);
    // The counters of static functions are told apart by the name of the main file.
    append(arguments, {"-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-compilation-dir=.",
                       "-fprofile-list=" + (scratch.path() / "counted").string(), "-Xclang", "-main-file-name",
                       "-Xclang", digest_of(unit.path), "-mllvm", "-limited-coverage-experimental"});
  }
  if (fs::path(unit.path).extension() == ".ll" || fs::path(unit.path).extension() == ".bc") {
    // IR joins its driver before any pass runs, and so is instrumented with it.
    write_file(scratch.path() / "unit.bc", unit.bitcode);
    append(arguments, {"-Xclang", "-mlink-bitcode-file", "-Xclang", scratch.path() / "unit.bc"});
  } else if (unit.path.find('"') != std::string::npos) {
    // Clang puts the name that follows -include between quotes, and has no way to escape one.
    write_file(scratch.path() / "unit.h", "#include <" + (unit.root / unit.path).string() + ">\n");
    append(arguments, {"-Xclang", "-include", "-Xclang", scratch.path() / "unit.h"});
  } else {
    append(arguments, {"-Xclang", "-include", "-Xclang", "./" + unit.path});
  }
  append(arguments, {"-c", "-", "-o", scratch.path() / "unit.o"});
  append(arguments,
         {"-ferror-limit=0", "-ftemplate-backtrace-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking"});
  const auto messages_with = [&](std::size_t count, Flags all) {
    std::string driver = unit_epilogue(unit);
    for (const auto& [symbol, source] : fragments | std::views::take(count)) driver += marked(symbol, source);
    append(all, arguments);
    return run_clang(all, unit.root, driver, deadline, "compiling " + unit.path, confinement_for(unit, scratch.path()));
  };
  // A fragment that does not compile is left out, so that it costs only the calls that need it.
  while (const std::optional<std::string> messages = messages_with(fragments.size(), {})) {
    const auto is_blamed = [&](const auto& fragment) {
      const std::size_t place = messages->find(fragment.first + ':');
      if (place == std::string::npos) return false;
      const std::size_t start = messages->rfind("error: ", messages->find('\n', place)) + 7;
      failures += fmt::format("{} {}\n", fragment.first, messages->substr(start, messages->find('\n', start) - start));
      return true;
    };
    if (std::erase_if(fragments, is_blamed) > 0) continue;
    // An error deep in a template may name none, and is then found by halving.
    const auto counts = std::views::iota(std::size_t{0}, fragments.size() + 1);
    const std::size_t culprit =
        std::ranges::partition_point(counts,
                                     [&](std::size_t count) { return !messages_with(count, {"-fsyntax-only"}); }) -
        counts.begin();
    if (culprit == 0 || culprit > fragments.size())
      throw ObstacleError(Reason::BuildFailed,
                          fmt::format("compiling {} failed: {}", unit.path, first_error(*messages)));
    const auto fragment = std::next(fragments.begin(), culprit - 1);
    failures += fmt::format("{} {}\n", fragment->first, first_error(*messages));
    fragments.erase(fragment);
  }
  for (const auto& [path, digest] : unit.sources) {
    if (digest_of(read_file(unit.root / path).value_or("")) != digest)
      throw ObstacleError(Reason::BuildFailed, path + " changed during the run");
  }
  return read_file(scratch.path() / "unit.o").value();
}

}  // namespace equiv::harness
