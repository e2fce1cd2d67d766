// The one page of a review. It is a plain form; its script only presses the buttons for their keys.
#pragma once

#include "gate/review/review.h"

namespace equiv::gate::review {

std::string_view script();

// `complaint` is about the last request, or empty.
std::string page(const ReviewStatus& standing, const std::string& reviewer, const std::string& complaint);

}  // namespace equiv::gate::review
