// Which headers a library's callers include. A header is public unless there is evidence that it is not: the user's
// list, else what the build installs or hands to users, else its name and its place.
//
//   install(FILES zip.h ...)   zip.h is public, and so is all that it includes. inflate.h beside it is not.
//   tools/util.h               is private if only a program's sources, which lie beside it, include it
#pragma once

#include <map>
#include <optional>

#include "probe/compile/compile_commands.h"
#include "probe/tree/identifier_index.h"

namespace equiv::probe {

// Not for use from several threads.
class PublicHeaders {
 public:
  // Both must outlive it.
  PublicHeaders(const CompileCommands& commands, const IdentifierIndex& identifiers);

  // Whether callers may include it themselves.
  bool is_public(const std::string& header) const;

  // Whether they compile it, if only because another header includes it.
  bool is_seen_by_callers(const std::string& file) const;

  // Whether headers tell what is for callers in that file. They do not in a library that has none.
  bool speak_for(const std::string& file) const;

  // Whether the file is compiled into programs, and into no library.
  bool is_in_program(const std::string& file) const;

 private:
  struct Product {
    const Target* target = nullptr;
    Paths sources;
    std::optional<Paths> headers;  // if the build says which are its public ones
  };

  bool decide(const std::string& header) const;
  bool is_installed(const std::string& header) const;
  bool is_a_programs_own(const fs::path& header, const std::vector<const Product*>& programs) const;
  bool serves_tests_beside_it(const fs::path& header) const;
  bool is_beside_include_folder(const fs::path& header) const;
  std::vector<const Product*> products_with(const std::string& file) const;
  bool has_public_header(const Product& product) const;

  const CompileCommands& commands_;
  const Tree& tree_;
  const IdentifierIndex& identifiers_;
  Paths headers_;
  Paths installed_names_;
  std::vector<Product> products_;
  Product whole_;  // stands for the library where no target is known
  mutable std::map<std::string, bool> is_public_;
  mutable std::map<std::string, bool> is_seen_;
  mutable std::map<std::string, bool> is_spoken_for_;
  mutable std::map<const Product*, bool> has_public_header_;
};

bool is_under_include(const fs::path& path);

}  // namespace equiv::probe
