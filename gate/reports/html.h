// The parts of the HTML report, for any page that shows results. They need no script and nothing from the network, and
// all of the users' text in them is escaped.
#pragma once

#include <string>
#include <string_view>

#include "gate/reports/edit_group.h"

namespace equiv::gate::reports::html {

// For a <style> element. It follows the reader's choice of light or dark.
std::string_view style_sheet();

// A whole page. Both parts are markup already.
std::string page(const std::string& title, const std::string& body);

// The conclusion, the callouts and the counts.
std::string header(const Report& report);

// The edit beside the two outcomes, and then the other results that it causes.
std::string finding(const EditGroup& found, const Report& report);

// The lines of an edit, with the first difference in each marked.
std::string diff_of(const Edit& edit);

// What is no verdict: removed functions, unchecked code and notes.
std::string remarks(const Report& report);

// Both texts, each with a <mark> around the word at which they first differ.
Both<std::string> with_first_difference(const Both<std::string>& texts);

}  // namespace equiv::gate::reports::html
