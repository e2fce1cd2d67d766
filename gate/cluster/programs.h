// A whole program as a function, so that the engines can take it. The function's arguments are the fields of the input.
// It puts them on stdin, calls main, and exits with its status.
#pragma once

#include <string>
#include <vector>

#include "core/model/rules.h"
#include "core/model/subject.h"
#include "core/model/value.h"

namespace equiv::gate::cluster {

inline constexpr const char* kProgramFunction = "equiv_program";

class InputFormat {
 public:
  // Any text.
  InputFormat() = default;
  // Throws a SetupError that starts with `label` and the line.
  InputFormat(std::string_view text, const std::string& label);

  // The program's source, with that function after it.
  std::string wrap(const std::string& source) const;
  // The ranges of its arguments, and that stderr does not count.
  Rules rules() const;
  // What stdin holds for an input of that function.
  std::string text_of(const Value& input) const;

 private:
  struct Field {
    bool is_string = false;
    std::int64_t least = 0;  // of a string, its length
    std::int64_t most = 0;
    char follower = ' ';
  };

  std::vector<Field> fields_;
};

// A program's globals are no inputs and no outcome, and it runs only once.
void close_program(Subject& subject);

}  // namespace equiv::gate::cluster
