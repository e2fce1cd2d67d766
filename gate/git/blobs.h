// The bytes of files, by blob id. Starting git costs as much as reading hundreds of small blobs, and a round trip to
// a partial clone's remote far more, so both are done in batches. What has been read stays in memory.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "gate/git/repository.h"

namespace equiv::gate::git {

// Safe to use from several threads.
class Blobs {
 public:
  explicit Blobs(Repository repository) : repository_(std::move(repository)) {}

  // What goes wrong with a blob is kept for whoever reads it.
  void prefetch(std::vector<std::string> ids);

  // Throws a SetupError that names `path` if the blob is not to be had.
  std::string read(const std::string& id, const std::string& path);

 private:
  void fetch_absent(const std::vector<std::string>& ids);
  void keep(const std::string& id, BlobContent blob);
  const BlobContent* find(const std::string& id);

  Repository repository_;
  std::mutex mutex_;
  std::map<std::string, BlobContent> blobs_;  // only ever added to
};

}  // namespace equiv::gate::git
