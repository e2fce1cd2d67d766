// Two functions that may take their arguments, and give their outputs, in another order or number. Each way to pair
// them becomes a small function on either side, and those two are judged.
//
// A slot is a parameter or the result. Every slot of one function, the plainer, is paired with one of the other's that
// has its type. The other's spare inputs are free, and its spare outputs are not looked at.
#pragma once

#include "gate/cluster/group.h"
#include "gate/cluster/submission.h"

namespace equiv::gate::cluster {

struct Pairing {
  Side plainer = Side::Old;
  std::vector<std::size_t> partners;  // for each of its slots; the result comes after the parameters

  // Such as "a = y, b = x, result = out; free: z".
  std::string in_words(const Both<const Function*>& functions) const;
};

struct PairedFunctions {
  Pairing pairing;
  PairRelation relation;
};

// The pairing under which they are proved equal; or else one that was not refuted; or else the first. Nothing if their
// types allow none but the plain one.
std::optional<PairedFunctions> try_pairings(const Both<const Submission*>& pair, const ClusterOptions& request,
                                            const Flags& flags, const Cache& cache);

}  // namespace equiv::gate::cluster
