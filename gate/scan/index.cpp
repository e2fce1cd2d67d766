#include "gate/scan/index.h"

#include <ranges>

#include <fmt/format.h>

#include "core/system/digest.h"
#include "gate/io/json.h"
#include "gate/reports/html.h"
#include "gate/reports/overview.h"
#include "gate/reports/wording.h"

namespace equiv::gate::scan {
namespace {

using reports::EditGroup;

constexpr int kSchema = 1;
constexpr std::size_t kDigitsOfSelection = 10;

std::string title_of(const ReleaseComparison& step) {
  return step.releases.before.tag + ".." + step.releases.after.tag;
}

std::string summary_of(const ReleaseComparison& step) {
  if (step.report) return reports::summary_of(*step.report);
  return step.problem.empty() ? "not judged yet" : "not compared: " + step.problem;
}

std::vector<EditGroup> divergences_in(const ReleaseComparison& step) {
  std::vector<EditGroup> found = step.report ? reports::findings_of(*step.report) : std::vector<EditGroup>();
  std::erase_if(found, [](const EditGroup& one) { return one.weight != reports::GateEffect::Diverges; });
  return found;
}

std::string_view word_for(const ReleaseComparison& step) {
  if (step.status() == kSetupFailed) return "ERROR";
  if (!step.report) return "unjudged";
  if (step.status() == kPassed) return "passes";
  return step.status() == kDiverges ? "DIVERGES" : "UNKNOWN";
}

Json json_of(const Selection& selection) {
  return selection.is_everything() ? Json() : Json{{"functions", selection.functions}, {"paths", selection.paths}};
}

Json json_of(const EditGroup& finding) {
  const Result& lead = finding.lead();
  const WitnessText& witness = lead.difference.witnesses.front();
  return {{"id", lead.id},
          {"function", lead.function.name},
          {"cause", reports::cause_of(finding)},
          {"kind", lead.difference.kind},
          {"input", witness.input},
          {"old", witness.outcomes.before},
          {"new", witness.outcomes.after},
          {"witness", witness.file}};
}

Json json_of(const ReleaseComparison& step) {
  Json json;
  for (const Side side : kSides)
    json[name_of(side)] = {{"tag", step.releases[side].tag}, {"commit", step.releases[side].commit}};
  json.update({{"patch", is_patch(step.releases)},
               {"finished", step.is_finished},
               {"status", static_cast<int>(step.status())},
               {"detail", summary_of(step)},
               {"report", step.report ? Json(step.folder() + "/report.json") : Json()},
               {"findings", Json::array()}});
  for (const EditGroup& finding : divergences_in(step)) json["findings"].push_back(json_of(finding));
  return json;
}

std::string section_of(const ReleaseComparison& step) {
  const std::string page = step.folder() + "/report.html";
  std::string items;
  for (const EditGroup& finding : divergences_in(step)) {
    const Result& lead = finding.lead();
    items += fmt::format(
        R"(<p><a href="{}#result-{}"><code>{}</code></a> <span class="aside">{}{}</span><span class="gist">{}</span></p>)",
        page, lead.id, as_markup(lead.function.name), lead.difference.kind,
        reports::reach_of(finding).empty() ? "" : "; " + reports::reach_of(finding), as_markup(reports::gist_of(lead)));
  }
  std::string title = fmt::format("<code>{}</code>", as_markup(title_of(step)));
  if (step.report) title = fmt::format(R"(<a href="{}">{}</a>)", page, title);
  return fmt::format(
      R"(<section class="finding"><h2><span class="badge {0}">{0}</span> {1} <span class="aside">{2}{3}</span></h2>{4}</section>)"
      "\n",
      word_for(step), title, is_patch(step.releases) ? "a patch release; " : "", as_markup(summary_of(step)),
      items.empty() ? "" : "<div class=\"evidence\">" + items + "</div>");
}

}  // namespace

std::string line_of(const ReleaseComparison& step) {
  std::vector<std::string> names;
  for (const EditGroup& finding : divergences_in(step)) names.push_back(finding.lead().function.name);
  return shown(fmt::format("{:10}  {}  {}{}", word_for(step), title_of(step), summary_of(step),
                           names.empty() ? "" : "  [" + reports::listed(names) + ']')) +
         '\n';
}

std::string index_as_json(std::span<const ReleaseComparison> steps, const Selection& selection) {
  Json pairs = Json::array();
  for (const ReleaseComparison& step : steps) pairs.push_back(json_of(step));
  return written({{"format", "equiv scan"}, {"schema", kSchema}, {"selection", json_of(selection)}, {"pairs", pairs}});
}

std::string index_as_html(std::span<const ReleaseComparison> steps, const Selection& selection,
                          const std::string& project) {
  std::vector<std::string> selected = selection.functions;
  append(selected, selection.paths);
  const std::string caveat =
      selected.empty() ? "" : as_markup(fmt::format(" Only this was judged: {}.", fmt::join(selected, ", ")));
  std::string sections;
  for (const ReleaseComparison& step : steps | std::views::reverse) sections += section_of(step);
  return reports::html::page(
      "equiv: " + as_markup(project),
      fmt::format(
          "<header><h1>{}</h1>\n<p>Behaviour changed in {} of these {} releases.{}</p></header>\n<main>\n{}</main>\n",
          as_markup(project), std::ranges::count(steps, kDiverges, &ReleaseComparison::status), steps.size(), caveat,
          sections));
}

fs::path folder_for(const Selection& selection, const fs::path& out) {
  const std::optional<std::string> text = read_file(out / "index.json");
  if (selection.is_everything() || !text) return out;
  const Json index = Json::parse(*text, nullptr, /*allow_exceptions=*/false);
  const bool is_its_own = index.contains("selection") && index["selection"] == json_of(selection);
  return is_its_own ? out : out / ("only-" + digest_of(written(json_of(selection))).substr(0, kDigitsOfSelection));
}

}  // namespace equiv::gate::scan
