// Contracts and Values as JSON. Witness files hold both, so these keys and names are a stored format.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/model/contract.h"
#include "core/model/value.h"

namespace equiv {

void to_json(nlohmann::json& json, const Value& value);
void from_json(const nlohmann::json& json, Value& value);
void to_json(nlohmann::json& json, const Both<std::string>& pair);
void from_json(const nlohmann::json& json, Both<std::string>& pair);
void to_json(nlohmann::json& json, const Contract& contract);
void from_json(const nlohmann::json& json, Contract& contract);

}  // namespace equiv
