// confine READABLE... PROGRAM
//
// Becomes the program, in the sandbox of code under test, with the current folder as the one that it may write to.
// gdb starts a runner through this, and stays outside itself.
#include <unistd.h>

#include <array>
#include <iostream>

#include "core/system/sandbox.h"

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: confine READABLE... PROGRAM");
  char* program = argv[argc - 1];
  const equiv::Sandbox sandbox({.writable = equiv::fs::current_path(), .readable = {argv + 1, argv + argc - 1}},
                               program);
  const std::array<char*, 2> arguments{program, nullptr};
  if (sandbox.enter()) execve(program, arguments.data(), /*envp=*/&arguments.back());
  equiv::throw_system_error(std::string("cannot start ") + program);
} catch (const std::exception& error) {
  std::cerr << "equiv: " << error.what() << '\n';
  return 2;
}
