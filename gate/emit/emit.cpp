#include "gate/emit/emit.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/system/digest.h"
#include "gate/emit/source.h"
#include "gate/emit/test_writer.h"
#include "harness/modules/linker.h"
#include "harness/replay/replayer.h"
#include "probe/program/ir_unit.h"

namespace equiv::gate {
namespace {

using emit::BuildOptions;
using emit::TestSubject;

constexpr Seconds kLongestTrial(180);
constexpr Seconds kLongestRun(10);

std::vector<const Subject*> subjects_called(const FunctionPair& judged, const Contract& narrowed) {
  std::vector<const Subject*> subjects{&judged.subjects.before};
  for (const ApiFunction& api_function : judged.api_functions) {
    const std::string& symbol = api_function.subjects->before.function.symbol;
    const auto calls_it = [&](const Operation& operation) { return operation.symbol.before == symbol; };
    if (std::ranges::any_of(narrowed.operations, calls_it) && !is_stated(api_function.subjects->before.function))
      subjects.push_back(&api_function.subjects->before);
  }
  return subjects;
}

// The same witness gets the same name in every run.
std::string name_for(const Function& function, const Witness& witness) {
  std::string name;
  for (const unsigned char c : function.name.substr(0, 60)) {
    if (std::isalnum(c) != 0 || (!name.empty() && !name.ends_with('_'))) name += std::isalnum(c) != 0 ? c : '_';
  }
  const Witness::Account& account = witness.account();
  Digest digest;
  digest.add(function.file)
      .add(function.signature)
      .add(account.input)
      .add(account.outcomes.before)
      .add(account.outcomes.after);
  return fmt::format("{}{}{}", name, name.ends_with('_') ? "" : "_", digest.hex().substr(0, 8));
}

class Trial {
 public:
  Trial(const FunctionPair& judged, const AnalysedPair& origin, const TestSubject& test, const Deadline& deadline)
      : origin_(origin), test_(test), deadline_(deadline) {
    // A unit that both versions share has been put on disk for only one of them.
    for (const Side side : kSides) {
      for (const auto& index : units_around(judged, origin, side, /*with_api_functions=*/true)) {
        for (const auto& [path, digest] : index->unit.sources) tree(side).expose(path);
        for (const auto& [path, is_there] : index->lookups) {
          if (is_there) tree(side).expose(path);
        }
      }
    }
  }

  // Returns the source that tells the versions apart, or throws ObstacleError.
  std::string run() const {
    std::optional<Fault> fault;
    for (const Side side : kSides) {
      if (const Outcome& last = test_.traces[side].back(); last.ending == Ending::Faulted) fault = last.fault;
    }
    std::vector<BuildOptions> attempts{{.includes_source = true, .fault = fault},
                                       {.includes_source = true, .is_lenient = true, .fault = fault}};
    if (emit::can_link(test_)) attempts.insert(attempts.begin(), {.fault = fault});
    Both<std::string> errors;
    for (const BuildOptions& options : attempts) {
      std::string source = emit::source_of(test_, options);
      write_file(folder_.path() / test_.file, source);
      harness::on_both_sides([&](Side side) { errors[side] = build(options, side); });
      if (!errors.before.empty() || !errors.after.empty()) continue;
      if (!passes(Side::Old))
        throw ObstacleError(Reason::ReplayDisagrees, "outside equiv's harness, the old version fails it");
      if (passes(Side::New)) throw ObstacleError(Reason::ReplayDisagrees, "the new version would pass it too");
      return source;
    }
    const Side side = errors.before.empty() ? Side::New : Side::Old;
    throw ObstacleError(Reason::BuildFailed,
                        fmt::format("it does not build with the {} version: {}", name_of(side), errors[side]));
  }

 private:
  const probe::Tree& tree(Side side) const { return origin_.analysis->programs()[side]->tree(); }
  fs::path program(Side side) const { return folder_.path() / name_of(side); }

  // Returns the first error, if there is one.
  std::string build(const BuildOptions& options, Side side) const {
    for (Flags command :
         emit::commands_for(options, test_.executor, side, folder_.path() / test_.file, program(side))) {
      command.front() = command.front() == "clang" ? "--driver-mode=gcc" : "--driver-mode=g++";
      append(command, {"-w", "-fuse-ld=lld"});
      if (const auto messages = harness::run_clang(command, tree(side).root(), "", deadline_, "building it")) {
        const std::string error = harness::first_error(*messages);
        return error.substr(std::min(error.find("error: "), error.size()));
      }
    }
    return "";
  }

  bool passes(Side side) const {
    const ScratchFolder scratch;
    const bool forks = !test_.traces.before.back().resumes_caller();
    equiv::Command command{.arguments = {program(side)},
                           .directory = scratch.path(),
                           .environment = {"ASAN_OPTIONS=symbolize=0", "MSAN_OPTIONS=symbolize=0"},
                           .deadline = deadline_.within(kLongestRun),
                           .forks = forks};
    if (test_.executor.isolation() == harness::Isolation::Sandbox) {
      using enum Confinement::Profile;
      command.confinement = {.writable = scratch.path(), .profile = forks ? BuildTool : CodeUnderTest};
      for (const harness::Library& library : test_.executor.libraries(side))
        command.confinement->readable.push_back(library.file);
    }
    const ProcessResult completion = equiv::run(command);
    if (completion.how == ProcessResult::How::TimedOut || completion.how == ProcessResult::How::OutOfMemory)
      throw ObstacleError(Reason::Timeout,
                          fmt::format("with the {} version it {}", name_of(side), completion.describe()));
    return completion.succeeded();
  }

  const AnalysedPair& origin_;
  const TestSubject& test_;
  const Deadline& deadline_;
  ScratchFolder folder_;
};

}  // namespace

fs::path emit_test(const FunctionPair& judged, const AnalysedPair& origin, const Witness& witness,
                   harness::Executor& executor, const fs::path& folder, const Deadline& end_of_run) {
  const auto units = for_both([&](Side side) { return judged.subjects[side].units.front(); });
  if (units.before->language != units.after->language || probe::is_ir(units.before->path) ||
      probe::is_ir(units.after->path))
    emit::refuse("versions that are not both C or both C++");
  const Deadline deadline = end_of_run.within(kLongestTrial);
  const Both<Trace> traces = harness::Replayer(executor).traces_of(witness.input(), deadline);
  const harness::Executor& narrowed = executor.narrowed_to(witness.input());
  const std::string name = name_for(judged.subjects.after.function, witness);
  const TestSubject test{witness,  traces,
                         narrowed, subjects_called(judged, narrowed.inputs().parts().contract()),
                         name,     name + (units.after->language == Language::C ? "_test.c" : "_test.cpp")};
  const std::string source = Trial(judged, origin, test, deadline).run();
  fs::path file = fs::absolute(folder / test.file).lexically_normal();
  if (fs::exists(fs::symlink_status(file)) && read_file(file) != source)
    throw SetupError(file.string() + " is there already with other contents, and is left as it is");
  replace_file(file, source);
  return file;
}

}  // namespace equiv::gate
