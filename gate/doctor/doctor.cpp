#include "gate/doctor/doctor.h"

#include <algorithm>
#include <csignal>
#include <functional>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/prover/smt/solver.h"
#include "core/system/cache.h"
#include "core/system/parallel.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"
#include "gate/io/json.h"
#include "gate/pipeline/comparisons.h"
#include "harness/execution/memory_sanitizer.h"
#include "harness/protocol/job.h"

namespace equiv::gate {
namespace {

constexpr Seconds kPatience{30};

// Exits with 0 if it can open its argument. With none, it makes a harmless call that the sandbox does not allow.
constexpr const char* kCanary = R"(
  #include <fcntl.h>
  #include <unistd.h>
  int main(int argc, char **argv) { return argc > 1 ? open(argv[1], O_RDONLY) < 0 : getpgid(0) < 0; }
)";

constexpr Both<const char*> kKnownPair{
    "unsigned twice(unsigned x) { return x * 2; }\nint is_adult(int age) { return age >= 18; }\n",
    "unsigned twice(unsigned x) { return x + x; }\nint is_adult(int age) { return age > 18; }\n"};

std::string first_line(std::string_view text) {
  text = trimmed(text);
  return std::string(text.substr(0, text.find('\n')));
}

[[noreturn]] void fail(const fs::path& program, const ProcessResult& completion) {
  const std::string said = first_line(completion.errors);
  throw SetupError(fmt::format("{} {}{}{}", program.string(), completion.describe(), said.empty() ? "" : ": ", said));
}

ProcessResult run_patiently(Command command) {
  command.deadline = Deadline().within(kPatience);
  return run(command);
}

std::string output_of(const Flags& arguments, const std::string& input = "") {
  const ProcessResult completion = run_patiently({.arguments = arguments, .input = input});
  if (!completion.succeeded()) fail(arguments.front(), completion);
  return completion.output;
}

fs::path on_path(const std::string& program) {
  const std::optional<fs::path> found = toolchain::find_program(program);
  if (!found) throw SetupError("not on the PATH");
  return *found;
}

std::string version_of(const fs::path& program) {
  return fmt::format("{} ({})", first_line(output_of({program, "--version"})), program.string());
}

std::string clang_with(Flags flags, const std::string& source) {
  flags.insert(flags.begin(), toolchain::clang());
  flags.emplace_back("-");
  return output_of(flags, source);
}

std::string examine_compiler() {
  clang_with({"-x", "c", "-fsyntax-only"}, "#include <stdio.h>\n");
  clang_with({"-x", "c++", "-fsyntax-only"}, "#include <cstdlib>\n");
  return version_of(toolchain::clang());
}

std::string examine_linker(const fs::path& scratch) {
  clang_with({"-shared", "-fuse-ld=lld", "-o", scratch / "module.so", "-lstdc++", "-lm", "-x", "c"}, "int x;\n");
  return version_of(first_line(output_of({toolchain::clang(), "-print-prog-name=ld.lld"})));
}

// A runner starts its sanitizer's runtime before it finds that it was given no job.
void start_runner(std::string_view name) {
  const fs::path runner = toolchain::helper(name);
  const ProcessResult completion = run_patiently({.arguments = {runner}});
  if (completion.how != ProcessResult::How::Exited || completion.code != harness::kCannotLoad) fail(runner, completion);
}

std::string examine_runners() {
  for (const char* name : {"runner-address", "runner-memory"}) {
    if (!fs::exists(toolchain::helper(name))) throw SetupError(toolchain::helper(name).string() + " is missing");
  }
  start_runner("runner-plain");
  return "in " + toolchain::helper("runner-plain").parent_path().string();
}

std::string examine_sanitizers(const fs::path& scratch) {
  for (const std::string sanitizer : {"address", "memory"}) {
    clang_with({"-fsanitize=" + sanitizer, "-c", "-o", scratch / "unit.o", "-x", "c"},
               "int f(int *p) { return *p; }\n");
  }
  start_runner("runner-address");
  return harness::can_start_memory_sanitizer() ? "AddressSanitizer and MemorySanitizer compile and start"
                                               : "AddressSanitizer starts; MemorySanitizer does not, so fewer "
                                                 "uninitialised values are found (try sysctl vm.mmap_rnd_bits=28)";
}

// Each way in which the prover runs the program must find the one x for which 3 * x is 21.
std::string examine_solver(const std::string& program) {
  const fs::path path = program == "z3" ? toolchain::helper("z3-worker") : on_path(program);
  prover::TermPool pool;
  const prover::Term x = pool.variable("x", 8);
  std::string version;
  for (const prover::Solver& solver : prover::standard_solvers()) {
    if (solver.name != program) continue;
    const prover::Term unknown = is_listed("QF_BV", solver.logics) ? x : prover::uninterpreted("f", x.width(), x);
    prover::SolverQuery solver_query("doctor", "can 3 * x be 21?", equal(unknown * x.like(3), 21), {solver});
    if (solver_query.settle(Deadline().within(kPatience)) != Answer::Sat)
      throw SetupError(path.string() + " gives no answer to a tiny query, or a wrong one");
    version = solver_query.query().solver;
  }
  return fmt::format("{} ({}) answers a query", version, path.string());
}

std::string examine_sandbox(const fs::path& scratch) {
  if (const auto missing = missing_sandbox_feature()) throw SetupError("this kernel has no " + *missing);
  const fs::path canary = scratch / "canary";
  clang_with({"-fuse-ld=lld", "-o", canary, "-x", "c"}, kCanary);
  for (const char* file : {"inside/file", "outside/file"}) write_file(scratch / file, "");
  const auto confined = [&](const Flags& arguments) {
    return run_patiently({.arguments = arguments, .confinement = Confinement{.writable = scratch / "inside"}});
  };
  if (const ProcessResult inside = confined({canary, scratch / "inside/file"}); !inside.succeeded())
    throw SetupError("a program in the sandbox " + inside.describe());
  if (confined({canary, scratch / "outside/file"}).succeeded())
    throw SetupError("Landlock lets a program open a file outside the sandbox");
  if (const ProcessResult call = confined({canary}); call.how != ProcessResult::How::Signalled || call.code != SIGSYS)
    throw SetupError("seccomp lets a program make a system call that is not allowed");
  return fmt::format("Landlock version {} and seccomp, both entered and seen to hold", landlock_version());
}

std::string examine_cache() {
  const Cache cache(Cache::default_root());
  try {
    cache.put("doctor", "written");
  } catch (const std::exception& error) {
    throw SetupError(fmt::format("{} is not writable: {}", cache.root().string(), error.what()));
  }
  if (cache.get("doctor") != "written")
    throw SetupError("cannot read back what was written to " + cache.root().string());
  std::uintmax_t bytes = 0;
  std::error_code gone;  // another run may be at work there
  for (fs::recursive_directory_iterator entry(cache.root(), fs::directory_options::skip_permission_denied, gone), end;
       entry != end; entry.increment(gone)) {
    if (const std::uintmax_t size = entry->file_size(gone); !gone) bytes += size;
  }
  return fmt::format("{} is writable, and holds {:.1f} MB", cache.root().string(), static_cast<double>(bytes) / 1e6);
}

std::string examine_known_pair() {
  const Report report = check_afresh(kKnownPair, {.budget = kPatience}, available_cores());
  for (const Result& result : report.results) {
    const std::string& name = result.is_file() ? result.function.file : result.function.name;
    const VerdictKind expected = name == "twice" ? VerdictKind::Equivalent : VerdictKind::Diverges;
    if (result.verdict == expected) continue;
    throw SetupError(fmt::format("{} should be {} and is {}{}{}", name, name_of(expected), name_of(result.verdict),
                                 result.doubt.detail.empty() ? "" : ": ", result.doubt.detail));
  }
  if (report.results.size() != 2) throw SetupError("the two changed functions were not both judged");
  return "a changed comparison DIVERGES, and a rewritten product is EQUIVALENT";
}

std::string install(std::string_view packages) { return fmt::format("apt-get install {}", packages); }

// `examine` says what it found, or throws what went wrong.
MachineChecks::Check attempt(const std::string& name, const std::function<std::string()>& examine,
                             const std::string& fix, bool is_required = true) try {
  return {name, is_required, true, examine()};
} catch (const std::exception& failure) {
  return {name, is_required, false, failure.what(), fix};
}

MachineChecks::Check tool(const std::string& program, std::string_view package, const std::string& use = "") {
  const std::string need = use.empty() ? "if a project builds with " + program : use;
  return attempt(
      program, [&] { return version_of(on_path(program)); }, install(package) + ", " + need, /*is_required=*/false);
}

}  // namespace

bool MachineChecks::is_healthy() const {
  return std::ranges::all_of(checks, [](const Check& check) { return check.works || !check.is_required; });
}

MachineChecks examine_machine() {
  std::optional<ScratchFolder> folder;
  // It is made within a check, since that too can fail.
  const auto scratch = [&] { return folder ? folder->path() : folder.emplace().path(); };
  return {{
      attempt(
          "temp", [&] { return scratch().parent_path().string() + " is writable"; },
          "set TMPDIR to a folder that you can write to"),
      attempt("clang", examine_compiler, install("clang-19 g++")),
      attempt(
          "lld", [&] { return examine_linker(scratch()); }, install("lld-19 g++")),
      attempt("runners", examine_runners,
              "build equiv again, and keep libexec/equiv beside the bin folder that holds it"),
      attempt(
          "sanitizers", [&] { return examine_sanitizers(scratch()); },
          install("libclang-rt-19-dev") +
              "; if a runner cannot map its memory, lift any ulimit -v or -d, or run sysctl "
              "vm.mmap_rnd_bits=28"),
      attempt(
          "z3", [] { return examine_solver("z3"); },
          install("libz3-4") + ", and keep libexec/equiv beside the bin folder"),
      attempt(
          "cvc5", [] { return examine_solver("cvc5"); }, install("cvc5") + ", and have it on the PATH"),
      attempt(
          "sandbox", [&] { return examine_sandbox(scratch()); },
          "use Linux 5.13 or later with landlock in its lsm= boot parameter, and a TMPDIR that is not mounted noexec; "
          "or "
          "pass --no-sandbox for code that you trust"),
      attempt("cache", examine_cache, "set EQUIV_CACHE_DIR to a folder that you can write to"),
      tool("git", "git", "for a shallow, partial or sparse clone"),
      tool("cmake", "cmake"),
      tool("ninja", "ninja-build"),
      tool("meson", "meson"),
      tool("make", "make"),
      attempt("self-check", examine_known_pair,
              "mend what failed above; if nothing did, report this as a bug in equiv"),
  }};
}

std::string as_text(const MachineChecks& checkup) {
  std::string text;
  std::vector<std::string> failed;
  for (const MachineChecks::Check& check : checkup.checks) {
    const std::string_view failure = check.is_required ? "FAILED" : "optional";
    text += fmt::format("{:9} {:11} {}\n", check.works ? "ok" : failure, check.name, printable(check.detail));
    if (!check.works) text += fmt::format("{:22}fix: {}\n", "", printable(check.fix));
    if (!check.works && check.is_required) failed.push_back(check.name);
  }
  if (failed.empty()) return text + "\nAll that equiv needs works.\n";
  return text + fmt::format("\nNeeded, and not working: {}\n", fmt::join(failed, ", "));
}

std::string as_json(const MachineChecks& checkup) {
  Json list = Json::array();
  for (const MachineChecks::Check& check : checkup.checks) {
    list.push_back({{"name", check.name},
                    {"required", check.is_required},
                    {"ok", check.works},
                    {"detail", check.detail},
                    {"fix", check.works ? Json() : Json(check.fix)}});
  }
  return written({{"schema", 1}, {"checks", list}, {"ok", checkup.is_healthy()}});
}

}  // namespace equiv::gate
