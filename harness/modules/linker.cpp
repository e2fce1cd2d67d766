#include "harness/modules/linker.h"

#include <algorithm>
#include <iomanip>
#include <mutex>
#include <sstream>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/process.h"
#include "core/system/timing.h"
#include "core/system/toolchain.h"
#include "harness/modules/elf.h"
#include "harness/protocol/hooks.h"

namespace equiv::harness {
namespace {

// A name that the project defines for itself must not be diverted, so only what comes from the system is.
Flags hook_flags(const Subject& subject) {
  const auto is_systems = [&](std::string_view name) { return !subject.suppliers->contains(std::string(name)); };
  std::vector<std::string_view> hooks = split(kSanitizerHooks, ' ');
  std::ranges::copy(split(kComparisonHooks, ' '), std::back_inserter(hooks));
  std::ranges::copy_if(split(kLibraryHooks, ' '), std::back_inserter(hooks), is_systems);
  if (const auto heap = split(kHeapHooks, ' '); std::ranges::all_of(heap, is_systems))
    hooks.insert(hooks.end(), heap.begin(), heap.end());
  Flags flags;
  for (const std::string_view hook : hooks) flags.push_back(fmt::format("--wrap={}", hook));
  return flags;
}

std::string version_script(const LinkPlan& link_plan) {
  std::string names;
  for (const LinkPlan::Part& part : link_plan.parts) {
    for (const std::string& symbol : part.fragment.symbols) names += symbol + "; ";
  }
  return fmt::format("{{ global: {}equiv_global_*; local: *; }};\n", names);
}

std::optional<std::string> complaints_of(const ProcessResult& completion, std::string_view tool,
                                         const std::string& task) {
  if (completion.succeeded()) return std::nullopt;
  if (completion.how == ProcessResult::How::TimedOut)
    throw ObstacleError(Reason::Timeout, "time ran out while " + task);
  if (completion.how != ProcessResult::How::Exited || !mentions(completion.errors, "error"))
    throw ObstacleError(Reason::BuildFailed, fmt::format("{} failed: {} {}", task, tool, completion.describe()));
  return completion.errors;
}

void require_linked(const ProcessResult& completion, std::string_view tool) {
  if (const auto messages = complaints_of(completion, tool, "linking"))
    throw ObstacleError(Reason::BuildFailed, "linking failed: " + first_error(*messages),
                        RemedyTarget{RemedyTarget::Kind::Libraries});
}

// Clang knows the system's folders and start-up files, but takes as long to start as a link does. So it is asked once.
Flags link_command(const Flags& arguments, const Flags& libraries, const Deadline& deadline) {
  constexpr const char* kGap = "--equiv-arguments";
  static std::mutex mutex;
  static std::map<Flags, Flags> known;
  const std::scoped_lock lock(mutex);
  Flags& pattern = known[libraries];
  if (pattern.empty()) {
    Command asking{.arguments = {toolchain::clang(), "-###", "-shared", "-fuse-ld=lld", "-Xlinker", kGap},
                   .deadline = deadline};
    append(asking.arguments, libraries);
    const ProcessResult answer = run(asking);
    require_linked(answer, "Clang");
    std::istringstream words(answer.errors.substr(answer.errors.rfind("\n \"") + 1));
    for (std::string word; words >> std::quoted(word);) pattern.push_back(word);
  }
  Flags command;
  for (const std::string& word : pattern) {
    if (word == "-o" || word == "a.out") continue;
    word == kGap ? append(command, arguments) : command.push_back(word);
  }
  return command;
}

class Linker {
 public:
  Linker(const LinkPlan& link_plan, const ObjectSource& object_of, const Flags& libraries, fs::path module,
         const Deadline& deadline)
      : subject_(link_plan.whole),
        object_of_(object_of),
        libraries_(libraries),
        module_(std::move(module)),
        deadline_(deadline) {
    const fs::path script = scratch_.path() / "exports";
    write_file(script, version_script(link_plan));
    flags_ = {"-o",
              module_,
              "--version-script=" + script.string(),
              "-Bsymbolic",
              "--gc-sections",
              "--allow-multiple-definition",
              "--undefined-version",
              "--as-needed",
              "--threads=1",
              "-znow"};
    append(flags_, hook_flags(subject_));
    for (const auto& [symbol, meaning] : link_plan.aliases) alias(symbol, meaning);
    for (const auto& unit : subject_.units) add(*unit);
  }

  // The linker keeps each static initialiser, even one that has nothing to do with the function and needs code that
  // is not there. So what is wanting is found without them, and then those come back that want nothing more.
  void link_whole() {
    if (link(objects_).empty()) return;
    Flags chosen = supply_strays();
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (chosen[i] == objects_[i]) continue;
      Flags trial = chosen;
      trial[i] = objects_[i];
      if (link(trial).empty()) chosen = std::move(trial);
    }
    link(chosen);
  }

 private:
  void alias(const std::string& symbol, const std::string& meaning) {
    flags_.push_back(fmt::format("--defsym={}=\"{}\"", symbol, meaning));
  }

  bool add(const Unit& unit) {
    if (!units_.insert(&unit).second) return false;
    objects_.push_back(object_of_(unit));
    return true;
  }

  Flags silenced_objects() const {
    Flags silenced = objects_;
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (const auto silent = elf::without_initialisers(read_file(objects_[i]).value()))
        write_file(silenced[i] = scratch_.path() / fmt::format("{}.o", i), *silent);
    }
    return silenced;
  }

  // A member that the compiler writes for the driver may call code that no function of the project does.
  Flags supply_strays() {
    for (;;) {
      const Flags silenced = silenced_objects();
      const std::vector<std::string> strays = link(silenced);
      bool has_grown = false;
      for (const std::string& symbol : strays) {
        const auto supplier = subject_.suppliers->find(symbol);
        has_grown |= supplier != subject_.suppliers->end() && !supplier->second->doubt && add(*supplier->second);
      }
      if (has_grown) continue;
      for (const std::string& symbol : strays) {
        // Code can stand in for code, but not for a class's tables.
        if (!symbol.starts_with("_ZT")) alias(symbol, "equiv_missing");
      }
      return silenced;
    }
  }

  // Returns the symbols that the module wants, and that nothing the function reaches has named. Reserved names are
  // the compiler's.
  std::vector<std::string> link(const Flags& objects) const {
    const TimedStep step("link " + subject_.function.name);
    Flags arguments = flags_;
    append(arguments, objects);
    const Command command{.arguments = link_command(arguments, libraries_, deadline_),
                          .directory = subject_.units.front()->root,
                          .deadline = deadline_};
    require_linked(run(command), "the linker");
    std::vector<std::string> strays;
    std::ranges::copy_if(elf::unversioned_imports_of(module_), std::back_inserter(strays),
                         [&](const std::string& symbol) {
                           return !symbol.starts_with("__") && !subject_.system_symbols.contains(symbol);
                         });
    return strays;
  }

  const Subject& subject_;
  const ObjectSource& object_of_;
  const Flags& libraries_;
  fs::path module_;
  const Deadline& deadline_;
  ScratchFolder scratch_;
  Flags flags_;
  std::set<const Unit*> units_;
  Flags objects_;
};

}  // namespace

void link_module(const LinkPlan& link_plan, const ObjectSource& object_of, const Flags& libraries, const fs::path& file,
                 const Deadline& deadline) {
  const fs::path draft = fs::path(file).replace_extension("draft");
  Linker(link_plan, object_of, libraries, draft, deadline).link_whole();
  fs::rename(draft, file);
}

std::optional<std::string> run_clang(const Flags& arguments, const fs::path& directory, std::string input,
                                     const Deadline& deadline, const std::string& task,
                                     std::optional<Confinement> confinement) {
  Command command{
      .arguments = {toolchain::clang()}, .directory = directory, .input = std::move(input), .deadline = deadline};
  append(command.arguments, arguments);
  command.confinement = std::move(confinement);
  return complaints_of(run(command), "Clang", task);
}

std::string first_error(const std::string& messages) {
  const std::vector<std::string_view> lines = split(messages, '\n');
  const auto error = std::ranges::find_if(lines, [](std::string_view line) { return mentions(line, "error"); });
  return error != lines.end() ? std::string(*error) : messages;
}

}  // namespace equiv::harness
