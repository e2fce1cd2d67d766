#include "gate/settings/config.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "gate/settings/config_reader.h"
#include "gate/settings/policy.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/reader.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;

constexpr std::array kSystems{
    BuildSystem::CompileCommands, BuildSystem::CMake,        BuildSystem::Meson, BuildSystem::Make,
    BuildSystem::Autotools,       BuildSystem::CompileFlags, BuildSystem::Layout};

constexpr std::array kLists{&Configuration::flags,     &Configuration::c_flags,    &Configuration::cxx_flags,
                            &Configuration::libraries, &Configuration::drop_flags, &Configuration::options};

Flags flags_of(const Setting& setting) {
  const Flags flags = setting.strings();
  for (const Flags& option : probe::group_options(flags)) {
    const std::string& word = option.front();
    if (!word.starts_with('-')) setting.fail(fmt::format("'{}' is not a compiler flag", word));
    if (word.starts_with("-l")) setting.fail(fmt::format("'{}' belongs under 'libraries'", word));
    if (word.find(" -") < word.find('='))
      setting.fail(fmt::format("'{}' holds several flags; give each as a string of its own", word));
  }
  return flags;
}

// Anything more would let a repository hand the linker options of its choosing.
Flags libraries_of(const Setting& setting) {
  Flags flags = setting.strings();
  for (std::string& flag : flags) {
    if (!flag.starts_with('-')) flag.insert(0, "-l");
    if (flag.size() < 3 || !(flag.starts_with("-l") || flag.starts_with("-L")))
      setting.fail(fmt::format(R"('{}' is not a library; write "z", "-lz" or "-L/opt/lib")", flag));
  }
  return flags;
}

std::vector<std::string> patterns_of(const Setting& setting) {
  std::vector<std::string> patterns = setting.strings();
  for (std::string& pattern : patterns) {
    std::ranges::replace(pattern, '\\', '/');
    pattern = (fs::path(pattern).relative_path() / "").lexically_normal().parent_path();
    if (pattern.empty() || pattern == ".") pattern = "*";
  }
  return patterns;
}

std::vector<probe::TemplateId> instantiations_of(const Setting& setting) {
  std::vector<probe::TemplateId> ids;
  for (const std::string& text : setting.strings()) {
    std::optional<probe::TemplateId> id = probe::parse_template_id(text);
    if (!id)
      setting.fail(fmt::format(R"('{}' is not a template with its arguments, such as "ns::Ring<int, 4>")", text));
    ids.push_back(std::move(*id));
  }
  return ids;
}

std::optional<BuildSystem> system_of(const Setting& setting) {
  const std::string name = setting.string();
  std::vector<std::string_view> names{"auto"};
  for (const BuildSystem system : kSystems) {
    if (names.emplace_back(name_of(system)) == name) return system;
  }
  if (name != "auto")
    setting.fail(fmt::format("'{}' is not a build system; use one of {}", name, fmt::join(names, ", ")));
  return std::nullopt;
}

std::vector<std::string> allowed_of(const Setting& setting) {
  const std::vector<std::string> allowable = Policy::allowable();
  const std::vector<std::string> words = setting.strings();
  for (const std::string& word : words) {
    if (std::ranges::count(allowable, word) == 0)
      setting.fail(fmt::format("'{}' cannot be allowed; use any of {}", word, fmt::join(allowable, ", ")));
  }
  return words;
}

// `keys`, and those that [build] and [[configuration]] both have.
Keys with_lists(Configuration& lists, Keys keys) {
  keys.insert({{"flags", into(lists.flags, flags_of)},
               {"c-flags", into(lists.c_flags, flags_of)},
               {"cxx-flags", into(lists.cxx_flags, flags_of)},
               {"libraries", into(lists.libraries, libraries_of)},
               {"drop-flags", into(lists.drop_flags, &Setting::strings)},
               {"options", into(lists.options, &Setting::strings)}});
  return keys;
}

std::vector<Configuration> configurations_of(const Setting& setting) {
  std::vector<Configuration> named;
  for (const Setting& table : setting.tables()) {
    Configuration configuration;
    table.read_table(with_lists(configuration, {{"name", into(configuration.name, &Setting::string)}}));
    if (configuration.name.empty()) table.fail("a configuration needs a name");
    if (std::ranges::count(named, configuration.name, &Configuration::name) > 0)
      table.fail(fmt::format("there are two configurations named '{}'", configuration.name));
    named.push_back(std::move(configuration));
  }
  return named;
}

std::map<std::string_view, Keys> tables_of(Config& config, Configuration& base) {
  return {{"build", with_lists(base, {{"system", into(config.system, system_of)},
                                      {"compile-commands", into(config.compile_commands, &Setting::string)},
                                      {"folder", into(config.build_folder, &Setting::string)}})},
          {"files",
           {{"include", into(config.files.include, patterns_of)},
            {"exclude", into(config.files.exclude, patterns_of)},
            {"public-headers", into(config.files.public_headers, patterns_of)}}},
          {"gate",
           {{"ignore", into(config.ignored, &Setting::strings)},
            {"entry-points", into(config.entry_points, &Setting::strings)},
            {"allow", into(config.allowed, allowed_of)}}},
          {"templates", {{"instantiate", into(config.instantiations, instantiations_of)}}}};
}

std::optional<Config> own_config(const Version& version, const std::string& label) {
  if (version.is_single_file() || !version.files.entries.contains(kConfigFile)) return std::nullopt;
  return parse_config(version.files.read(kConfigFile), label);
}

// For a configuration that it does not know, it takes the later version's.
void align(const Config& last, Config& config) {
  std::vector<Configuration> aligned = last.configurations;
  for (Configuration& wanted : aligned) {
    const auto own = std::ranges::find(config.configurations, wanted.name, &Configuration::name);
    if (own != config.configurations.end()) wanted = *own;
  }
  config.configurations = std::move(aligned);
}

}  // namespace

Config parse_config(std::string_view text, const std::string& label) try {
  const toml::table whole = toml::parse(text);
  SettingsFile file{label};
  // A later format's keys would only be reported as unknown.
  if (const toml::node* version = whole.get("version"))
    Setting{file, "version", *version}.require_format(kConfigFormat);
  Config config{.text = std::string(text)};
  Configuration base;
  Keys keys{{"version", [](const Setting&) {}}, {"configuration", into(config.configurations, configurations_of)}};
  for (const auto& [name, own] : tables_of(config, base)) {
    file.introduce(fmt::format("[{}]", name), own);
    keys[name] = [own](const Setting& table) { table.read_table(own); };
  }
  keys.merge(rule_keys(file, config.rules));
  Setting{file, "", whole}.read_table(keys);
  for (Configuration& configuration : config.configurations) {
    for (const auto list : kLists)
      (configuration.*list).insert((configuration.*list).begin(), (base.*list).begin(), (base.*list).end());
  }
  return config;
} catch (const toml::parse_error& error) {
  SettingsFile{label}.fail(error.source(), error.description());
}

std::vector<Config> configs_of(const Versions& versions, const fs::path& checkout, std::vector<std::string>& notes) {
  std::optional<Config> last = own_config(versions.back(), kConfigFile);
  std::optional<Config> first;
  try {
    if (versions.size() > 1) first = own_config(versions.front(), fmt::format("the old version's {}", kConfigFile));
  } catch (const SetupError& error) {
    // An old commit cannot be corrected, and the change may be the very one that mends the file.
    notes.push_back(fmt::format("{}; the new version's settings are used for both", error.what()));
  }

  if (const auto text = last || first || checkout.empty() || versions.back().is_single_file()
                            ? std::nullopt
                            : read_file(checkout / kConfigFile))
    last = parse_config(*text, kConfigFile);

  std::vector<Config> configs(versions.size(), last.value_or(Config()));
  if (first) align(configs.back(), configs.front() = *first);
  return configs;
}

}  // namespace equiv::gate
