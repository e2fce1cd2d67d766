// One configuration of equiv.toml can stand for several programs: a preset configures it otherwise, a source is
// compiled in two ways, assertions are on or off. A BuildVariant names one of them, in reports and in evidence.
#pragma once

#include <optional>
#include <string>

#include "core/model/side.h"
#include "probe/compile/setup.h"

namespace equiv::gate {

struct BuildVariant {
  std::string configuration;
  std::string preset;
  std::size_t variant = 0;
  std::optional<bool> defines_ndebug;  // nothing if that is left to the build

  // Such as "embedded, preset release, variant 2, with NDEBUG"; empty for the plain one of a project that names none.
  std::string label() const;
  static BuildVariant labelled(std::string_view label);

  // `built` are the setups of its configuration and preset, in the order of the versions.
  Both<probe::CompileSetup> setups_from(const std::vector<probe::CompileSetup>& built) const;
};

}  // namespace equiv::gate
