equiv_test(findings_tests SOURCES tests/extent_test.cpp tests/replay_test.cpp ../tests/fixture.cpp LINKS equiv_system)
target_compile_definitions(findings_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(findings_tests equiv)
