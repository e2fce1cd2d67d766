// `equiv verify`: whether a certificate holds, on no authority but that of its sources. The proof is derived afresh
// from them and compared with the stored one, and each query that both have is solved again.
//
// The folder may come from anyone. None of its code is run, and it is read only through a StoredCertificate.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/system/deadline.h"
#include "core/system/files.h"

namespace equiv::gate {

// From best to worst.
enum class VerificationStatus { Confirmed, Unconfirmed, Refused };

struct Verification {
  struct Query {
    std::string file;
    std::string question;
    std::string answer;
    std::string first_solver;   // as the manifest has it
    std::string second_solver;  // empty unless one has now given the same answer
    bool is_derived = false;    // the fresh derivation has it too

    bool is_confirmed() const { return is_derived && !second_solver.empty(); }
  };

  // What the manifest says.
  struct Claim {
    std::string function;
    Both<std::string> signatures;
    Both<std::string> versions;
    std::optional<std::string> bound;
    std::vector<std::string> assumptions;
    std::vector<std::string> rules;
  };

  fs::path folder;
  VerificationStatus standing = VerificationStatus::Unconfirmed;
  std::vector<std::string> reasons;  // why it is not confirmed
  std::optional<Claim> claim;        // none if the manifest is not intact
  bool is_derived = false;           // the fresh derivation is the stored proof
  bool has_normal_forms = false;
  std::vector<Query> queries;
};

// `budget` is for the derivation, and for each query; by default it follows from that of the proof. Throws a SetupError
// if `folder` is not a certificate at all.
Verification verify(const fs::path& folder, std::optional<Seconds> budget, unsigned jobs);

std::string as_text(const Verification& verification);
std::string as_json(const Verification& verification);

}  // namespace equiv::gate
