#include "gate/survey/survey_program.h"

#include <algorithm>

#include "gate/progress.h"
#include "gate/user_flags.h"

namespace equiv::gate {

Survey survey_place(const fs::path& place, const Flags& flags, Settings settings) {
  if (!fs::is_directory(place)) {
    if (!probe::is_code(place))
      throw SetupError(place.string() + " is not named as a C or C++ file is (.c, .h, .cpp, .hpp and the like)");
    if (!read_file(place)) throw SetupError("cannot read " + place.string() + " as a regular file");
  }
  ProgressLine progress;
  progress.show("reading the sources");
  const probe::Tree tree(place);
  take_user_flags(flags, tree.root(), {tree.root(), tree.root()}, settings);
  const Cache cache(settings.cache);
  probe::Indexer indexer(settings.compile_flags, cache, settings.jobs);
  const probe::Program program(tree, indexer);
  if (program.units().empty()) {
    const bool has_code = std::ranges::any_of(tree.files(), probe::is_code);
    throw SetupError(has_code ? "all the code in " + place.string() +
                                    " is tests, examples or vendored code; name one of its folders to probe that"
                              : "there is no C or C++ code in " + place.string());
  }
  return survey(program, settings);
}

}  // namespace equiv::gate
