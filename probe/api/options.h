// A file may give a macro a default under #ifndef, for a caller or a build to override. Code is compared with the
// defaults in force, so a use of such an option that is replaced by its default, or the reverse, shows only in the
// text.
#pragma once

#include "probe/api/differences.h"
#include "probe/api/reading.h"
#include "probe/tree/identifier_index.h"

namespace equiv::probe::api {

class OptionUses {
 public:
  // The trees must outlive it.
  OptionUses(const Both<const Tree*>& trees, const Both<Paths>& files);

  // To test it, or to give it its default, is no use.
  Both<std::size_t> count(std::string_view option) const;
  // Whether a use has gone, or stands where the default did.
  bool are_edited(std::string_view option, std::string_view default_value) const;

 private:
  using Line = std::vector<std::string_view>;  // of tokens

  Both<std::vector<Line>> lines_;
};

// For the options of a public header. `changed` has the paths of all changed files.
std::vector<Difference> compare_uses_of_options(const ParsedHeader& reading, const Both<const Tree*>& trees,
                                                const Paths& changed);

}  // namespace equiv::probe::api
