// The parts of the HTML report, for any page that shows results. They need no script and nothing from the network, and
// all of the users' text in them is escaped.
#pragma once

#include <string>
#include <string_view>

#include "gate/reports/edit_group.h"

namespace equiv::gate::reports::html {

inline constexpr std::string_view kNoScripts =
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">)";

// A whole page, which follows the reader's choice of light or dark. All three parts are markup already.
std::string page(const std::string& title, const std::string& body, std::string_view head = kNoScripts);

// The edit beside the two outcomes, and then the other results that it causes.
std::string finding(const EditGroup& found, const Report& report);

// The lines of an edit, with the first difference in each marked.
std::string diff_of(const Edit& edit);

}  // namespace equiv::gate::reports::html
