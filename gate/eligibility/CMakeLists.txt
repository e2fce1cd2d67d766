equiv_test(eligibility_tests
  SOURCES tests/commands_test.cpp tests/naming_test.cpp tests/eligibility_test.cpp ../tests/fixture.cpp
  LINKS equiv_commands)
target_compile_definitions(eligibility_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(eligibility_tests equiv)
