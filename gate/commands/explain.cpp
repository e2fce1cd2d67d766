// `equiv explain`: what a function computes.
#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/commands/command.h"
#include "gate/io/json.h"
#include "gate/pipeline/compare.h"
#include "gate/pipeline/comparisons.h"
#include "gate/results/summaries.h"

namespace equiv::gate {
namespace {

constexpr int kSummarySchema = 1;

// A comparison of the place with itself finds the flags, the callees and the instantiations.
std::vector<Result> results_in(const fs::path& place, const Flags& flags, const Settings& settings) {
  const Version version = version_at(place);
  return compare({version, version}, {}, flags, settings).results;
}

// As its repository builds it; none if it has none, or is no part of the library there.
std::vector<Result> results_in_project(const fs::path& file, const Flags& flags, Settings settings) try {
  fs::path root = file.parent_path();
  for (; !fs::exists(root / ".git"); root = root.parent_path()) {
    if (!root.has_relative_path()) return {};
  }
  settings.selection.paths = {file.lexically_relative(root)};
  std::vector<Result> results = results_in(root, flags, settings);
  std::erase_if(results, [](const Result& result) { return result.is_file(); });
  return results;
} catch (const NothingSelected&) {
  return {};
}

std::string fixed_in_words(const explain::Options& explaining) {
  std::string words;
  for (const auto& [name, value] : explaining.fixed)
    words += fmt::format("{} {} = {}", words.empty() ? ", with" : ",", name, value);
  return words;
}

std::string as_text(const std::vector<Result>& results, const explain::Options& explaining) {
  std::string text;
  for (const Result& result : results) {
    text +=
        (text.empty() ? "" : "\n") +
        printable(fmt::format("// {}:{}{}", result.function.file, result.function.line, fixed_in_words(explaining))) +
        '\n' + printable(result.function.signature) + " {\n";
    for (const std::string& line : explain::lines_of(*result.summaries.after)) text += "  " + printable(line) + '\n';
    text += "}\n";
  }
  return text;
}

std::string as_json(const std::vector<Result>& results, const explain::Options& explaining) {
  Json functions = Json::array();
  for (const Result& result : results) {
    const Summary& summary = *result.summaries.after;
    Json lines = Json::array();
    for (const auto& [depth, kind, text] : summary.lines)
      lines.push_back({{"kind", kind}, {"depth", depth}, {"text", text}});
    functions.push_back({{"function", result.function.name},
                         {"signature", result.function.signature},
                         {"file", result.function.file},
                         {"line", result.function.line},
                         {"statements", lines},
                         {"obstacle", unless_empty(summary.obstacle)}});
  }
  return written({{"schema", kSummarySchema}, {"fixed", explaining.fixed}, {"summaries", functions}});
}

class Explain : public Command {
 public:
  void declare(CLI::App& app) override {
    app.footer(
        "Compiler flags go last, after --.\n\n"
        "Exit status: 0 each function has its summary; 2 wrong usage or a set-up error; 3 one has none.");
    app.add_option("file", file_, "The C or C++ file")->required()->check(existing_file());
    app.add_option("--function", function_, "The function; each overload gets a summary")
        ->type_name("NAME")
        ->required();
    app.add_option("--arg", arguments_, "Fix an argument; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    add_format(app);
    add_budget(app, "summary");
    add_no_sandbox(app, "Run the build's tools with all your rights");
  }

  int run(const Flags& flags) override {
    require_code(file_);
    complete_settings();
    settings_.explaining.sides.after = true;
    settings_.engines.proves = settings_.engines.fuzzes = false;
    settings_.selection = {.functions = {function_}, .even_if_unaffected = true};
    for (const std::string& argument : arguments_) {
      const std::size_t equals = argument.find('=');
      if (equals == std::string::npos) throw SetupError("--arg takes NAME=VALUE, not " + argument);
      const std::string name(trimmed(argument.substr(0, equals)));
      if (!settings_.explaining.fixed.emplace(name, trimmed(argument.substr(equals + 1))).second)
        throw SetupError(name + " is fixed twice");
    }
    const std::vector<Result> results = summarised(fs::canonical(file_), flags);
    print(wants_json() ? as_json(results, settings_.explaining) : as_text(results, settings_.explaining));
    const auto is_whole = [](const Result& result) { return result.summaries.after->obstacle.empty(); };
    return std::ranges::all_of(results, is_whole) ? kPassed : kUndecided;
  }

 private:
  std::vector<Result> summarised(const fs::path& file, const Flags& flags) const try {
    std::vector<Result> results = results_in_project(file, flags, settings_);
    if (results.empty()) results = results_in(file, flags, settings_);
    if (results.empty()) throw NothingSelected("");
    for (const Result& result : results) {
      if (result.is_file()) throw SetupError(result.doubt.detail);
    }
    return results;
  } catch (const NothingSelected&) {
    throw SetupError(fmt::format("{} defines no function {}", file_, function_));
  }

  std::string file_;
  std::string function_;
  std::vector<std::string> arguments_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace equiv::gate
