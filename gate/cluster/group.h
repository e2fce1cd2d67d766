// The result of `equiv cluster` for one folder: its files, and which pairs of them are equal, unequal or unknown.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/side.h"

namespace equiv::gate::cluster {

struct PairRelation {
  enum class Kind { Equal, Inequal, Unknown };

  Kind kind = Kind::Unknown;
  std::string detail;  // what it rests on, or why it is unknown
  std::string input;   // of a witness
  Both<std::string> outcomes;
  std::uint64_t agreed_on = 0;  // so many inputs
  std::string pairing;
};

struct Group {
  struct File {
    std::string name;
    std::string text;
    std::string problem;  // why it could not be compared
  };

  struct Pair {
    Both<std::size_t> files;
    PairRelation relation;
  };

  std::string name;  // its folder, relative to the one that was given
  std::vector<File> files;
  std::vector<Pair> pairs;  // all of them
  std::size_t comparisons = 0;
};

}  // namespace equiv::gate::cluster
