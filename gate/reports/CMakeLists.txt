equiv_test(reports_tests SOURCES tests/formats_test.cpp tests/shards_test.cpp ../tests/fixture.cpp LINKS equiv_system)
target_compile_definitions(reports_tests PRIVATE
  EQUIV_BINARY="$<TARGET_FILE:equiv>" EQUIV_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/tests/data")
add_dependencies(reports_tests equiv)
