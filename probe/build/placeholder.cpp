#include "probe/build/placeholder.h"

#include <poll.h>
#include <sys/inotify.h>

namespace equiv::probe {

Placeholder::Placeholder() : watch_(inotify_init1(IN_CLOEXEC)) {
  write_file(folder_.path() / "empty", "");
  is_watched_ = inotify_add_watch(watch_.number(), (folder_.path() / "empty").c_str(), IN_OPEN) >= 0;
}

void Placeholder::stand_in_for(const fs::path& file) {
  std::error_code too_many_links;
  fs::create_hard_link(folder_.path() / "empty", file, too_many_links);
  if (too_many_links) is_watched_ = false;
}

bool Placeholder::went_unread() const {
  pollfd events{watch_.number(), POLLIN, 0};
  return is_watched_ && poll(&events, 1, 0) == 0;
}

}  // namespace equiv::probe
