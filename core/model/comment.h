// Comments say what types cannot, such as "n must be > 0". The probe finds them, and core/contract reads them.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace equiv {

// What is written at one declaration: of a function, of a field, or of the typedef that gives something its type.
struct Comment {
  std::string text;
  std::vector<std::string> parameters;      // as that declaration names them; of a field, all those of its struct
  std::map<std::string, double> constants;  // the macros, enumerators and constants in the text
  std::string alias;                        // the name of the typedef, if it is at one
  bool is_assertion = false;                // it is the condition of an assertion that the build leaves out
};

}  // namespace equiv
