// An inactive branch inside a function runs among that function's other statements. A proof that leaves the branch
// out says nothing of an edit to what it reads, to what follows from what it writes, or to whether it is reached.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "core/model/side.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {

struct BodyStatement {
  std::vector<Token> tokens;
  bool is_inactive = false;
  std::vector<std::uint32_t> conditionals;  // the lines of the #if directives that it is under, within the function
};
using BodyStatements = std::vector<BodyStatement>;

// Of a function's tokens. A brace ends a statement too.
BodyStatements body_statements_of(std::span<const Token> tokens, const std::set<std::uint32_t>& inactive_lines);

// The words in the statements that only one version has.
std::set<std::string_view> edited_words(const Both<BodyStatements>& function);

// The line of the first inactive branch that the edit bears on.
std::optional<std::uint32_t> disturbed_branch(const Both<BodyStatements>& function);

}  // namespace equiv::gate
