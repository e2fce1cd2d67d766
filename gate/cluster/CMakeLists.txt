equiv_test(cluster_tests SOURCES tests/cluster_test.cpp ../tests/fixture.cpp LINKS equiv_system)
target_compile_definitions(cluster_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(cluster_tests equiv)
