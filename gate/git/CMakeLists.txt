target_sources(gate_tests PRIVATE
  tests/backend_test.cpp tests/clone_test.cpp tests/revisions_test.cpp tests/snapshot_test.cpp
  tests/submodule_test.cpp tests/working_tree_test.cpp)
target_link_libraries(gate_tests PRIVATE equiv_commands)
