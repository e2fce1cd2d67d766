target_sources(equiv_gate PRIVATE
  blobs.cpp command_backend.cpp commits.cpp diff.cpp history.cpp libgit2_backend.cpp listing.cpp repository.cpp
  revisions.cpp versions.cpp working_tree.cpp)
target_link_libraries(equiv_gate PRIVATE PkgConfig::git2)

target_sources(gate_tests PRIVATE
  tests/backend_test.cpp tests/clone_test.cpp tests/revisions_test.cpp tests/snapshot_test.cpp
  tests/submodule_test.cpp tests/working_tree_test.cpp)
target_link_libraries(gate_tests PRIVATE equiv_gate)
