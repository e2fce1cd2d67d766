#include "core/model/contract.h"

namespace equiv {

bool is_packed(const Form& element) { return element.kind == Form::Kind::Integer; }

std::vector<std::uint64_t> frame_offsets(const std::vector<std::uint64_t>& sizes) {
  constexpr std::uint64_t kAlignment = 16;
  std::vector<std::uint64_t> offsets{0};
  for (const std::uint64_t size : sizes) {
    offsets.push_back((offsets.back() + size + kAlignment - 1) / kAlignment * kAlignment);
  }
  return offsets;
}

}  // namespace equiv
