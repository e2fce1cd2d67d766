// Serves a review on loopback, under a path that nobody can guess. Only this file sees the HTTP library.
#pragma once

#include <functional>

#include "gate/review/review.h"

namespace equiv::gate::review {

// Until equiv is interrupted. With port 0, any that is free will do. `announce` gets the address.
void serve(const Review& review, unsigned port, const std::function<void(const std::string&)>& announce);

}  // namespace equiv::gate::review
