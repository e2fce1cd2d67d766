// For --fail-on refactors: a commit that calls itself a refactor has promised to change no behaviour, and only such a
// commit is held to that.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "gate/git/commits.h"

namespace equiv::gate::intent {

// By a subject that starts with `refactor:` or `refactor(scope):`, or by the trailer `Refactor: yes`. A subject with
// `refactor!:` announces a breaking change, and so promises nothing.
bool calls_itself_refactor(const git::Commit& commit);

// Why a change that is made of these commits cannot fail; empty if it can.
std::string advisory_for(std::span<const git::Commit> commits, std::vector<std::string>& notes);

}  // namespace equiv::gate::intent
