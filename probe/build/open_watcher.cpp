#include "probe/build/open_watcher.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace equiv::probe {

OpenWatcher::OpenWatcher() : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

void OpenWatcher::start(const fs::path& root) {
  std::vector<fs::path> folders{root};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (entry.is_directory()) folders.push_back(entry);
  }
  for (const fs::path& folder : folders) {
    const int watch = inotify_add_watch(events_.number(), folder.c_str(), IN_OPEN | IN_MOVED_FROM);
    if (watch < 0) return;
    folders_[watch] = folder == root ? "" : folder.lexically_relative(root);
  }
  opened_.emplace();
  reader_ = std::jthread([this](const std::stop_token& stop) {
    constexpr int kMillisecondsToNoticeStop = 10;
    for (pollfd queue{events_.number(), POLLIN, 0}; !stop.stop_requested(); read_events())
      poll(&queue, 1, kMillisecondsToNoticeStop);
  });
}

std::optional<std::set<std::string>> OpenWatcher::stop() {
  reader_ = {};
  read_events();
  return opened_;
}

void OpenWatcher::read_events() {
  alignas(inotify_event) std::array<char, 1 << 16> buffer;
  for (ssize_t size = 0; (size = read(events_.number(), buffer.data(), buffer.size())) > 0;) {
    for (const char* next = buffer.data(); next < buffer.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(next);
      next += sizeof event + event.len;
      if ((event.mask & IN_Q_OVERFLOW) != 0) opened_.reset();
      if (opened_ && event.len > 0) opened_->insert(folders_[event.wd] / event.name);
    }
  }
}

}  // namespace equiv::probe
