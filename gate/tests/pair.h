// Old and new source in; what the engines work on, out.
//
//   const Pair pair({.before = "int f(int x) { return x; }", .after = "int f(int y) { return y; }"});
//   prover::prove(pair.subjects, pair.contract(), Deadline());
#pragma once

#include "core/contract/derive.h"
#include "probe/tests/project.h"

namespace equiv::testing {

struct Sources {
  std::string before;
  std::string after;
  std::string function = "f";
  std::string file = "lib.c";
  Flags flags;
  Files unchanged;  // further files, the same in both versions

  Files files(Side side) const {
    Files all = unchanged;
    all[file] = side == Side::Old ? before : after;
    return all;
  }
};

struct Pair {
  explicit Pair(const Sources& sources)
      : before(sources.files(Side::Old), sources.flags),
        after(sources.files(Side::New), sources.flags),
        subjects(probe::subjects_of({&before.program(), &after.program()},
                                    {&before.entry(sources.function), &after.entry(sources.function)})),
        derived(contract::derive(subjects)) {}

  const Contract* contract() const { return std::get_if<Contract>(&derived); }

  Project before;
  Project after;
  Both<Subject> subjects;
  std::variant<Obstacle, Contract> derived;
};

}  // namespace equiv::testing
