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

class Parser : private ConfigReader {
 public:
  using ConfigReader::ConfigReader;

  Config parse(const toml::table& file) && {
    // A later format's keys would only be reported as unknown.
    if (const toml::node* version = file.get("version")) require_format(*version, kConfigFormat);
    const std::map<std::string_view, Keys> tables{
        {"build", build_keys()}, {"files", file_keys()}, {"gate", gate_keys()}, {"templates", template_keys()}};
    Keys keys{{"version", [](const toml::node&) {}},
              {"configuration", [this](const toml::node& node) { read_configurations(node); }}};
    for (const auto& [name, own] : tables) {
      introduce(fmt::format("[{}]", name), own);
      keys[name] = [&](const toml::node& node) { read_table(node, name, own); };
    }
    keys.merge(rule_keys(*this, config_.rules));
    read_table(file, "", keys);
    Config config = std::move(config_);
    config.configurations = named_.empty() ? std::vector<Configuration>(1) : std::move(named_);
    for (Configuration& configuration : config.configurations) {
      for (const auto list : kLists)
        (configuration.*list).insert((configuration.*list).begin(), (base_.*list).begin(), (base_.*list).end());
    }
    return config;
  }

 private:
  static constexpr std::array kLists{&Configuration::flags,     &Configuration::c_flags,    &Configuration::cxx_flags,
                                     &Configuration::libraries, &Configuration::drop_flags, &Configuration::options};

  Keys list_keys(Configuration& lists) const {
    return {{"flags", [&](const toml::node& node) { lists.flags = flags_of(node, "flags"); }},
            {"c-flags", [&](const toml::node& node) { lists.c_flags = flags_of(node, "c-flags"); }},
            {"cxx-flags", [&](const toml::node& node) { lists.cxx_flags = flags_of(node, "cxx-flags"); }},
            {"libraries", [&](const toml::node& node) { lists.libraries = libraries_of(node); }},
            {"drop-flags", [&](const toml::node& node) { lists.drop_flags = strings_of(node, "drop-flags"); }},
            {"options", [&](const toml::node& node) { lists.options = strings_of(node, "options"); }}};
  }

  Keys build_keys() {
    Keys keys = list_keys(base_);
    keys["system"] = [this](const toml::node& node) { config_.system = system_of(node); };
    keys["compile-commands"] = [this](const toml::node& node) {
      config_.compile_commands = string_of(node, "compile-commands");
    };
    keys["folder"] = [this](const toml::node& node) { config_.build_folder = string_of(node, "folder"); };
    return keys;
  }

  Keys file_keys() {
    return {{"include", [this](const toml::node& node) { config_.files.include = patterns_of(node, "include"); }},
            {"exclude", [this](const toml::node& node) { config_.files.exclude = patterns_of(node, "exclude"); }},
            {"public-headers",
             [this](const toml::node& node) { config_.files.public_headers = patterns_of(node, "public-headers"); }}};
  }

  Keys gate_keys() {
    return {
        {"ignore", [this](const toml::node& node) { config_.ignored = strings_of(node, "ignore"); }},
        {"entry-points", [this](const toml::node& node) { config_.entry_points = strings_of(node, "entry-points"); }},
        {"allow", [this](const toml::node& node) { config_.allowed = allowed_of(node); }}};
  }

  std::vector<std::string> allowed_of(const toml::node& node) const {
    const std::vector<std::string> allowable = Policy::allowable();
    const std::vector<std::string> words = strings_of(node, "allow");
    for (const std::string& word : words) {
      if (std::ranges::count(allowable, word) == 0)
        fail(node.source(), fmt::format("'{}' cannot be allowed; use any of {}", word, fmt::join(allowable, ", ")));
    }
    return words;
  }

  Keys template_keys() {
    return {{"instantiate", [this](const toml::node& node) { config_.instantiations = instantiations_of(node); }}};
  }

  void read_configurations(const toml::node& node) {
    for (const toml::node& table : tables_of(node, "configuration")) {
      Configuration configuration;
      Keys keys = list_keys(configuration);
      keys["name"] = [&](const toml::node& name) { configuration.name = string_of(name, "name"); };
      read_table(table, "configuration", keys);
      if (configuration.name.empty()) fail(table.source(), "a configuration needs a name");
      if (std::ranges::count(named_, configuration.name, &Configuration::name) > 0)
        fail(table.source(), fmt::format("there are two configurations named '{}'", configuration.name));
      named_.push_back(std::move(configuration));
    }
  }

  Flags flags_of(const toml::node& node, std::string_view key) const {
    const Flags flags = strings_of(node, key);
    for (const Flags& option : probe::group_options(flags)) {
      const std::string& word = option.front();
      if (!word.starts_with('-')) fail(node.source(), fmt::format("'{}' is not a compiler flag", word));
      if (word.starts_with("-l")) fail(node.source(), fmt::format("'{}' belongs under 'libraries'", word));
      if (word.find(" -") < word.find('='))
        fail(node.source(), fmt::format("'{}' holds several flags; give each as a string of its own", word));
    }
    return flags;
  }

  // Anything more would let a repository hand the linker options of its choosing.
  Flags libraries_of(const toml::node& node) const {
    Flags flags = strings_of(node, "libraries");
    for (std::string& flag : flags) {
      if (!flag.starts_with('-')) flag.insert(0, "-l");
      if (flag.size() < 3 || !(flag.starts_with("-l") || flag.starts_with("-L")))
        fail(node.source(), fmt::format(R"('{}' is not a library; write "z", "-lz" or "-L/opt/lib")", flag));
    }
    return flags;
  }

  std::vector<std::string> patterns_of(const toml::node& node, std::string_view key) const {
    std::vector<std::string> patterns = strings_of(node, key);
    for (std::string& pattern : patterns) {
      std::ranges::replace(pattern, '\\', '/');
      pattern = (fs::path(pattern).relative_path() / "").lexically_normal().parent_path();
      if (pattern.empty() || pattern == ".") pattern = "*";
    }
    return patterns;
  }

  std::vector<probe::TemplateId> instantiations_of(const toml::node& node) const {
    std::vector<probe::TemplateId> ids;
    for (const std::string& text : strings_of(node, "instantiate")) {
      std::optional<probe::TemplateId> id = probe::parse_template_id(text);
      if (!id)
        fail(node.source(),
             fmt::format(R"('{}' is not a template with its arguments, such as "ns::Ring<int, 4>")", text));
      ids.push_back(std::move(*id));
    }
    return ids;
  }

  std::optional<BuildSystem> system_of(const toml::node& node) const {
    const std::string name = string_of(node, "system");
    std::vector<std::string_view> names{"auto"};
    for (const BuildSystem system : kSystems) {
      if (names.emplace_back(name_of(system)) == name) return system;
    }
    if (name != "auto")
      fail(node.source(), fmt::format("'{}' is not a build system; use one of {}", name, fmt::join(names, ", ")));
    return std::nullopt;
  }

  Config config_;
  Configuration base_;
  std::vector<Configuration> named_;
};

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
  Config config = Parser(label).parse(toml::parse(text));
  config.text = text;
  return config;
} catch (const toml::parse_error& error) {
  ConfigReader(label).fail(error.source(), error.description());
}

std::vector<Config> configs_of(const Versions& versions, const fs::path& checkout, std::vector<std::string>& notes) {
  std::optional<Config> last = own_config(versions.back(), kConfigFile);
  std::optional<Config> first;
  try {
    if (versions.size() > 1) first = own_config(versions.front(), fmt::format("the old version's {}", kConfigFile));
  } catch (const SetupError& error) {
    // Nobody can mend the past, and the change may be the very one that mends the file.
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
