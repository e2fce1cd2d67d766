#include "gate/builds/variants.h"

#include <llvm/ADT/StringExtras.h>

namespace equiv::gate {

std::string BuildVariant::label() const {
  std::vector<std::string> parts;
  if (!configuration.empty()) parts.push_back(configuration);
  if (!preset.empty()) parts.push_back("preset " + preset);
  if (variant > 0) parts.push_back("variant " + std::to_string(variant + 1));
  if (defines_ndebug) parts.emplace_back(*defines_ndebug ? "with NDEBUG" : "without NDEBUG");
  return llvm::join(parts, ", ");
}

BuildVariant BuildVariant::labelled(std::string_view label) {
  BuildVariant variation;
  std::vector<std::string> name;
  for (llvm::StringRef part : llvm::split(label, ", ")) {
    if (part == "with NDEBUG" || part == "without NDEBUG") {
      variation.defines_ndebug = part == "with NDEBUG";
    } else if (part.consume_front("preset ")) {
      variation.preset = part;
    } else if (std::size_t number = 0;
               part.starts_with("variant ") && llvm::to_integer(part.split(' ').second, number)) {
      variation.variant = std::max<std::size_t>(number, 1) - 1;
    } else {
      name.emplace_back(part);
    }
  }
  variation.configuration = llvm::join(name, ", ");
  return variation;
}

Both<probe::CompileSetup> BuildVariant::setups_from(const std::vector<probe::CompileSetup>& built) const {
  Both<probe::CompileSetup> setups{built.front(), built.back()};
  for (const Side side : kSides) {
    Flags& flags = setups[side].stated.common;
    setups[side].variant = variant;
    // A release preset is not the only way to build, and its assertions still say which inputs are valid.
    if (!preset.empty()) flags.insert(flags.begin(), "-UNDEBUG");
    if (defines_ndebug) flags.emplace_back(*defines_ndebug ? "-DNDEBUG" : "-UNDEBUG");
  }
  return setups;
}

}  // namespace equiv::gate
