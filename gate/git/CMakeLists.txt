target_sources(equiv_gate PRIVATE
  blobs.cpp commits.cpp history.cpp listing.cpp repository.cpp revisions.cpp versions.cpp working_tree.cpp)

target_sources(gate_tests PRIVATE
  tests/clone_test.cpp tests/revisions_test.cpp tests/snapshot_test.cpp tests/submodule_test.cpp
  tests/working_tree_test.cpp)
target_link_libraries(gate_tests PRIVATE equiv_gate)
