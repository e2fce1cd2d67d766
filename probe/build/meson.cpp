// Meson is configured. Its compile_commands.json gives the flags, and its introspection files each target's kind.
#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "probe/build/database.h"
#include "probe/build/fallbacks.h"
#include "probe/build/names.h"
#include "probe/build/systems.h"
#include "probe/build/targets.h"
#include "probe/build/workspace.h"

namespace equiv::probe {
namespace {

using nlohmann::json;

constexpr std::string_view kUser = "equiv-user";

// Meson says nothing of what a header-only library hands to its users, so this adds one.
constexpr std::string_view kAddUser = R"meson(
foreach equiv_language : ['c', 'cpp']
  if add_languages(equiv_language, required: false)
    static_library('{user}-{name}-' + equiv_language, '{user}.' + equiv_language,
                   dependencies: get_variable('{name}', []), implicit_include_directories: false)
  endif
endforeach
)meson";

// The lines that add a user of each dependency that links nothing.
std::string users_of_headers(const Snapshot& files) {
  std::set<std::string> names;
  for (const auto& [path, entry] : files.entries) {
    if (!path.ends_with("meson.build") || sounds_auxiliary(path) || mentions(path, "subprojects")) continue;
    for (const auto& [name, arguments] :
         matches_in(files.read(path), R"(([A-Za-z0-9_]+) *= *declare_dependency *\((([^()]|\([^()]*\))*))")) {
      if (mentions(arguments, "include_directories") && arguments.find("link_w") == std::string::npos)
        names.insert(name);
    }
  }
  std::string lines;
  for (const std::string& name : names) lines += fmt::format(kAddUser, fmt::arg("user", kUser), fmt::arg("name", name));
  return lines;
}

Switches switches_of(const Snapshot& files, const fs::path& folder) {
  Switches switches;
  for (const char* file : {"meson.options", "meson_options.txt"}) {
    if (!files.entries.contains(folder / file)) continue;
    for (const auto& [name, type] :
         matches_in(files.read(folder / file), R"(option *\([[:space:]]*'([^']+)'[^)]*type *: *'(boolean|feature)')")) {
      switches[name] =
          type == "boolean" ? fmt::format("-D{}={}", name, is_negative_option(name)) : "-D" + name + "=disabled";
    }
  }
  return switches;
}

std::string first_error(const ProcessResult& completion) {
  const std::string said = completion.output + completion.errors;
  for (const llvm::StringRef line : split(said, '\n')) {
    if (line.contains("ERROR: ") || line.contains(": error: ")) return line.str();
  }
  return completion.errors.empty() ? "meson " + completion.describe() : completion.errors;
}

struct Configured {
  std::string log;
  Flags fallbacks;
};

Configured configure(const Workspace& workspace, const Snapshot& files, const fs::path& file,
                     const Flags& user_options) {
  const fs::path folder = (workspace.source() / file).parent_path();
  if (const std::string users = users_of_headers(files); !users.empty()) {
    write_file(workspace.source() / file, files.read(file) + users);
    for (const char* extension : {".c", ".cpp"}) write_file(folder / (std::string(kUser) + extension), "");
  }
  const Switches switches = switches_of(files, file.parent_path());
  Flags without_tests;
  for (const auto& [name, argument] : switches) {
    if (sounds_auxiliary(name)) without_tests.push_back(argument);
  }
  Flags command{workspace.tool(),         "setup",           workspace.build(),
                "--wrap-mode=nodownload", "--backend=ninja", "-Dunity=off"};
  for (Flags fallbacks;;) {
    Flags arguments = command;
    append(arguments, user_options);
    const ProcessResult completion = workspace.run(arguments, folder);
    if (completion.succeeded()) return {completion.output, fallbacks};
    if (!without_tests.empty()) {
      append(command, std::exchange(without_tests, {}));
      continue;
    }
    const auto fallback = fallback_for(first_error(completion), switches, arguments, workspace, folder);
    if (!fallback) workspace.fail(first_error(completion));
    command.push_back(fallbacks.emplace_back(*fallback));
  }
}

// By the folder that holds each target's objects.
std::map<fs::path, Role> roles_of(const json& targets, BuildAccount& account) {
  std::map<fs::path, Role> roles;
  for (const json& target : targets) {
    const std::string place = account.places.scrub(target.at("defined_in"));
    const bool is_auxiliary = sounds_auxiliary(target.at("name").get<std::string>()) || sounds_auxiliary(place);
    for (const std::string file : target.at("filename")) {
      account.products.insert(fs::path(file).filename());
      roles[file + ".p"] = is_auxiliary                        ? Role::Auxiliary
                           : target.at("type") == "executable" ? Role::Program
                                                               : Role::Library;
    }
  }
  return roles;
}

// Meson forces a precompiled header by its bare name, which only the compiled form answers to.
void name_precompiled_headers(const std::vector<DatabaseEntry>& entries, std::vector<CompilerCall>& calls) {
  std::map<fs::path, fs::path> headers;  // by the target's folder and the bare name
  for (std::size_t at = 0; at < entries.size(); ++at) {
    if (!source_language(entries[at].file))
      headers[calls[at].output.parent_path() / entries[at].file.filename()] = entries[at].file;
  }
  for (CompilerCall& call : calls) {
    for (std::size_t at = 1; at < call.flags.size(); ++at) {
      if (!is_listed(call.flags[at - 1], "-include -include-pch")) continue;
      fs::path name = fs::path(call.flags[at]).filename();
      if (name.extension() == ".pch") name = name.stem();
      if (const auto header = headers.find(call.output.parent_path() / name); header != headers.end()) {
        call.flags[at - 1] = "-include";
        call.flags[at] = header->second;
      }
    }
  }
}

// From lines such as "build libp.so: c_LINKER a.o b.o | more", and the LINK_ARGS below each.
std::vector<LinkStep> link_steps(const Workspace& workspace, std::string_view manifest,
                                 const std::map<fs::path, Role>& roles) {
  std::vector<LinkStep> steps;
  bool is_linker = false;
  for (llvm::StringRef line : split(manifest, '\n')) {
    if (line.consume_front("build ")) {
      const fs::path output = resolve(workspace.build(), line.split(": ").first.split(" |").first.str());
      const auto [rule, objects] = line.split(": ").second.split(" |").first.split(' ');
      const auto role = roles.find(output.string() + ".p");
      const bool is_target = rule.contains("_LINKER") && role != roles.end();
      is_linker = is_target && !rule.starts_with("STATIC");
      if (!is_target) continue;
      LinkStep& step = steps.emplace_back(LinkStep{.outputs = {output}, .role = role->second});
      for (const std::string_view object : split(objects, ' '))
        step.inputs.push_back(resolve(workspace.build(), object));
    } else if (is_linker && line.consume_front(" LINK_ARGS = ")) {
      const CompilerCall call = parse_call({workspace.build(), shell_words("cc " + line.str())}, workspace.reader());
      append(steps.back().inputs, call.libraries);
      steps.back().options = linker_words_in(call.flags);
    }
  }
  return steps;
}

void describe_targets(const json& targets, const json& tests, std::vector<LinkStep>& steps) {
  for (LinkStep& step : steps) {
    const auto makes_it = [&](const json& words) {
      return !words.empty() && words.front() == step.outputs.front().string();
    };
    for (const json& target : targets) {
      if (!makes_it(target.at("filename"))) continue;
      step.kind = target.at("type") == "executable"      ? Target::Kind::Program
                  : target.at("type") == "shared module" ? Target::Kind::Module
                                                         : Target::Kind::Library;
      step.is_installed = target.value("installed", false);
    }
    step.is_run_as_test = std::ranges::any_of(tests, [&](const json& test) { return makes_it(test.at("cmd")); });
  }
}

// The commands of custom targets and generators.
std::set<std::string> custom_steps(std::string_view manifest) {
  std::set<std::string> steps;
  bool may_make_code = false;
  for (llvm::StringRef line : split(manifest, '\n')) {
    if (line.consume_front("build ")) {
      const llvm::StringRef outputs = line.split(": ").first;
      may_make_code = !outputs.starts_with("meson-") && !sounds_auxiliary(outputs) && !is_documentation(outputs.str());
    } else if (may_make_code && line.consume_front(" COMMAND = ")) {
      steps.emplace(line);
    }
  }
  return steps;
}

// A static library has no link line. What it needs shows among the dependencies, or as what find_library() found.
Flags link_words(std::string_view manifest, const json& dependencies, std::string_view log) {
  Flags words{"cc"};
  for (llvm::StringRef line : split(manifest, '\n')) {
    if (line.consume_front(" LINK_ARGS = ")) append(words, shell_words(line));
  }
  for (const json& dependency : dependencies) append(words, dependency.value("link_args", Flags()));
  for (const auto& [name, answer] : matches_in(log, "\nLibrary ([^ ]+) found: (YES)")) words.push_back("-l" + name);
  return words;
}

}  // namespace

Build read_meson(const Snapshot& files, const ToolRequest& request) {
  const Workspace workspace(BuildSystem::Meson, files, request);
  const fs::path build_file = build_file_of(BuildSystem::Meson, files, request.home).value_or("meson.build");
  const auto [log, fallbacks] = configure(workspace, files, build_file, request.options);
  workspace.generate_with_ninja();
  const auto text_of = [&](const char* file) { return workspace.read(workspace.build() / file).value_or("[]"); };

  BuildAccount account = workspace.collect_output();
  std::erase_if(account.generated, [](const auto& file) { return fs::path(file.first).stem() == kUser; });
  const json targets = json::parse(text_of("meson-info/intro-targets.json"));
  const std::map<fs::path, Role> roles = roles_of(targets, account);
  std::vector<DatabaseEntry> entries;
  try {
    entries = parse_database(text_of("compile_commands.json"), workspace.build());
  } catch (const MalformedDatabase& error) {
    workspace.fail(fmt::format("meson's compile_commands.json: {}", error.what()));
  }
  for (const DatabaseEntry& entry : entries) {
    CompilerCall& call = account.calls.emplace_back(parse_call(entry.command, workspace.reader()));
    if (const auto role = roles.find(call.output.parent_path()); role != roles.end()) call.role = role->second;
    for (CompilerCall::Source& source : call.sources) {
      if (source.path.stem() == kUser) source.path.clear();
    }
  }
  name_precompiled_headers(entries, account.calls);
  const std::string manifest = workspace.read(workspace.build() / "build.ninja").value_or("");
  account.links = link_steps(workspace, manifest, roles);
  describe_targets(targets, json::parse(text_of("meson-info/intro-tests.json")), account.links);
  if (!matches_in(files.read(build_file), "(unity) *'? *[=:] *'?(on)").empty()) {
    for (LinkStep& step : account.links) step.options.emplace_back(kUnityBuild);
  }
  const json installed = json::parse(text_of("meson-info/intro-installed.json"));
  for (const auto& file : installed.items()) account.installed.insert(resolve(workspace.build(), file.key()));
  account.steps = custom_steps(manifest);
  const Flags links = link_words(manifest, json::parse(text_of("meson-info/intro-dependencies.json")), log);
  account.calls.push_back({.libraries = parse_call({workspace.build(), links}, workspace.reader()).libraries});
  Build build = assemble(std::move(account), files);
  build.switched_off = fallbacks;
  return build;
}

}  // namespace equiv::probe
