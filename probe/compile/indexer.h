// Turns a compile command into the index of a unit, through the cache. A unit that is the same in two trees is parsed
// once, and gives the same object for both. So is one that two builds compile alike but for macros which it never looks
// at, as a shared and a static library often do.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/system/cache.h"
#include "core/system/deadline.h"
#include "core/system/parallel.h"
#include "probe/compile/compile_commands.h"
#include "probe/unit/unit_index.h"

namespace equiv::probe {

// The deadline has passed, or the run was interrupted, before all was read.
class ReadingStopped : public SetupError {
 public:
  ReadingStopped();
};

class Indexer {
 public:
  // `flags` are the user's, from the command line. Throws a SetupError if Clang rejects them.
  Indexer(Flags flags, const Cache& cache, unsigned jobs, Deadline deadline = Deadline::open_ended());

  const Flags& flags() const { return flags_; }
  unsigned jobs() const { return jobs_; }

  // These may be called from several threads at once. They throw ReadingStopped once the deadline has passed.
  std::shared_ptr<const UnitIndex> index(const Tree& tree, const CompileCommand& compile_command);
  // The same unit with those instantiations besides, and with the standard headers that they need.
  std::shared_ptr<const UnitIndex> extend(const Tree& tree, const UnitIndex& plain,
                                          const std::vector<Instantiation>& requests);
  // The same unit with more source at its end.
  std::shared_ptr<const UnitIndex> append_to(const Tree& tree, const UnitIndex& plain, const std::string& source);
  // The instantiations that a test makes, outside its framework's headers.
  std::vector<Instantiation> uses_in(const Tree& tree, const CompileCommand& test,
                                     const std::set<std::string>& framework);

  using Parse = std::function<UnitIndex()>;
  // `task` tells this way of parsing the command's source from any other.
  std::shared_ptr<const UnitIndex> parse_once(const Tree& tree, const CompileCommand& compile_command,
                                              const std::string& task, const Parse& parse);

 private:
  struct Parsed {
    Flags flags;  // of its command
    std::shared_ptr<const UnitIndex> index;
  };

  std::optional<UnitIndex> borrow(const Tree& tree, const Flags& flags, const std::string& family);
  UnitIndex load_or_parse(const Tree& tree, const std::string& key, const Parse& parse) const;

  Flags flags_;
  const Cache& cache_;
  unsigned jobs_;
  Deadline deadline_;
  Once<std::shared_ptr<const UnitIndex>> indexed_;
  std::mutex mutex_;
  std::multimap<std::string, Parsed> families_;  // by a digest of all that goes into a parse but for -D and -U
};

// Throws a SetupError if Clang would compile nothing with these flags of the user's.
void require_usable(const Flags& flags);

}  // namespace equiv::probe
