// What ties an acceptance to one version of a function, so that any later edit is judged afresh.
//
// The fingerprint is the exact tie: it ignores comments and unrelated code. But it is a digest of IR, which another
// equiv, Clang, standard library or processor spells otherwise. So a stamp also has a digest of the sources, which is
// coarser but the same everywhere, and either one vouches for the code.
#pragma once

#include <map>
#include <string>

#include "core/model/side.h"

namespace equiv::probe {
struct Node;
struct UnitIndex;
}  // namespace equiv::probe

namespace equiv::gate::intent {

struct AcceptanceDigest {
  std::string code;     // the fingerprint, and what it leaves out: layouts, enumerators and default arguments
  std::string sources;  // each file of the project that is read to compile it or its callees, and the flags

  bool fits(const AcceptanceDigest& other) const { return code == other.code || sources == other.sources; }
  bool operator==(const AcceptanceDigest&) const = default;
};

// Most functions reach the same code, so it keeps what it has digested. The nodes must outlive it.
class AcceptanceDigester {
 public:
  // Each must have a definition.
  Both<AcceptanceDigest> stamps_of(const Both<const probe::Node*>& nodes);

 private:
  AcceptanceDigest stamp_of(const probe::Node& root);

  std::map<const probe::Node*, AcceptanceDigest> stamps_;
  std::map<const probe::Node*, std::string> layouts_;
  std::map<const probe::UnitIndex*, std::string> sources_;
};

}  // namespace equiv::gate::intent
