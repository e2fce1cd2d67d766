add_library(equiv_gate
  changes.cpp command_line.cpp commands.cpp compare.cpp evidence.cpp gaps.cpp git.cpp json_report.cpp judge.cpp policy.cpp
  progress.cpp report.cpp text_report.cpp user_flags.cpp)
target_link_libraries(equiv_gate
  PUBLIC equiv_contract equiv_harness equiv_probe equiv_prover
  PRIVATE CLI11::CLI11 PkgConfig::git2)
# The stable_sort of libstdc++ 12 calls a function that the same library deprecates.
target_compile_options(equiv_gate PRIVATE -Wno-deprecated-declarations)

add_executable(equiv main.cpp)
target_link_libraries(equiv PRIVATE equiv_gate)
