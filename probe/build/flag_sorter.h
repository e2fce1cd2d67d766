// A build's flags were written for some compiler, by someone whom equiv need not trust, and Clang runs unconfined.
// So a flag passes only if it is known to bear on meaning, and to load, run and write nothing.
//
//   -O2 -Wall -Iinc -Wp,-DX -fconserve-stack -m32    kept: -O2 -I inc -DX    dropped: -fconserve-stack    unkept: -m32
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/flags.h"
#include "core/model/subject.h"

namespace equiv::probe {

// A flag that cannot change meaning, such as -Wall or -g, is in none of these.
struct SortedFlags {
  Flags kept;                      // Clang accepts them; an option that takes a path is two words
  std::set<std::string> dropped;   // only GCC knows them, and they change no meaning
  Flags unkept;                    // they may change meaning, but Clang cannot or must not honour them here
  std::set<std::string> unjudged;  // they may change behaviour and leave no mark on the IR, whatever else their fate
};

// Safe to call from several threads. Words that are not options are passed over.
SortedFlags sort_flags(const Flags& words, Language language);

// Each option with its values, as Clang's driver would part them; any other word on its own.
std::vector<Flags> group_options(const Flags& words);

// The last of the flags that is in the list, which is as for is_listed(); or empty.
std::string last_of(const Flags& flags, std::string_view list);

// Whether the word after this kept one is a folder of headers, or a header.
bool takes_folder(std::string_view option);
bool takes_header(std::string_view option);

// Whether the objects can go into a shared library. Any flag that says so is recorded as this one.
bool is_position_independent(const Flags& words);
inline constexpr std::string_view kPositionIndependent = "-fPIC";

// Those by which code can tell that it has a flag which does nothing else to its meaning, as for split(); or empty.
std::string_view macros_that_show(std::string_view flag);

// Whether code for a target such as "x86_64-linux-gnu" runs here.
bool is_native_target(std::string_view triple);

}  // namespace equiv::probe
