#include "core/model/contract.h"

namespace equiv {

bool is_packed(const Form& element) { return element.kind == Form::Kind::Integer; }

std::vector<std::uint64_t> frame_offsets(const Function& function, const ShapeTable& shapes) {
  constexpr std::uint64_t kAlignment = 16;
  std::vector<std::uint64_t> offsets{0};
  for (const Parameter& parameter : function.parameters) {
    offsets.push_back((offsets.back() + shapes.at(parameter.shape).size + kAlignment - 1) / kAlignment * kAlignment);
  }
  return offsets;
}

}  // namespace equiv
