// Whether a pair of functions can be built and run as their project would have them. It is asked of the judged
// function, and of each that might be called around it.
#pragma once

#include <optional>
#include <span>

#include "core/model/contract.h"
#include "core/model/subject.h"

namespace equiv {

// Why the flags of a unit that they need may not be the project's own.
std::optional<Obstacle> doubt_about_flags(const Both<Subject>& subjects);

// What is missing from their code, or has more than one meaning, even with these stubs.
std::optional<Obstacle> obstacle_to_linking(const Both<Subject>& subjects, std::span<const Contract::Stub> stubs);

}  // namespace equiv
