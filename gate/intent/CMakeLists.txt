equiv_test(intent_tests SOURCES tests/accept_test.cpp tests/log_test.cpp ../tests/fixture.cpp LINKS equiv_system)
target_compile_definitions(intent_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(intent_tests equiv)
