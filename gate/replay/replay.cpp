#include "gate/replay/replay.h"

#include <algorithm>

#include <fmt/format.h>

#include "gate/changes/api_functions.h"
#include "gate/changes/language_ports.h"
#include "gate/evidence/certificate_folder.h"
#include "gate/evidence/witness_file.h"
#include "gate/pipeline/machine.h"
#include "gate/replay/revision.h"
#include "gate/settings/user_flags.h"
#include "harness/fuzzing/translation.h"
#include "harness/replay/replayer.h"
#include "probe/program/ir_unit.h"

namespace equiv::gate {
namespace {

using probe::Node;

constexpr Seconds kLongestReplay(600);

[[noreturn]] void cannot_tell(const std::string& why) { throw ObstacleError(Reason::ReplayDisagrees, why); }

// A witness may name libraries, which only the sandbox loads, but it may give the linker no orders.
Flags harmless_link_flags(const Flags& recorded) {
  Flags flags;
  for (std::size_t i = 0; i < recorded.size(); ++i) {
    const std::string& flag = recorded[i];
    if (flag == "-L" && i + 1 < recorded.size()) {
      append(flags, {flag, recorded[++i]});
    } else {
      append(flags, flag.starts_with('/') && fs::exists(flag) ? Flags{flag} : installed_libraries({flag}));
    }
  }
  return flags;
}

// For a witness of `check`, "." means the new file or folder as it is now, if that lies here.
NamedVersion version_against(const std::string& name, const StoredWitness& stored) {
  const fs::path place = stored.heading(Side::New).at("version").get<std::string>();
  const bool is_here = place.is_absolute() && fs::exists(place) &&
                       stays_inside(fs::canonical(place).lexically_relative(fs::current_path()));
  return find_version(name == "." && is_here ? place.string() : name);
}

class WitnessReplay {
 public:
  WitnessReplay(const StoredWitness& stored, const ReplayOptions& options, const Settings& settings)
      : stored_(stored),
        options_(options),
        settings_{.engines = {.link_flags = harmless_link_flags(stored.json().at("link_flags")),
                              .deadline = settings.engines.deadline.within(kLongestReplay),
                              .uses_sandbox = settings.engines.uses_sandbox},
                  .jobs = settings.jobs,
                  .cache = settings.cache},
        cache_(settings.cache),
        replay_{.function = text(Side::New, "function"),
                .signature = text(Side::New, "signature"),
                .versions = for_both([&](Side side) { return text(side, "version"); }),
                .account = {.input = stored.json().at("input"), .steps = stored.json().value("steps", Flags())}} {
    const probe::Tree no_files(Snapshot(), {}, {});
    take_user_flags(options.flags, {}, {&no_files, &no_files}, settings_.compile_flags, settings_.engines.link_flags);
  }

  Replay run() && {
    std::optional<NamedVersion> against;
    if (options_.against)
      replay_.versions.after = against.emplace(version_against(*options_.against, stored_)).version.name;
    try {
      settings_.engines.rules = stored_.rules();
      against ? run_against(*against) : run_as_recorded();
    } catch (const ObstacleError& blocked) {
      replay_.detail = blocked.what();
    }
    return std::move(replay_);
  }

 private:
  std::string text(Side side, const char* key) const { return stored_.heading(side).at(key); }

  // `renamed` is what the new version calls the function.
  Selection selection_of(const std::string& renamed) const {
    const std::string name = text(Side::Old, "function");
    return {.functions = {name}, .new_function = renamed != name ? renamed : "", .even_if_unaffected = true};
  }

  const Node* function_in(const RecordedVersion& version, Side side) const {
    if (const Node* node = version.function()) return node;
    cannot_tell(fmt::format("the {} sources do not define {} here", name_of(side), text(side, "signature")));
  }

  void run_as_recorded() {
    Both<RecordedVersion> versions{stored_.version(Side::Old), stored_.version(Side::New)};
    for (const Side side : kSides) versions[side].lay_out();
    const auto programs =
        compile_both(versions, selection_of(replay_.function), settings_.jobs, settings_.compile_flags);
    run(programs, for_both([&](Side side) { return function_in(versions[side], side); }));
  }

  void run_against(const NamedVersion& named) {
    if (std::ranges::any_of(kSides, [&](Side side) { return probe::is_ir(text(side, "file")); }))
      cannot_tell("a witness of LLVM IR can be replayed only as it was recorded");
    RecordedVersion old = stored_.version(Side::Old);
    old.lay_out();
    old.compile(settings_.jobs, settings_.compile_flags);
    const Node* was = function_in(old, Side::Old);

    std::string failure;
    for (const std::string& name : std::set{replay_.function, text(Side::Old, "function")}) {
      try {
        Settings settings = settings_for(name);
        const Analysis analysis =
            analyse_version(named, stored_.derivation().at("configuration"), options_.flags, settings, cache_);
        const Both<const probe::Program*> programs{&old.program(), analysis.programs().after};
        if (const Node* is = successor_of(was, programs, name)) return run(programs, {was, is});
        failure = why_missing(*programs.after);
      } catch (const NothingSelected&) {
        failure = "it does not define " + replay_.signature;
      } catch (const SetupError& error) {
        if (has_run_) throw;
        failure = error.what();
      }
    }
    cannot_tell(fmt::format("{} cannot stand in for the new version: {}", replay_.versions.after, failure));
  }

  Settings settings_for(const std::string& function) const {
    Settings settings = settings_;
    settings.selection = {.functions = {function}, .even_if_unaffected = true};
    const bool is_c = stored_.derivation().at("new").at("units").at(0).at("language") == "c";
    settings.compile_flags = harmless_flags(stored_.derivation().at("compile_flags"),
                                            is_c ? Language::C : Language::Cxx, settings_.compile_flags);
    return settings;
  }

  const Node* successor_of(const Node* was, const Both<const probe::Program*>& programs,
                           const std::string& name) const {
    const Function& old = was->definition->function;
    for (const Change& change : find_changes(programs, {}, selection_of(name)).affected) {
      const Function& is = change.nodes.after->definition->function;
      const Function& paired = change.nodes.before->definition->function;
      // The recorded old version lacks most files, so a static function could be paired with a stranger of its name.
      const bool is_stranger = !is.is_public && is.file != old.file && is.file != text(Side::New, "file") &&
                               !programs.after->tree().is_single_file();
      if (paired.symbol == old.symbol && paired.file == old.file && !is_stranger) return change.nodes.after;
    }
    return nullptr;
  }

  std::string why_missing(const probe::Program& program) const {
    for (const auto& index : program.units()) {
      if (!index->error.empty()) return fmt::format("{} does not compile: {}", index->unit.path, index->error);
    }
    return "it has no one counterpart of " + replay_.signature;
  }

  bool is_called(const ApiFunction& api_function) const {
    return std::ranges::any_of(stored_.contract().operations, [&](const Operation& operation) {
      return operation.symbol.before == api_function.subjects->before.function.symbol;
    });
  }

  // A fix may have done away with the state that made the input a sequence, whose calls must still be made.
  FunctionPair open(const Both<const probe::Program*>& programs, const Both<const Node*>& nodes) const {
    Both<Subject> subjects = probe::subjects_of(programs, nodes);
    subjects.after.has_private_state |= stored_.contract().is_sequence();
    std::vector<ApiFunction> api_functions = ApiFunctions(programs).of(nodes);
    for (ApiFunction& api_function : api_functions) api_function.shares_state = is_called(api_function);
    std::stable_partition(api_functions.begin(), api_functions.end(),
                          [](const ApiFunction& one) { return one.shares_state; });
    return admit(std::move(subjects), std::move(api_functions), settings_.engines);
  }

  bool calls_same_code(const FunctionPair& opened, const Both<const probe::Program*>& programs,
                       const Both<const Node*>& nodes) const {
    const auto is_same = [&](const Operation& operation) {
      const std::string& symbol = operation.symbol.before;
      return symbol.empty() || symbol == opened.subjects.before.function.symbol ||
             std::ranges::any_of(opened.api_functions, [&](const ApiFunction& api_function) {
               return api_function.subjects->before.function.symbol == symbol && !api_function.is_affected;
             });
    };
    return !opened.is_in_doubt && !ChangeDetector(programs).is_affected(nodes) &&
           std::ranges::all_of(stored_.contract().operations, is_same);
  }

  void run(const Both<const probe::Program*>& programs, const Both<const Node*>& nodes) {
    has_run_ = true;
    const FunctionPair opened = open(programs, nodes);
    try {
      run(opened);
    } catch (const ObstacleError&) {
      if (!options_.against || options_.debugging || !calls_same_code(opened, programs, nodes)) throw;
      replay_.answer = Replay::Answer::Agrees;
      replay_.detail = "all that the input calls is the same code as in the old version";
    }
  }

  harness::InputTranslator input_for(const Contract& contract) const {
    for (const std::string& rule : rules_in(stored_.contract())) {
      if (std::ranges::count(rules_in(contract), rule) == 0)
        cannot_tell(fmt::format("the rule '{}' no longer applies", rule));
    }
    std::optional<harness::InputTranslator> translation =
        harness::translate(stored_.input(), stored_.contract(), harness::InputDomain(contract));
    if (!translation || !harness::InputDomain(translation->widened.value_or(contract)).accepts(translation->input))
      cannot_tell("the witness's input is not one that both of these versions take");
    return std::move(*translation);
  }

  void run(const FunctionPair& opened) {
    if (opened.why_not_runnable && opened.why_not_runnable->reason == Reason::NoSandbox) throw missing_sandbox();
    if (opened.why_not_runnable) cannot_tell(opened.why_not_runnable->detail);
    const auto [input, is_exact, widened] = input_for(*opened.contract);
    const Contract contract = harness::narrowed_to(input, widened.value_or(*opened.contract));
    harness::ModuleBuilder builder(cache_, settings_.engines.link_flags);
    for (const Side side : kSides)
      builder.announce(harness::link_plan_of(opened.subjects, opened.api_functions, contract, side));
    harness::Executor executor(builder, opened.subjects, opened.api_functions, contract,
                               isolation_of(settings_.engines));

    const auto ending = harness::Replayer(executor).retry({input}, settings_.engines.deadline);
    if (options_.debugging) debug(executor.narrowed_to(input), input, *options_.debugging);
    if (const auto* obstacle = std::get_if<Obstacle>(&ending)) cannot_tell(obstacle->detail);
    if (const auto* witness = std::get_if<Witness>(&ending)) {
      if (!can_be_shown(witness->kind(), opened.subjects))
        cannot_tell("one version is IR, which may have lost a fault");
      replay_.answer = Replay::Answer::Diverges;
      replay_.kind = witness->kind();
      replay_.account = witness->account();
      return;
    }
    if (!is_exact) cannot_tell("the versions agree, but they take a buffer in another way than the witness gave it");
    replay_.answer = Replay::Answer::Agrees;
    replay_.account = std::get<harness::SameOutcomes>(ending).account;
  }

  const StoredWitness& stored_;
  const ReplayOptions& options_;
  Settings settings_;
  Cache cache_;
  Replay replay_;
  bool has_run_ = false;
};

}  // namespace

Replay replay(const fs::path& witness_file, const ReplayOptions& options, const Settings& settings) try {
  const StoredWitness stored(witness_file);
  Replay result;
  // A worker thread has the deep stack that this needs.
  parallel_for(1, 1, [&](std::size_t) { result = WitnessReplay(stored, options, settings).run(); });
  return result;
} catch (const nlohmann::json::exception& error) {
  throw SetupError(fmt::format("{} is damaged: {}", witness_file.string(), error.what()));
} catch (const InvalidCertificate& refusal) {
  throw SetupError(fmt::format("{} is damaged: {}", witness_file.string(), refusal.what()));
}

}  // namespace equiv::gate
