#include <fmt/format.h>

#include "gate/reports/html.h"

namespace equiv::gate::reports::html {

constexpr std::string_view kStyle = R"(
:root {
  color-scheme: light dark;
  --page: #ffffff; --panel: #f5f6f8; --rule: #d4d8de; --ink: #1d2228; --faint: #59626d;
  --red: #b3202c; --amber: #855800; --green: #17692f;
  --old: #ffeeed; --old-mark: #ffb9b5; --new: #e4f8e8; --new-mark: #94e3a6; --callout: #fff5d1;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111418; --panel: #1a1f26; --rule: #363e48; --ink: #e4e8ed; --faint: #9ca6b2;
    --red: #ff8d87; --amber: #e5b84b; --green: #62d27f;
    --old: #351b1e; --old-mark: #82302f; --new: #142c1c; --new-mark: #1f6434; --callout: #332a10;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 90rem; margin: 0 auto; padding: 1.5rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
code, pre, .code, .gist, .diff { font: 13px/1.5 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
pre, dd { margin: 0; white-space: pre-wrap; }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 0; padding: .6rem 1rem; font-size: 1rem; font-weight: normal; }
h2 code { font-size: 15px; font-weight: bold; }
h4 { margin: 0; color: var(--faint); font-size: 12px; font-weight: normal; }
p { margin: .4rem 0; }
summary { cursor: pointer; }
mark { border-radius: 2px; color: inherit; font-weight: bold; box-shadow: 0 2px var(--ink); }
mark:empty { padding: 0 .2em; }
.old { background: var(--old); }
.new { background: var(--new); }
.old mark { background: var(--old-mark); }
.new mark { background: var(--new-mark); }
.aside, .gist, dt { color: var(--faint); }
.aside { font-size: 13px; }
.badge {
  padding: .05rem .45rem; border: 1px solid; border-radius: 4px; color: var(--faint);
  font-size: 12px; font-weight: bold; white-space: nowrap;
}
.DIVERGES { color: var(--red); }
.EQUIVALENT { color: var(--green); }
.UNKNOWN, .REMOVED, .RENAMED, .CHANGED, .UNCHECKED { color: var(--amber); }
.callout { padding: .5rem 1rem; border-left: 4px solid var(--amber); background: var(--callout); }

.finding { margin: 1.25rem 0; border: 1px solid var(--rule); border-radius: 6px; overflow: hidden; }
.finding > h2, .cause { background: var(--panel); }
.cause { margin: 0; padding: .6rem 1rem 0; }
.panes { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); border-top: 1px solid var(--rule); }
.diff { max-height: 36rem; margin: 0; border-right: 1px solid var(--rule); overflow: auto; }
.diff figcaption { padding: .4rem 1rem; color: var(--faint); }
.diff table { width: 100%; border-collapse: collapse; }
.diff th {
  width: 1%; padding: 0 .4rem; color: var(--faint); font-weight: normal; text-align: right; vertical-align: top;
  white-space: nowrap; user-select: none;
}
.diff td { padding: 0 .5rem 0 2ch; text-indent: -2ch; white-space: pre-wrap; }
.diff td::before { content: "  "; }
.diff .old td::before { content: "- "; }
.diff .new td::before { content: "+ "; }
.diff .gap { background: var(--panel); color: var(--faint); }
.evidence { padding: .6rem 1rem; }
.outcomes { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: .5rem; margin: .4rem 0 .75rem; }
.outcomes > div { padding: .4rem .6rem; border-radius: 4px; }
.outcomes .input { grid-column: 1 / -1; background: var(--panel); }
dl { display: grid; grid-template-columns: 4.5rem minmax(0, 1fr); align-items: baseline; margin: .25rem 0; }
.others { padding: .5rem 1rem; border-top: 1px solid var(--rule); }
.other { margin: .4rem 0 .4rem 1rem; }
.gist { display: block; margin-left: 1rem; }
.other[open] .gist { display: none; }
.remarks { padding: 0; list-style: none; }
.remarks li { margin: .4rem 0; }
@media (max-width: 52rem) {
  body { padding: .75rem; }
  .panes { grid-auto-flow: row; }
  .diff { border-right: 0; border-bottom: 1px solid var(--rule); }
}
)";

std::string page(const std::string& title, const std::string& body, std::string_view head) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
{}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     head, title, kStyle, body);
}

}  // namespace equiv::gate::reports::html
