// Ownership and errors for libgit2's C interface.
#pragma once

#include <git2.h>

#include <memory>

#include "gate/git/backend.h"

namespace equiv::gate::git {

// Comes before any other call. It reads the system's TLS certificates, so a run that needs no libgit2 is spared it.
void start_libgit2();

inline int check(int result) {
  if (result >= 0) return result;
  throw NeedsGitCommand(git_error_last() != nullptr ? git_error_last()->message : "libgit2 failed");
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Calls a function whose first parameter receives a new object, as in: make(git_odb_free, git_odb_open, path).
template <class T, class Create, class... Arguments>
Owned<T> make(void (*release)(T*), Create create, Arguments... arguments) {
  T* object = nullptr;
  check(create(&object, arguments...));
  return {object, release};
}

// A structure that libgit2 fills, such as a git_buf.
template <class T, auto release>
struct OutParameter : T {
  OutParameter() : T{} {}
  OutParameter(const OutParameter&) = delete;
  OutParameter& operator=(const OutParameter&) = delete;
  ~OutParameter() { release(this); }
};

}  // namespace equiv::gate::git
