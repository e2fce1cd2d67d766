// Ctrl-C and SIGTERM. The first only raises a flag, at which every deadline passes, so the work winds down as it does
// when time is up: children are killed, folders removed, and what is known is reported. A second ends equiv at once.
#pragma once

namespace equiv {

void catch_interruptions();

bool was_interrupted();

// Dies of the signal that was caught, if one was, so that a shell's loop stops too.
void end_if_interrupted();

}  // namespace equiv
