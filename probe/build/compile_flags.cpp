// compile_flags.txt, as clangd reads it: one word a line, for every source below it that has no nearer one.
#include "core/model/text.h"
#include "probe/build/names.h"
#include "probe/build/systems.h"

namespace equiv::probe {
namespace {

constexpr std::string_view kFileName = "compile_flags.txt";
const fs::path kRoot = "/equiv-project";  // nothing runs, so the tree need not be anywhere

CompilerCall call_for(const Snapshot& files, const fs::path& list, const fs::path& source) {
  ShellCommand command{(kRoot / list).parent_path(), {"cc", "-c"}};
  const std::string text = files.read(list);
  for (const std::string_view line : split(text, '\n')) {
    if (!trimmed(line).empty()) command.words.emplace_back(trimmed(line));
  }
  command.words.push_back(kRoot / source);
  return parse_call(command, [](const fs::path&) { return std::nullopt; });
}

}  // namespace

Build read_compile_flags(const Snapshot& files, const ToolRequest& request) {
  BuildAccount account{.system = BuildSystem::CompileFlags};
  account.places.add(kRoot, ".");
  for (const auto& [path, entry] : files.entries) {
    if (!source_language(path)) continue;
    fs::path folder = fs::path(path).parent_path();
    while (folder.has_relative_path() && !files.entries.contains(folder / kFileName)) folder = folder.parent_path();
    if (files.entries.contains(folder / kFileName)) account.calls.push_back(call_for(files, folder / kFileName, path));
  }
  // For headers that no source of the library lends its flags to.
  const fs::path list = build_file_of(BuildSystem::CompileFlags, files, request.home).value_or(kFileName);
  for (const char* user : {"user.c", "user.cpp"}) {
    CompilerCall& call = account.calls.emplace_back(call_for(files, list, user));
    for (CompilerCall::Source& source : call.sources) source.path.clear();
  }
  return assemble(std::move(account), files);
}

}  // namespace equiv::probe
