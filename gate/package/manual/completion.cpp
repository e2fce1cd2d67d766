#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/io/escapes.h"
#include "gate/package/manual/pages.h"

namespace equiv::gate::manual {
namespace {

using Item = CommandSynopsis::Item;

// What a value is completed from, unless it has choices.
std::string_view source_of(const Item& item) {
  if (item.placeholder == "REV" || item.names.front() == "revisions") return "revision";
  if (item.placeholder == "DIR") return "folder";
  const bool is_argument = !item.names.front().starts_with('-');
  return is_listed(item.placeholder, "FILE PATH") || (is_argument && item.placeholder != "NAME") ? "file" : "nothing";
}

constexpr std::string_view kBash = R"sh(# Completion of equiv, and of git equiv, for bash.

_equiv_words() { mapfile -t COMPREPLY < <(compgen -W "$*" -- "$current"); }
_equiv_nothing() { :; }
_equiv_file() { compopt -o default 2>/dev/null; }
_equiv_folder() { compopt -o dirnames 2>/dev/null; }

# The names do not go through compgen -W, which would run a command that one of them holds.
_equiv_revision() {
  local name start=${current%"${current##*..}"}
  while IFS= read -r name; do
    [[ $start$name == "$current"* ]] && printf -v name %q "$start$name" && COMPREPLY+=("$name")
  done < <(echo HEAD && git for-each-ref --format='%(refname:short)' 2>/dev/null)
}

_equiv() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} first=1 command options
  COMPREPLY=()
  # Bash takes --format=json for three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=
  [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] && _equiv_file && return
  [[ ${COMP_WORDS[0]##*/} == git ]] && first=2
  command=${COMP_WORDS[first]}
  if [[ ${COMP_WORDS[0]##*/} == git* && " $_equiv_commands " != *" $command "* ]]; then
    command='diff'
  elif ((COMP_CWORD == first)); then
    _equiv_words "$_equiv_commands" --help --version
    return
  fi
  _equiv_option_value "$command $previous" && return
  _equiv_argument "$command"
}

_git_equiv() { _equiv; }
complete -F _equiv equiv git-equiv
)sh";

constexpr std::string_view kZsh = R"sh(#compdef equiv git-equiv
#description show what behaviour a change to C or C++ code has changed

_equiv_nothing() { _message value }
_equiv_file() { _files }
_equiv_folder() { _files -/ }
_equiv_revision() {
  local -a names=(HEAD ${(f)"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)"})
  compset -P '*..'
  compadd -a names
}
)sh";

constexpr std::string_view kZshDispatch = R"sh(
if [[ $service == git-equiv && -z ${(M)subcommands:#$words[2]:*} ]]; then
  _equiv_of_diff
elif ((CURRENT == 2)); then
  _describe command subcommands
else
  shift words
  ((CURRENT--))
  (($+functions[_equiv_of_$words[1]])) && _equiv_of_$words[1]
fi
)sh";

std::string bash_action(const Item& item) {
  return item.choices.empty() ? fmt::format("_equiv_{}", source_of(item))
                              : fmt::format("_equiv_words {}", fmt::join(item.choices, " "));
}

std::string zsh_action(const Item& item) {
  return item.choices.empty() ? fmt::format("_equiv_{}", source_of(item))
                              : fmt::format("({})", fmt::join(item.choices, " "));
}

// For the brackets of a specification, which stands in single quotes.
std::string zsh_text(std::string_view text) {
  return replacing(text, {{'[', "\\["}, {']', "\\]"}, {':', "\\:"}, {'\\', "\\\\"}, {'\'', R"('\'')"}});
}

std::string zsh_function(const CommandSynopsis& command) {
  std::string text = fmt::format("\n_equiv_of_{}() {{\n  _arguments -S", command.name);
  for (const Item& option : command.options) {
    const bool has_value = !option.placeholder.empty();
    for (const std::string& name : option.names) {
      text += fmt::format(" \\\n    '{}{}{}[{}]{}'", option.is_list ? "*" : "", name,
                          !has_value               ? ""
                          : name.starts_with("--") ? "="
                                                   : "+",
                          zsh_text(option.help),
                          has_value ? fmt::format(":{}:{}", option.placeholder, zsh_action(option)) : "");
    }
  }
  for (const Item& argument : command.arguments)
    text +=
        fmt::format(" \\\n    '{}:{}:{}'", argument.is_list ? "*" : "", argument.names.front(), zsh_action(argument));
  return text + "\n}\n";
}

}  // namespace

std::string bash_completion(std::span<const CommandSynopsis> commands) {
  std::vector<std::string_view> names;
  std::string values;
  std::string arguments;
  for (const CommandSynopsis& command : commands) {
    names.emplace_back(command.name);
    std::vector<std::string_view> options;
    for (const Item& option : command.options) {
      for (const std::string& name : option.names) {
        options.emplace_back(name);
        if (!option.placeholder.empty())
          values += fmt::format("    '{} {}') {} ;;\n", command.name, name, bash_action(option));
      }
    }
    arguments += fmt::format("    {})\n      options='{}'\n      {}\n      ;;\n", command.name, fmt::join(options, " "),
                             command.arguments.empty() ? "_equiv_nothing" : bash_action(command.arguments.front()));
  }
  return fmt::format(R"({}
_equiv_commands='{}'

_equiv_option_value() {{
  case $1 in
{}    *) return 1 ;;
  esac
  return 0
}}

_equiv_argument() {{
  case $1 in
{}  esac
  [[ $current != -* ]] || _equiv_words "$options"
}}
)",
                     kBash, fmt::join(names, " "), values, arguments);
}

std::string zsh_completion(std::span<const CommandSynopsis> commands) {
  std::string script(kZsh);
  for (const CommandSynopsis& command : commands) script += zsh_function(command);
  script += "\nlocal -a subcommands=(\n";
  for (const CommandSynopsis& command : commands)
    script += fmt::format("  '{}:{}'\n", command.name, zsh_text(command.job));
  return script.append(")\n").append(kZshDispatch);
}

}  // namespace equiv::gate::manual
