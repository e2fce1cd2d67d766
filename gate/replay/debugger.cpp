#include "gate/replay/debugger.h"

#include <sys/wait.h>

#include <cstdlib>

#include <fmt/format.h>

#include "core/system/toolchain.h"
#include "gate/io/escapes.h"
#include "harness/replay/replayer.h"

namespace equiv::gate {
namespace {

constexpr const char* kJobFile = "equiv-job";
constexpr int kShellCannotRun = 126;

// An asm label can put any text in a symbol, and gdb would read that as more of the command.
bool is_plain_symbol(const std::string& symbol) {
  return std::ranges::all_of(symbol, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

Flags commands_for(const harness::LinkPlan& link_plan, const equiv::Command& call) {
  Flags commands{"set breakpoint pending on", "set print thread-events off"};
  if (call.confinement) {
    Flags wrapper{toolchain::helper("confine")};
    wrapper.insert(wrapper.end(), call.confinement->readable.begin(), call.confinement->readable.end());
    commands.push_back("set exec-wrapper " + shell_line(wrapper));
  }
  // The runner may call a function of the same name, so the first stop is in the driver.
  append(commands, {"tbreak " + link_plan.exports.operations.front(), fmt::format("run < {}", kJobFile)});
  // The runner jumps out of a call that faults, aborts or exits, from here.
  commands.emplace_back("break equiv::harness::guard::escape");
  const Function& function = link_plan.whole.function;
  if (function.kind != Function::Kind::Variable && is_plain_symbol(function.symbol))
    append(commands, {"break -qualified " + function.symbol, "continue"});
  return commands;
}

}  // namespace

void debug(harness::Executor& executor, const Value& input, const DebugSession& debugging) {
  const ScratchFolder folder;
  const equiv::Command call = executor.command_to_call(harness::Build::Debug, {debugging.side, input, harness::kFill},
                                                       folder.path(), Deadline());
  write_file(folder.path() / kJobFile, call.input);

  const harness::LinkPlan& link_plan = executor.link_plan(debugging.side);
  Flags words{debugging.gdb, "-quiet", "-directory", link_plan.whole.units.front()->root};
  append(words, {"-ex", "set cwd " + folder.path().string()});
  for (const std::string& command : commands_for(link_plan, call)) append(words, {"-ex", command});
  append(words, debugging.arguments);
  words.push_back(call.arguments.front());
  // Unlike run(), this leaves gdb the terminal, and Ctrl-C to it alone.
  const int status = std::system(("SHELL=/bin/sh exec " + shell_line(words)).c_str());
  if (!WIFEXITED(status) || WEXITSTATUS(status) >= kShellCannotRun)
    throw SetupError(debugging.gdb.string() + " could not be run to its end");
}

}  // namespace equiv::gate
