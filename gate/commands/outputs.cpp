#include "gate/commands/outputs.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "gate/reports/formats.h"

namespace equiv::gate::reports {
namespace {

struct Format {
  std::string_view name;
  std::string (*render)(const Report&);
};

constexpr auto kFormats = std::to_array<Format>({
    {"text", [](const Report& report) { return as_text(report, /*in_colour=*/false); }},
    {"json", as_json},
    {"markdown", as_markdown},
    {"sarif", as_sarif},
    {"junit", as_junit},
    {"html", as_html},
});

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return names;
}

std::string render(const std::string& format, const Report& report) {
  return std::ranges::find(kFormats, format, &Format::name)->render(report);
}

// A pipe, a device or a descriptor is written to, and must not be replaced.
bool is_stream(const fs::path& file) {
  std::error_code absent;
  return fs::is_other(file, absent) || file == "/dev/stdout" || file == "/dev/stderr" ||
         file.parent_path() == "/dev/fd";
}

// Through links, so that the file is replaced and not the link.
fs::path resolved(const fs::path& file) {
  std::error_code error;
  fs::path path = is_stream(file) ? file : fs::weakly_canonical(fs::absolute(file), error);
  if (error) throw SetupError(fmt::format("cannot write {}: {}", file.string(), error.message()));
  return path;
}

void require_writable(const fs::path& file) {
  if (fs::is_directory(file) || !file.has_filename())
    throw SetupError("cannot write " + file.string() + ": it is a folder");
  if ((is_stream(file) || fs::exists(file)) && access(file.c_str(), W_OK) != 0)
    throw_system_error("cannot write " + file.string());
  if (is_stream(file)) return;
  try {
    const ScratchFolder trial(file.parent_path());
    write_file(trial.path() / file.filename(), "");
  } catch (const SetupError& error) {
    throw SetupError(fmt::format("cannot write {}: {}", file.string(), error.what()));
  }
}

void store(const fs::path& file, const std::string& bytes) {
  if (file == "/dev/stdout") return print(bytes);
  if (!is_stream(file)) return replace_file(file, bytes);
  if (!(std::ofstream(file, std::ios::app) << bytes << std::flush)) throw_system_error("cannot write " + file.string());
}

}  // namespace

void Outputs::declare(CLI::App& app) {
  app.add_option("--format", format_, "The format of the report on stdout (default: text)")
      ->check(CLI::IsMember(format_names()));
  app.add_option("--write", requests_, "Write the report to a file too, as in html=report.html; may be repeated")
      ->type_name("FORMAT=FILE")
      ->allow_extra_args(false);
}

void Outputs::prepare(const std::vector<std::string>& inputs) {
  for (const std::string& request : requests_) {
    const std::size_t sign = request.find('=');
    const std::string format = request.substr(0, sign);
    if (std::ranges::count(kFormats, format, &Format::name) == 0 || sign >= request.size() - 1) {
      throw SetupError(fmt::format("--write takes FORMAT=FILE, not '{}'; the formats are {}", request,
                                   fmt::join(format_names(), ", ")));
    }
    const fs::path file = resolved(request.substr(sign + 1));
    if (!is_stream(file) && std::ranges::count(targets_, file, &Target::file) > 0)
      throw SetupError("--write names " + file.string() + " twice");
    if (std::ranges::count(inputs, file, resolved) > 0)
      throw SetupError("--write would replace " + file.string() + ", which is an input");
    require_writable(file);
    targets_.push_back({format, file});
  }
}

// The files come first, since a reader that closes stdout ends the process.
void Outputs::write(const Report& report) const {
  std::vector<std::string> failures;
  for (const auto& [format, file] : targets_) {
    try {
      store(file, render(format, report));
    } catch (const std::runtime_error& error) {
      failures.emplace_back(error.what());
    }
  }
  print(format_ == "text" ? as_text(report, wants_colour()) : render(format_, report));
  if (!failures.empty()) throw SetupError(fmt::format("{}", fmt::join(failures, "; ")));
}

}  // namespace equiv::gate::reports
