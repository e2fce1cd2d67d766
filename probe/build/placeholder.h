// Few builds look inside their sources while they are configured. So each source is first given as a link to one empty
// file, and the kernel says whether anything opened it. If nothing did, the answer holds whatever the sources say: one
// run then serves both versions, and every later edit to a source.
#pragma once

#include "core/system/files.h"

namespace equiv::probe {

class Placeholder {
 public:
  Placeholder();

  // The folder that is to hold `file` must be there.
  void stand_in_for(const fs::path& file);

  // Also false if that cannot be told.
  bool went_unread() const;

 private:
  ScratchFolder folder_;
  Descriptor watch_;
  bool is_watched_ = false;
};

}  // namespace equiv::probe
