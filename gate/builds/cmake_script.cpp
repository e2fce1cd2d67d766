#include "gate/builds/cmake_script.h"

#include <algorithm>
#include <map>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "probe/build/compiler_call.h"
#include "probe/build/names.h"

namespace equiv::gate {
namespace {

// All that these do to the code shows in the file API's reply, or in the files that configuring writes.
constexpr std::string_view kTransparent =
    "add_compile_* add_custom_target add_definitions add_dependencies add_executable add_feature_info add_library "
    "add_link_options add_subdirectory add_test aux_source_directory block break catch_discover_tests check_* cmake_* "
    "configure_* continue cpack_* define_property doxygen_add_docs else* enable_* end* export feature_summary file "
    "find_* "
    "foreach function generate_export_header get_* gtest_* if include include_* install link_* list macro "
    "mark_as_advanced math message option pkg_* project remove_definitions return separate_arguments set set_* "
    "source_group string target_* test_big_endian try_* unset while write_basic_package_version_file";

struct Command {
  std::string file;
  std::uint32_t line = 0;
  std::string name;  // in lower case
  std::vector<std::string> words;
  std::vector<std::size_t> blocks;  // the commands that open those around it, the outermost first

  std::string text() const { return name + '(' + llvm::join(words, " ") + ')'; }
  std::string first() const { return words.empty() ? "" : words.front(); }
};

// Each takes its part off the front of `text`.
void skip_comment(llvm::StringRef& text) {
  const llvm::StringRef level = text.substr(2).take_while([](char c) { return c == '='; });
  const bool is_bracket = text.starts_with("#[") && text.substr(2 + level.size()).starts_with("[");
  text = is_bracket ? text.split(("]" + level + "]").str()).second : text.substr(text.find('\n'));
}

std::string take_word(llvm::StringRef& text) {
  std::size_t end = 0;
  for (bool is_quoted = false; end < text.size(); ++end) {
    if (!is_quoted && end > 0 && (llvm::isSpace(text[end]) || text[end] == '(' || text[end] == ')')) break;
    is_quoted ^= text[end] == '"';
    end += text[end] == '\\' ? 1 : 0;
  }
  const llvm::StringRef word = text.take_front(end);
  text = text.substr(end);
  return word.trim('"').str();
}

void parse(const std::string& file, const llvm::StringRef whole, std::vector<Command>& commands) {
  Command command{.file = file, .line = 1};
  const char* counted = whole.begin();
  int depth = 0;
  for (llvm::StringRef text = whole.ltrim("\xEF\xBB\xBF"); !(text = text.ltrim()).empty();) {
    if (text.front() == '#') {
      skip_comment(text);
    } else if (text.consume_front("(")) {
      ++depth;
    } else if (text.consume_front(")")) {
      depth = std::max(depth - 1, 0);
      if (depth > 0) continue;
      if (command.name.starts_with("end") && !command.blocks.empty()) command.blocks.pop_back();
      commands.push_back(command);
      if (is_listed(command.name, "if foreach while function macro block"))
        command.blocks.push_back(commands.size() - 1);
      command.words.clear();
    } else if (depth > 0) {
      command.words.push_back(take_word(text));
    } else {
      command.line += std::count(std::exchange(counted, text.begin()), text.begin(), '\n');
      command.name = llvm::StringRef(take_word(text)).lower();
    }
  }
}

// Those in ${}, and those that a condition names without it.
std::vector<std::string> variables_read_by(const Command& command) {
  std::vector<std::string> names;
  for (const llvm::StringRef word : command.words) {
    if (is_listed(command.name, "if elseif while foreach")) names.emplace_back(word);
    for (llvm::StringRef rest = word; !(rest = rest.split("${").second).empty();)
      names.emplace_back(rest.split('}').first);
  }
  return names;
}

std::vector<std::string> variables_set_by(const Command& command) {
  if (is_listed(command.name, "set option cmake_dependent_option get_filename_component")) return {command.first()};
  return is_listed(command.name, "list string math file") ? command.words : std::vector<std::string>();
}

class Script {
 public:
  explicit Script(const probe::Tree& tree) {
    for (const std::string& path : build_files_of(tree)) {
      if (system_of(path) == probe::BuildSystem::CMake) parse(path, tree.text(path), commands_);
    }
    for (const Command& command : commands_) {
      for (const std::string& variable : variables_set_by(command)) setters_.emplace(variable, &command);
      for (std::string& variable : variables_read_by(command)) read_.insert(std::move(variable));
      if (is_definition(command)) own_functions_.emplace(llvm::StringRef(command.first()).lower(), false);
      fetches_ |= is_listed(command.name, "fetchcontent_* cpm*") && !is_auxiliary(command);
    }
    while (mark_opaque_functions()) {
    }
  }

  std::vector<OpaqueCommand> opaque_commands() const {
    std::vector<OpaqueCommand> found;
    for (const Command& command : commands_) {
      if ((!is_opaque(command) && !is_for_a_dependency(command)) || is_auxiliary(command)) continue;
      OpaqueCommand& opaque = found.emplace_back(OpaqueCommand{command.file, command.line});
      add_texts(command, opaque.texts);
      for (const std::size_t block : command.blocks) add_texts(commands_[block], opaque.texts);
    }
    return found;
  }

 private:
  static bool is_definition(const Command& command) { return is_listed(command.name, "function macro"); }

  bool is_opaque(const Command& command) const {
    if (const auto own = own_functions_.find(command.name); own != own_functions_.end()) return own->second;
    const bool is_part_of_all = command.name == "add_custom_target" && std::ranges::count(command.words, "ALL") > 0;
    return !is_listed(command.name, kTransparent) || is_part_of_all ||
           (command.name == "file" && command.first() == "DOWNLOAD");
  }

  // An option that the project sets and never reads is read by what it fetches.
  bool is_for_a_dependency(const Command& command) const {
    return fetches_ && command.name == "set" && std::ranges::count(command.words, "CACHE") > 0 &&
           !read_.contains(command.first()) && !is_listed(command.first(), "CMAKE_* CPACK_*");
  }

  bool is_auxiliary(const Command& command) const {
    const auto is_named_so = [](const Command& one) {
      const bool has_keyword = is_listed(one.first(), "NAME TARGET OUTPUT") && one.words.size() > 1;
      return one.first() != "NOT" && probe::sounds_auxiliary(has_keyword ? one.words[1] : one.first());
    };
    return is_named_so(command) || probe::sounds_auxiliary(command.name) ||
           std::ranges::any_of(command.blocks, [&](std::size_t block) { return is_named_so(commands_[block]); });
  }

  // Returns whether it found any more.
  bool mark_opaque_functions() {
    bool has_grown = false;
    for (const Command& command : commands_) {
      for (const std::size_t block : command.blocks) {
        if (is_definition(commands_[block]) && is_opaque(command) && !is_auxiliary(command))
          has_grown |= !std::exchange(own_functions_.at(llvm::StringRef(commands_[block].first()).lower()), true);
      }
    }
    return has_grown;
  }

  void add_texts(const Command& command, std::set<std::string>& texts) const {
    if (!texts.insert(command.text()).second) return;
    for (const std::string& variable : variables_read_by(command)) {
      for (auto [setter, end] = setters_.equal_range(variable); setter != end; ++setter)
        add_texts(*setter->second, texts);
    }
  }

  std::vector<Command> commands_;
  std::multimap<std::string, const Command*> setters_;  // by variable
  std::set<std::string> read_;
  std::map<std::string, bool> own_functions_;  // whether each runs an opaque command
  bool fetches_ = false;
};

}  // namespace

std::vector<OpaqueCommand> opaque_commands_of(const probe::Tree& tree) { return Script(tree).opaque_commands(); }

std::optional<std::string> variable_for_another_machine(const probe::Tree& tree) {
  std::vector<Command> commands;
  parse("CMakeLists.txt", tree.text("CMakeLists.txt"), commands);
  for (const Command& command : commands) {
    if (command.name != "set" || !command.blocks.empty() || command.words.size() < 2) continue;
    const std::string& value = command.words[1];
    if (command.first() == "CMAKE_SYSTEM_NAME" ||
        (command.first().ends_with("_COMPILER") && probe::is_foreign_compiler(value)) ||
        (command.first() == "CMAKE_TOOLCHAIN_FILE" && !mentions(value, "vcpkg")))
      return command.first();
  }
  return std::nullopt;
}

}  // namespace equiv::gate
