#include "core/model/flags.h"

#include <optional>

namespace equiv {

bool wraps_on_overflow(const Flags& flags) {
  // As in Clang's driver, -fwrapv and -fno-wrapv outrank the strict-overflow pair wherever they stand.
  std::optional<bool> wraps;
  bool lenient = false;
  for (const std::string& flag : flags) {
    if (flag == "-fwrapv" || flag == "-fno-wrapv") wraps = flag == "-fwrapv";
    if (flag == "-fno-strict-overflow" || flag == "-fstrict-overflow") lenient = flag == "-fno-strict-overflow";
  }
  return wraps.value_or(lenient);
}

Flags fault_check_flags(const Flags& project_flags) {
  std::string checks =
      "-fsanitize=shift,integer-divide-by-zero,array-bounds,null,unreachable,return,builtin,vla-bound,"
      "float-cast-overflow,bool";
  if (!wraps_on_overflow(project_flags)) checks += ",signed-integer-overflow";
  return {checks, "-D_GLIBCXX_ASSERTIONS"};
}

Flags pinned_origin_flags() {
  return {"-Wno-builtin-macro-redefined",
          "-U__OPTIMIZE__",
          "-D__NO_INLINE__",
          "-U_FORTIFY_SOURCE",
          R"(-D__FILE__="source")",
          R"(-D__FILE_NAME__="source")",
          R"(-D__BASE_FILE__="source")",
          R"(-D__DATE__="Jan  1 2000")",
          R"(-D__TIME__="00:00:00")",
          R"(-D__TIMESTAMP__="Sat Jan  1 00:00:00 2000")"};
}

Flags pinned_line_flags() { return {"-D__LINE__=1"}; }

}  // namespace equiv
