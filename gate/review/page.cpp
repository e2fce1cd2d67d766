#include "gate/review/page.h"

#include <fmt/format.h>

#include "gate/io/escapes.h"
#include "gate/reports/html.h"

namespace equiv::gate::review {
namespace {

constexpr const char* kHead = R"(<script src="keys.js"></script><style>
form { position: sticky; bottom: 0; display: flex; flex-wrap: wrap; gap: .5rem; padding: .75rem 0; background: var(--page); }
button, input { padding: .4rem .8rem; border: 1px solid var(--faint); border-radius: 6px; color: inherit; font: inherit; }
button { background: var(--panel); cursor: pointer; }
input { flex: 1 1 14rem; background: var(--page); }
kbd { padding: 0 .35em; border: 1px solid var(--rule); border-radius: 3px; color: var(--faint); }
a { color: inherit; }
</style>)";

std::string button(std::string_view answer, std::string_view label, char key) {
  return fmt::format(R"(<button name="answer" value="{}" data-key="{}">{} <kbd>{}</kbd></button>)", answer, key, label,
                     key);
}

// The first button is the one that Enter presses.
std::string buttons_for(const ReviewQuestion& question) {
  const std::string first =
      question.divergence
          ? R"(<input name="reason" data-key="a" aria-label="Reason" placeholder="Press a, and say why the change is intended">)"
            R"(<button name="answer" value="accept">Accept <kbd>Enter</kbd></button>)"
          : button("same", "Same", 's');
  return fmt::format(R"(<input type="hidden" name="id" value="{}">{}{}{})", question.id, first,
                     button("different", question.divergence ? "Not intended" : "Different", 'd'),
                     button("skip", "Skip", 'k'));
}

}  // namespace

std::string_view script() {
  return R"(addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.activeElement.blur();
  if (event.target.tagName === "INPUT" || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key);
  if (!control) return;
  event.preventDefault();
  control.focus();
  control.click();
});
)";
}

std::string page(const ReviewStatus& standing, const std::string& reviewer, const std::string& complaint) {
  const std::string title =
      standing.open == 0 ? "Nothing is left to decide" : fmt::format("{} to decide", standing.open);
  const std::string undo = standing.last ? button("undo", as_markup("Undo \"" + standing.last->answer + '"'), 'u') : "";
  const std::string body =
      fmt::format(R"(<header><h1>{}</h1>
<p>{} decided, {} implied. <span class="aside">Each decision is saved as the word of {}, and is no proof.</span>
<a href="decisions.csv" download>Export as CSV</a></p>{}</header>
<main>{}<form method="post" action="./" autocomplete="off">{}{}</form></main>
)",
                  title, standing.decided, standing.implied, as_markup(reviewer),
                  complaint.empty() ? "" : R"(<p class="callout" role="alert">)" + as_markup(complaint) + "</p>",
                  standing.next != nullptr ? standing.next->markup() : "",
                  standing.next != nullptr ? buttons_for(*standing.next) : "", undo);
  return reports::html::page("equiv review: " + title, body, kHead);
}

}  // namespace equiv::gate::review
