#include "gate/emit/build_commands.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"
#include "probe/compile/origin_macros.h"
#include "probe/tree/file_kinds.h"

namespace equiv::gate::emit {
namespace {

// Without the language, and without what equiv adds for its own sake.
Flags flags_of(const Unit& unit, const BuildOptions& options) {
  Flags flags;
  std::copy_if(unit.flags.begin() + 2, unit.flags.end(), std::back_inserter(flags), [&](const std::string& flag) {
    return !probe::sets_origin_macro(flag) && (options.is_lenient || !flag.starts_with("-Wno-error="));
  });
  // GoogleTest needs no less.
  const auto is_old_standard = [](const std::string& flag) {
    return flag.starts_with("-std=") && flag.find("++") != std::string::npos &&
           is_listed(flag.substr(flag.size() - 2), "98 03 0x 11");
  };
  std::ranges::replace_if(flags, is_old_standard, "-std=gnu++14");
  flags.emplace_back("-ffunction-sections");
  if (!options.fault) return flags;
  const bool needs_memory_sanitizer = is_uninitialised(*options.fault);
  if (!needs_memory_sanitizer) append(flags, fault_check_flags(unit.flags));
  append(flags,
         {needs_memory_sanitizer ? "-fsanitize=memory" : "-fsanitize=address", "-fno-sanitize-recover=all", "-O0"});
  return flags;
}

Flags start_of_command(const Unit& unit, const BuildOptions& options) {
  Flags command{unit.language == Language::C ? "clang" : "clang++"};
  append(command, flags_of(unit, options));
  return command;
}

std::string as_operand(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

}  // namespace

std::vector<Flags> commands_for(const BuildOptions& options, const harness::Executor& executor, Side side,
                                const std::string& test, const std::string& program) {
  const auto& units = executor.link_plan(side).whole.units;
  const Unit& own = *units.front();
  std::vector<Flags> commands;
  Flags link = start_of_command(own, options);
  if (options.includes_source && own.path != executor.link_plan(other(side)).whole.units.front()->path)
    link.push_back(fmt::format("-D{}=\"{}\"", kSourceMacro, own.path));
  append(link, {"-iquote", ".", as_operand(test)});
  for (const auto& unit : units) {
    if (unit.get() == &own && (options.includes_source || probe::kind_of(own.path) == probe::FileKind::Header))
      continue;
    if (unit->flags == own.flags && probe::language_of(unit->path) == own.language &&
        probe::kind_of(unit->path) == probe::FileKind::Source) {
      link.push_back(as_operand(unit->path));
      continue;
    }
    link.push_back(fmt::format("{}-{}.o", program, commands.size() + 1));
    append(commands.emplace_back(start_of_command(*unit, options)),
           {"-c", "-x", unit->flags.at(1), as_operand(unit->path), "-o", link.back()});
  }
  for (const harness::Library& library : executor.libraries(side)) link.push_back(library.file);
  const auto is_cxx = [](const auto& unit) { return unit->language == Language::Cxx; };
  if (is_cxx(units.front())) {
    append(link, {"-lgtest_main", "-lgtest", "-pthread"});
  } else {
    append(link, std::ranges::any_of(units, is_cxx) ? Flags{"-lstdc++", "-lm"} : Flags{"-lm"});
  }
  // What the test does not call may need files that are not listed.
  append(link, {"-Wl,--gc-sections", "-o", program});
  commands.push_back(std::move(link));
  return commands;
}

}  // namespace equiv::gate::emit
