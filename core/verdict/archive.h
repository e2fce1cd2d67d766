// Serialises certificates and witnesses for the cache. It is for one build of equiv to read, and is no stored format. A
// certificate that comes back is sealed again. A witness is as good as the replay that made it, so whoever keeps one
// must keep it under a key that covers all the code that it ran.
#pragma once

#include <nlohmann/json.hpp>

#include "core/verdict/impact.h"
#include "core/verdict/verdict.h"

namespace equiv {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Query, name, question, script, answer, solver)

class Archive {
 public:
  static nlohmann::json store(const Witness& witness);
  static nlohmann::json store(const Verdict& verdict);
  static nlohmann::json store(const Impact& impact);

  // These throw if it is not what store() made.
  static Witness witness_in(const nlohmann::json& stored);
  static Verdict verdict_in(const nlohmann::json& stored);
  static Impact impact_in(const nlohmann::json& stored);
};

}  // namespace equiv
