#include "gate/cli/options.h"

#include <cstdlib>
#include <optional>
#include <set>

#include <CLI/CLI.hpp>

#include "core/system/files.h"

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

}  // namespace

Option& Option::shown_as(const std::string& placeholder) {
  option_->type_name(placeholder);
  return *this;
}

Option& Option::one_of(const std::vector<std::string>& choices) {
  option_->check(CLI::IsMember(choices));
  return *this;
}

Option& Option::between(std::uint64_t least, std::uint64_t most) {
  option_->check(CLI::Range(least, most).description(""));
  return *this;
}

Option& Option::required() {
  option_->required();
  return *this;
}

Option& Option::needs(const std::string& other) {
  option_->needs(other);
  return *this;
}

Option& Option::at_most(int count) {
  option_->expected(0, count);
  return *this;
}

Option& Option::one_at_a_time() {
  option_->allow_extra_args(false);
  return *this;
}

Option& Option::separated_by_commas() {
  option_->delimiter(',');
  return one_at_a_time();
}

Option& Option::existing_path() {
  option_->check(CLI::ExistingPath.description(""));
  return *this;
}

Option& Option::existing_file() {
  option_->check(CLI::ExistingFile.description(""));
  return *this;
}

Option& Option::existing_folder() {
  option_->check(CLI::ExistingDirectory.description(""));
  return *this;
}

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
