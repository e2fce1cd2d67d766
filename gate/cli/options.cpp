#include "gate/cli/options.h"

#include <cstdlib>
#include <optional>
#include <set>

#include <CLI/CLI.hpp>

#include "core/model/text.h"
#include "core/system/files.h"
#include "gate/cli/command.h"

namespace equiv::gate {
namespace {

constexpr double kWeek = 7 * 24 * 60 * 60;

std::string objection_to_seconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  return *end == '\0' && seconds > 0 && seconds <= kWeek
             ? ""
             : "'" + text + "' is not a number of seconds above 0 and up to a week";
}

Synopsis::Item item_of(const CLI::Option& option) {
  Synopsis::Item item{.help = option.get_description(),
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

}  // namespace

Option Option::shown_as(const std::string& placeholder) { return Option(option_->type_name(placeholder)); }
Option Option::one_of(const std::vector<std::string>& choices) {
  return Option(option_->check(CLI::IsMember(choices)));
}
Option Option::between(std::uint64_t least, std::uint64_t most) {
  return Option(option_->check(CLI::Range(least, most).description("")));
}
Option Option::required() { return Option(option_->required()); }
Option Option::needs(const std::string& other) { return Option(option_->needs(other)); }
Option Option::at_most(int count) { return Option(option_->expected(0, count)); }
Option Option::one_at_a_time() { return Option(option_->allow_extra_args(false)); }
Option Option::separated_by_commas() { return Option(option_->delimiter(',')).one_at_a_time(); }
Option Option::existing_path() { return Option(option_->check(CLI::ExistingPath.description(""))); }
Option Option::existing_file() { return Option(option_->check(CLI::ExistingFile.description(""))); }
Option Option::existing_folder() { return Option(option_->check(CLI::ExistingDirectory.description(""))); }

void Options::footer(const std::string& text) { command_.footer(text); }

Option Options::flag(const std::string& names, bool& target, const std::string& help) {
  return Option(command_.add_flag(names, target, help));
}

Option Options::flag(const std::string& names, const std::function<void()>& set, const std::string& help) {
  return Option(command_.add_flag_callback(names, set, help));
}

Option Options::seconds(const std::string& names, const std::function<void(Seconds)>& set, const std::string& help) {
  return Option(command_.add_option_function<double>(
                            names, [set](double seconds) { set(Seconds(seconds)); }, help)
                    ->type_name("SECONDS")
                    ->check(CLI::Validator(objection_to_seconds, "")));
}

Option Options::text(const std::string& names, const std::function<void(const std::string&)>& set,
                     const std::string& help) {
  return Option(command_.add_option_function<std::string>(names, set, help));
}

Synopsis synopsis_of(const CommandEntry& entry) {
  const std::unique_ptr<Command> command = entry.make();
  CLI::App app;
  app.set_help_flag("-h,--help", "Print the options of this command");
  Options options(app);
  command->declare(options);
  Synopsis synopsis{.name = entry.name, .job = entry.job, .footer = app.get_footer()};
  for (const CLI::Option* option : app.get_options())
    (option->get_positional() ? synopsis.arguments : synopsis.options).push_back(item_of(*option));
  return synopsis;
}

template <class Target>
Option Options::value(const std::string& names, Target& target, const std::string& help) {
  return Option(command_.add_option(names, target, help));
}

template Option Options::value(const std::string&, std::string&, const std::string&);
template Option Options::value(const std::string&, fs::path&, const std::string&);
template Option Options::value(const std::string&, unsigned&, const std::string&);
template Option Options::value(const std::string&, std::uint64_t&, const std::string&);
template Option Options::value(const std::string&, std::optional<std::uint64_t>&, const std::string&);
template Option Options::value(const std::string&, std::vector<std::string>&, const std::string&);
template Option Options::value(const std::string&, std::set<std::string>&, const std::string&);

}  // namespace equiv::gate
