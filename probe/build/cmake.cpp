// CMake is configured, and then asked through its file API, which gives each target's kind, flags and libraries.
#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "core/system/toolchain.h"
#include "probe/build/cmake_roles.h"
#include "probe/build/fallbacks.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/presets.h"
#include "probe/build/systems.h"
#include "probe/build/targets.h"
#include "probe/build/workspace.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {
namespace {

using nlohmann::json;

constexpr std::string_view kUserPrefix = "equiv-user-";
constexpr std::string_view kUserOfPrefix = "equiv-user-of-";  // the name of one library follows
constexpr std::size_t kLongestError = 300;

// CMake says nothing of what a library hands to its users, so this adds users once the project has been read: one for
// each library that is headers alone or hands on a definition, for its flags, and one for all static libraries, for
// what they must be linked with. It also writes down each target's include folders, whether it is a unity build, and
// each library's usage requirements, with those of the libraries that it hands on.
constexpr std::string_view kAddUsers = R"cmake(
if(NOT EQUIV_ADDS_USERS OR COMMAND equiv_add_users OR CMAKE_VERSION VERSION_LESS 3.19)
  return()
endif()
set(EQUIV_FOLDER "${CMAKE_CURRENT_LIST_DIR}" CACHE INTERNAL "")
if(EQUIV_ENABLES_LANGUAGES)
  enable_language(C CXX)
endif()

function(equiv_find_libraries folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    get_target_property(includes ${target} INTERFACE_INCLUDE_DIRECTORIES)
    get_target_property(definitions ${target} INTERFACE_COMPILE_DEFINITIONS)
    file(WRITE "${EQUIV_FOLDER}/${target}.includes" "${includes}")
    if(type MATCHES "^(STATIC|SHARED|OBJECT|INTERFACE)_LIBRARY$")
      file(RELATIVE_PATH place "${CMAKE_SOURCE_DIR}" "${folder}")
      set(usage "${place}")
      foreach(kind INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
        string(APPEND usage "\n$<TARGET_PROPERTY:${target},INTERFACE_${kind}>")
      endforeach()
      file(GENERATE OUTPUT "${EQUIV_FOLDER}/usage/${target}.$<COMPILE_LANGUAGE>" CONTENT "${usage}" TARGET ${target})
    endif()
    if(NOT type MATCHES "^INTERFACE_LIBRARY$")
      get_target_property(is_unity ${target} UNITY_BUILD)
      if(is_unity)
        file(WRITE "${EQUIV_FOLDER}/${target}.unity" "")
      endif()
      set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    endif()
    if((includes AND type MATCHES "^INTERFACE_LIBRARY$") OR (definitions AND type MATCHES "_LIBRARY$"))
      set_property(GLOBAL APPEND PROPERTY equiv_interfaces ${target})
    endif()
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      set_property(GLOBAL APPEND PROPERTY equiv_archives ${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(below ${folders})
    equiv_find_libraries("${below}")
  endforeach()
endfunction()

function(equiv_add_user name)
  add_executable(equiv-user-${name} EXCLUDE_FROM_ALL "${EQUIV_FOLDER}/user.c" "${EQUIV_FOLDER}/user.cpp")
  set_target_properties(equiv-user-${name} PROPERTIES UNITY_BUILD OFF LINK_LIBRARIES "${ARGN}")
endfunction()

macro(equiv_add_users)
  equiv_find_libraries("${CMAKE_SOURCE_DIR}")
  get_property(equiv_interfaces GLOBAL PROPERTY equiv_interfaces)
  get_property(equiv_archives GLOBAL PROPERTY equiv_archives)
  if(equiv_interfaces AND NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "EQUIV_ENABLES_LANGUAGES is needed, since a deferred call cannot enable one")
  endif()
  foreach(equiv_library ${equiv_interfaces})
    equiv_add_user(of-${equiv_library} ${equiv_library})
  endforeach()
  if(equiv_archives)
    equiv_add_user(archives ${equiv_archives})
  endif()
endmacro()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL equiv_add_users)
)cmake";

// "CMake Error at CMakeLists.txt:3 (message):" and the indented paragraphs below it, as one line.
std::string first_error(const ProcessResult& completion) {
  const std::size_t start = completion.errors.find("CMake Error");
  if (start == std::string::npos)
    return completion.errors.empty() ? "cmake " + completion.describe() : completion.errors;
  std::string error;
  for (const std::string_view line : split(std::string_view(completion.errors).substr(start), '\n')) {
    if (!error.empty() && !line.empty() && !line.starts_with(' ')) break;
    if (!line.empty() && error.size() < kLongestError) error.append(trimmed(line)).append(" ");
  }
  // What pkg-config lacks is named only among the messages.
  for (const llvm::StringRef line : split(completion.output, '\n')) {
    if (mentions(error, "FindPkgConfig") && line.contains("ackage '")) error.append(line.ltrim("- ")).append(" ");
  }
  return error;
}

// The project's options that are on in the cache.
Switches switches_of(const Workspace& workspace) {
  const std::string cache = workspace.read(workspace.build() / "CMakeCache.txt").value_or("");
  Switches switches;
  for (const llvm::StringRef line : split(cache, '\n')) {
    const auto [name, value] = line.split(":BOOL=");
    const bool is_negative = is_negative_option(name);
    if (!value.empty() && !name.starts_with("CMAKE_") && is_listed(value.upper(), "ON TRUE YES Y 1") != is_negative)
      switches.emplace(name, fmt::format("-D{}={}", name.str(), is_negative ? "ON" : "OFF"));
  }
  return switches;
}

// Many a project asks for a newer CMake than it needs. If it does need it, it fails on what it lacks.
void accept_this_cmake(const Workspace& workspace, const fs::path& lists) {
  const llvm::Regex demand(
      R"((cmake_minimum_required *\( *VERSION +)([0-9.]+\.\.\.)?((3\.[1-9][0-9]|[4-9]\.[0-9]+)(\.[0-9]+)*[[:space:])]))",
      llvm::Regex::IgnoreCase);
  const fs::path file = workspace.source() / lists;
  // As the top of a range, the version still chooses the policies.
  if (const std::optional<std::string> text = workspace.read(file))
    write_file(file, demand.sub(R"(\g<1>3.10...\3)", *text));
}

// A mistyped option would otherwise pass for another configuration.
void require_used(const Flags& options, std::string_view errors, const Workspace& workspace) {
  const std::size_t unused = errors.find("variables were not used by the project");
  for (const llvm::StringRef option : options) {
    const llvm::StringRef name = option.take_front(option.find_first_of(":="));
    if (unused != std::string_view::npos && name.starts_with("-D") &&
        mentions(errors.substr(unused), name.drop_front(2)))
      workspace.fail(fmt::format("the project has no option {}", name.drop_front(2).str()));
  }
}

// Returns the fallbacks that it took.
Flags configure(const Workspace& workspace, const fs::path& lists, const Flags& preset_options,
                const Flags& user_options) {
  accept_this_cmake(workspace, lists);
  write_file(workspace.root() / "users/users.cmake", kAddUsers);
  for (const char* source : {"users/user.c", "users/user.cpp"}) write_file(workspace.root() / source, "");
  for (const char* query : {"codemodel-v2", "toolchains-v1"})
    write_file(workspace.build() / ".cmake/api/v1/query" / query, "");

  Flags command{workspace.tool(),
                "-S" + (workspace.source() / lists).parent_path().string(),
                "-B" + workspace.build().string(),
                toolchain::find_program("ninja") ? "-GNinja" : "-GUnix Makefiles",
                "-Wno-dev",
                "-DFETCHCONTENT_FULLY_DISCONNECTED=ON",
                "-DCMAKE_POLICY_VERSION_MINIMUM=3.5",
                "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
                "-DCMAKE_PROJECT_INCLUDE=" + (workspace.root() / "users/users.cmake").string(),
                "-DEQUIV_ADDS_USERS=ON"};
  append(command, preset_options);
  // The project's defaults come first, since even an option for tests may bear on the library. A failure can hide
  // further options, so each round may find more.
  std::set<std::string> tried;
  for (Flags fallbacks;;) {
    Flags arguments = command;
    append(arguments, user_options);
    const ProcessResult completion = workspace.run(arguments, workspace.source());
    if (completion.succeeded()) {
      require_used(user_options, completion.errors, workspace);
      return fallbacks;
    }
    const Switches switches = switches_of(workspace);
    Flags remedies;
    for (const auto& [name, argument] : switches) {
      if (sounds_auxiliary(name)) remedies.push_back(argument);
    }
    if (mentions(completion.errors, "EQUIV_ENABLES_LANGUAGES")) {
      remedies = {"-DEQUIV_ENABLES_LANGUAGES=ON"};
    } else if (mentions(completion.errors, "equiv_add_users") ||
               completion.errors.find(kUserPrefix) != std::string::npos) {
      remedies.emplace_back("-DEQUIV_ADDS_USERS=OFF");
    }
    std::erase_if(remedies, [&](const std::string& option) { return !tried.insert(option).second; });
    append(command, remedies);
    if (!remedies.empty()) continue;
    const llvm::StringRef errors = llvm::StringRef(completion.errors).substr(completion.errors.find("CMake Error"));
    const auto fallback =
        fallback_for(errors, switches, arguments, workspace, (workspace.source() / lists).parent_path());
    if (!fallback) workspace.fail(first_error(completion));
    command.push_back(fallbacks.emplace_back(*fallback));
  }
}

const json& list_in(const json& object, const char* key) {
  static const json none = json::array();
  return object.contains(key) ? object.at(key) : none;
}

bool stands_for_users(const json& target) { return target.at("name").get<std::string>().starts_with(kUserPrefix); }

class Reply {
 public:
  explicit Reply(const Workspace& workspace)
      : workspace_(workspace), folder_(workspace.build() / ".cmake/api/v1/reply") {
    const json reply = load_kind("toolchains-v1");
    for (const json& toolchain : list_in(reply, "toolchains"))
      compilers_[toolchain.at("language")] = toolchain.at("compiler");
  }

  void add_targets(BuildAccount& account) {
    const json model = load_kind("codemodel-v2");
    source_ = model.at("paths").at("source").get<std::string>();
    for (const json& directory : model.at("configurations").at(0).at("directories")) add_directory(directory, account);
    const std::vector<json> targets = load_targets();
    std::vector<json> projects_own;
    std::ranges::copy_if(targets, std::back_inserter(projects_own), std::not_fn(stands_for_users));
    const std::set<std::string> copies = copies_for_tests(projects_own);
    for (const json& target : targets) {
      std::string name = target.at("name");
      if (name.starts_with(kUserOfPrefix)) name.erase(0, kUserOfPrefix.size());
      add_target(target, has_auxiliary_name(target) || copies.contains(name), account);
    }
    add_usage_requirements(account);
  }

  // The name and the files of each that is linked, rather than loaded by name.
  std::set<std::string> libraries() const {
    std::set<std::string> libraries;
    for (const json& target : load_targets()) {
      if (!is_listed(target.value("type", ""), "STATIC_LIBRARY SHARED_LIBRARY OBJECT_LIBRARY")) continue;
      libraries.insert(target.at("name").get<std::string>());
      for (const json& artifact : list_in(target, "artifacts"))
        libraries.insert(artifact.at("path").get<std::string>());
    }
    return libraries;
  }

 private:
  json load(const fs::path& file) const { return json::parse(workspace_.read(folder_ / file).value_or("")); }

  json load_kind(std::string_view kind) const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (entry.path().filename().native().starts_with(kind)) return load(entry);
    }
    return json::object();
  }

  std::vector<json> load_targets() const {
    const json model = load_kind("codemodel-v2");
    std::vector<json> targets;
    for (const json& listed : model.at("configurations").at(0).at("targets"))
      targets.push_back(load(listed.at("jsonFile").get<std::string>()));
    return targets;
  }

  void add_directory(const json& directory, BuildAccount& account) {
    const fs::path build = resolve(workspace_.build(), directory.at("build").get<std::string>());
    tests_ += workspace_.read(build / "CTestTestfile.cmake").value_or("");
    if (!directory.contains("jsonFile")) return;
    const json details = load(directory.at("jsonFile").get<std::string>());
    for (const json& installer : list_in(details, "installers")) {
      if (!is_listed(installer.value("type", ""), "file directory fileSet")) continue;
      for (const json& path : list_in(installer, "paths"))
        account.installed.insert(resolve(source_, (path.is_object() ? path.at("from") : path).get<std::string>()));
    }
  }

  // Whichever generator expression a folder stands in, it is taken to hold.
  std::set<fs::path> include_folders_of(const std::string& name) const {
    std::string text = workspace_.read(workspace_.root() / "users" / (name + ".includes")).value_or("");
    std::ranges::replace_if(text, [](char c) { return c == ':' || c == '>' || c == ','; }, ';');
    std::set<fs::path> folders;
    for (const std::string_view word : split(text, ';')) {
      if (word.starts_with('/')) folders.insert(resolve(source_, word));
    }
    return folders;
  }

  // Each library gets a program that stands for its users, whose options are what they are compiled with.
  void add_usage_requirements(BuildAccount& account) const {
    std::error_code absent;
    std::set<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(workspace_.root() / "users/usage", absent)) files.insert(file);
    for (const fs::path& file : files) {
      const std::string text = workspace_.read(file).value_or("");
      const auto [place, lists] = llvm::StringRef(text).split('\n');
      const auto [folders, flags] = lists.split('\n');
      const auto [definitions, options] = flags.split('\n');
      if (sounds_auxiliary(place) || sounds_auxiliary(file.stem().native())) continue;
      LinkStep user{.outputs = {workspace_.build() / ("a user of " + file.stem().string())}, .role = Role::Library};
      for (const std::string_view folder : split(folders, ';')) {
        if (!folder.empty()) user.include_folders.insert(resolve(source_, folder));
      }
      Flags words;
      for (const std::string_view definition : split(definitions, ';')) {
        if (!definition.empty()) words.push_back(fmt::format("-D{}", definition));
      }
      for (llvm::StringRef option : split(options, ';'))
        append(words, option.consume_front("SHELL:") ? shell_words(option.str()) : Flags{option.str()});
      const SortedFlags sorted = sort_flags(words, file.extension() == ".C" ? Language::C : Language::Cxx);
      user.options = sorted.kept;
      append(user.options, sorted.unkept);
      user.options.insert(user.options.end(), sorted.unjudged.begin(), sorted.unjudged.end());
      account.links.push_back(std::move(user));
    }
  }

  CompilerCall call_with(const json& fragments) const {
    ShellCommand command{workspace_.build(), {"cc"}};
    for (const json& fragment : fragments)
      append(command.words, shell_words(fragment.at("fragment").get<std::string>()));
    return parse_call(command, workspace_.reader());
  }

  // In the order of CMake's own command lines: definitions, folders, flags.
  CompilerCall call_of(const json& group) const {
    CompilerCall call = call_with(list_in(group, "compileCommandFragments"));
    Flags flags;
    for (const json& define : list_in(group, "defines")) flags.push_back("-D" + define.at("define").get<std::string>());
    for (const json& include : list_in(group, "includes"))
      append(flags, {include.value("isSystem", false) ? "-isystem" : "-I", include.at("path")});
    if (group.contains("sysroot")) flags.push_back("--sysroot=" + group.at("sysroot").at("path").get<std::string>());
    if (const auto known = compilers_.find(group.at("language")); known != compilers_.end()) {
      call.compiler = known->second.value("path", "cc");
      if (const std::string target = known->second.value("target", ""); !target.empty())
        flags.push_back("--target=" + target);
    }
    call.flags.insert(call.flags.begin(), flags.begin(), flags.end());
    return call;
  }

  LinkStep link_step_of(const json& target, Role role) const {
    const std::string name = target.at("name");
    LinkStep step{.kind = target.at("type") == "EXECUTABLE"       ? Target::Kind::Program
                          : target.at("type") == "MODULE_LIBRARY" ? Target::Kind::Module
                                                                  : Target::Kind::Library,
                  .role = role,
                  .is_installed = target.contains("install"),
                  .include_folders = include_folders_of(name)};
    for (const json& artifact : list_in(target, "artifacts")) {
      step.outputs.push_back(resolve(workspace_.build(), artifact.at("path").get<std::string>()));
      for (const std::string& command : {step.outputs.back().string(), name})
        step.is_run_as_test |=
            step.kind == Target::Kind::Program && tests_.find(" \"" + command + '"') != std::string::npos;
    }
    for (const json& source : list_in(target, "sources")) {
      const fs::path file = resolve(source_, source.at("path").get<std::string>());
      if ((source.contains("compileGroupIndex") || file.extension() == ".o") && !is_users(file))
        step.inputs.push_back(file);
    }
    if (!target.contains("link")) return step;
    const CompilerCall call = call_with(list_in(target.at("link"), "commandFragments"));
    append(step.inputs, call.libraries);
    step.options = linker_words_in(call.flags);
    return step;
  }

  bool is_users(const fs::path& source) const { return source.parent_path() == workspace_.root() / "users"; }

  void add_target(const json& target, bool is_auxiliary, BuildAccount& account) const {
    const std::string name = target.at("name");
    const bool is_user = stands_for_users(target);
    const bool is_library = is_user || target.at("type") != "EXECUTABLE";
    const Role role = is_auxiliary ? Role::Auxiliary : is_library ? Role::Library : Role::Program;
    account.products.insert(target.value("nameOnDisk", ""));
    account.links.push_back(link_step_of(target, role));
    if (workspace_.read(workspace_.root() / "users" / (name + ".unity")))
      account.links.back().options.emplace_back(kUnityBuild);
    if (target.contains("link") && (is_library || !is_auxiliary))
      account.calls.push_back(call_with(list_in(target.at("link"), "commandFragments")));
    if (is_user && !name.starts_with(kUserOfPrefix)) return;

    for (const json& group : list_in(target, "compileGroups")) {
      const bool is_foreign = group.at("language") != "C" && group.at("language") != "CXX";
      const Language language = group.at("language") == "C" ? Language::C : Language::Cxx;
      CompilerCall call = call_of(group);
      call.role = role;
      call.links = false;
      if (target.at("type") == "STATIC_LIBRARY" && is_position_independent(call.flags))
        account.links.back().options.emplace_back(kPositionIndependent);
      for (const std::size_t index : group.at("sourceIndexes")) {
        const fs::path file = resolve(source_, target.at("sources").at(index).at("path").get<std::string>());
        if (is_foreign) {
          call.libraries.push_back(file);
        } else {
          call.sources.push_back({is_users(file) ? "" : file, language});
        }
      }
      account.calls.push_back(std::move(call));
    }
  }

  const Workspace& workspace_;
  fs::path folder_;
  fs::path source_;
  std::string tests_;                      // the text of all that CTest reads
  std::map<std::string, json> compilers_;  // by language
};

}  // namespace

Build read_cmake(const Snapshot& files, const ToolRequest& request) {
  const Workspace workspace(BuildSystem::CMake, files, request);
  const fs::path lists = build_file_of(BuildSystem::CMake, files, request.home).value_or("CMakeLists.txt");
  Flags preset_options;
  for (const Preset& preset :
       request.preset.empty() ? Presets() : presets_of(files, request.home).value_or(Presets())) {
    if (preset.name == request.preset) preset_options = options_of(preset, (workspace.source() / lists).parent_path());
  }
  Flags fallbacks = configure(workspace, lists, preset_options, request.options);
  Reply reply(workspace);
  workspace.generate_with_ninja(reply.libraries());
  BuildAccount account = workspace.collect_output();
  reply.add_targets(account);
  Build build = assemble(std::move(account), files);
  build.switched_off = std::move(fallbacks);
  return build;
}

}  // namespace equiv::probe
