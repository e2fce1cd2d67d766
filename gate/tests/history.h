// A test that makes a repository with two commits, and judges the second.
#pragma once

#include <gmock/gmock.h>

#include "gate/tests/fixture.h"

namespace equiv::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class History : public ::testing::Test, protected Workspace {
 protected:
  // `after` is written over `before`, once the files in `gone` are removed.
  Answer between(const Files& before, const Files& after, Arguments options = {}, const Arguments& gone = {}) {
    commit(before);
    for (const std::string& path : gone) fs::remove(repository() / path);
    commit(after);
    options.insert(options.begin(), {"HEAD~1", "HEAD"});
    return diff(options);
  }
};

}  // namespace equiv::testing
