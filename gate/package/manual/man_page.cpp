#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/toolchain.h"
#include "gate/io/escapes.h"
#include "gate/package/manual/pages.h"

namespace equiv::gate::manual {
namespace {

constexpr std::string_view kOpening = R"(.SH NAME
equiv, git\-equiv \- show what behaviour a change to C or C++ code has changed
.SH SYNOPSIS
\fBequiv\fR \fICOMMAND\fR [\fIOPTIONS\fR] [\fIARGUMENTS\fR] [\fB\-\-\fR \fIFLAGS\fR...]
.br
\fBgit equiv\fR [\fICOMMAND\fR] [\fIOPTIONS\fR] [\fIARGUMENTS\fR] [\fB\-\-\fR \fIFLAGS\fR...]
.br
\fBequiv \-\-version\fR
.SH DESCRIPTION
For each function that a change can affect, \fBequiv\fR says DIVERGES, with an input replayed on both versions;
EQUIVALENT, with a proof; or UNKNOWN, and why.
It needs no harness and no configuration.
The flags after \fB\-\-\fR are for the compiler.
\fBgit equiv\fR is the same program, and its command is \fBdiff\fR unless another is named.
.SH COMMANDS
)";

constexpr std::string_view kClosing = R"(.SH ENVIRONMENT
.TP
.B EQUIV_CACHE_DIR
The cache.
The default is \fIequiv\fR in \fB$XDG_CACHE_HOME\fR, or else in \fI~/.cache\fR.
.TP
.B EQUIV_CACHE_LIMIT
The size in MiB past which the cache drops what it has not used for longest. The default is 2048.
.TP
.B EQUIV_TIMINGS
If it is set, each step of reading the build and the sources prints its time to stderr.
.TP
.B NO_COLOR
If it is set, text has no colour.
.SH FILES
.TP
.I equiv.toml
The settings of a project, in its root.
.TP
.I equiv\-accepted.toml
The changes that \fBequiv accept\fR has recorded as intended.
.SH SEE ALSO
.BR git\-diff (1),
and the manual in \fIshare/doc/equiv\fR, under the prefix at which equiv is installed.
)";

std::string in_roff(std::string_view text) {
  return (text.starts_with('.') ? "\\&" : "") + replacing(text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}});
}

std::string name_of_argument(const CommandSynopsis::Item& argument) {
  std::string name = argument.names.front();
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  return fmt::format(R"(\fI{}\fR)", in_roff(name));
}

std::string usage_of(const CommandSynopsis& command) {
  std::string usage = fmt::format(R"(\fBequiv {}\fR [\fIOPTIONS\fR])", command.name);
  for (const CommandSynopsis::Item& argument : command.arguments) {
    const std::string word = name_of_argument(argument) + (argument.is_list ? "..." : "");
    usage += argument.is_required ? ' ' + word : " [" + word + ']';
  }
  return usage;
}

std::string heading_of(const CommandSynopsis::Item& option) {
  const std::string names = fmt::format(R"(\fB{}\fR)", in_roff(fmt::to_string(fmt::join(option.names, ", "))));
  if (!option.choices.empty()) return names + ' ' + in_roff(fmt::to_string(fmt::join(option.choices, "|")));
  return option.placeholder.empty() ? names : fmt::format(R"({} \fI{}\fR)", names, in_roff(option.placeholder));
}

std::string section_of(const CommandSynopsis& command) {
  std::string text = fmt::format(".SS {}\n{}\n.PP\n{}.\n", command.name, usage_of(command), in_roff(command.job));
  const auto add_item = [&](const std::string& heading, const CommandSynopsis::Item& item) {
    text += fmt::format(".TP\n{}\n{}.\n", heading, in_roff(item.help));
  };
  for (const CommandSynopsis::Item& argument : command.arguments) add_item(name_of_argument(argument), argument);
  for (const CommandSynopsis::Item& option : command.options) add_item(heading_of(option), option);
  if (!command.footer.empty()) text += ".PP\n";
  for (const std::string_view line : split(command.footer, '\n')) text += line.empty() ? ".PP\n" : in_roff(line) + '\n';
  return text;
}

}  // namespace

std::string man_page(std::span<const CommandSynopsis> commands) {
  // It has no date, so that the same sources give the same page.
  std::string page = fmt::format(".TH EQUIV 1 \"\" \"equiv {}\"\n.nh\n.ad l\n{}", toolchain::equiv_version(), kOpening);
  for (const CommandSynopsis& command : commands) page += section_of(command);
  return page.append(kClosing);
}

}  // namespace equiv::gate::manual
