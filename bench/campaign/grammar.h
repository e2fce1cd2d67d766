// What generated functions are made of. A production is a list of ways to write one thing, or nearly one thing: the old
// version takes any, and the new version now and then takes another.
//
// A `$` and a letter is filled in once for the production, so it reads the same in all of its ways:
//
//   $A $B $C  expressions      $S $T  statements       $V $W  variables that may be set    $Y  a type
//   $K        a constant       $N     a small count    $i $j  new names, which $S can read  $q  one that it cannot
//   $H        the function's own name, for its helpers
//
// A number or an operator that has a space before it may be mutated.
#pragma once

#include <string_view>
#include <vector>

namespace equiv::campaign {

using Production = std::vector<std::string_view>;
using Productions = std::vector<Production>;

extern const Productions kExpressions;  // none has an effect, so any may be repeated
extern const Productions kStatements;
extern const Productions kBufferLoops;  // over p[0] to p[n - 1]
extern const Productions kHelpers;      // each defines int $H_h(int x, uint8_t y)

}  // namespace equiv::campaign
