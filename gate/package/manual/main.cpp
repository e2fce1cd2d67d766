// Writes the man page and the completions into the current folder.
#include <iostream>

#include "core/model/text.h"
#include "gate/commands/command.h"
#include "gate/package/manual/pages.h"

namespace equiv::gate::manual {
namespace {

CommandSynopsis::Item item_of(const CLI::Option& option) {
  CommandSynopsis::Item item{.help = option.get_description(),
                             .is_required = option.get_required(),
                             .is_list = option.get_items_expected_max() > 1};
  for (const std::string& name : option.get_snames()) item.names.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) item.names.push_back("--" + name);
  if (option.get_positional()) item.names.push_back(option.get_name());
  if (option.get_items_expected_max() == 0) return item;
  // CLI11 writes "TEXT:{text,json}".
  const std::string type = option.get_type_name();
  item.placeholder = type.substr(0, type.find(':'));
  if (const std::size_t open = type.find(":{"); open != std::string::npos) {
    const std::string_view choices = std::string_view(type).substr(open + 2);
    for (const std::string_view choice : split(choices.substr(0, choices.find('}')), ','))
      item.choices.emplace_back(choice);
  }
  return item;
}

void write_pages() {
  CLI::App app;
  app.set_help_flag("-h,--help", "Print the options of this command");
  const auto declared = declare_commands(app);
  std::vector<CommandSynopsis> commands;
  for (const CLI::App* command : std::as_const(app).get_subcommands({})) {
    commands.push_back({command->get_name(), command->get_description(), command->get_footer()});
    for (const CLI::Option* option : command->get_options())
      (option->get_positional() ? commands.back().arguments : commands.back().options).push_back(item_of(*option));
  }
  write_file("equiv.1", man_page(commands));
  write_file("equiv.bash", bash_completion(commands));
  write_file("_equiv", zsh_completion(commands));
}

}  // namespace
}  // namespace equiv::gate::manual

int main() try { equiv::gate::manual::write_pages(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
