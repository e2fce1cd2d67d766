target_sources(equiv_gate PRIVATE
  chains.cpp commands.cpp declarations.cpp document.cpp document_of.cpp edited_file.cpp edits.cpp escapes.cpp finding.cpp
  html.cpp html_style.cpp json.cpp json_reader.cpp junit.cpp hunks.cpp markdown.cpp merge.cpp outputs.cpp
  overview.cpp sarif.cpp shard.cpp text.cpp weights.cpp wording.cpp)

equiv_test(reports_tests SOURCES tests/formats_test.cpp tests/shards_test.cpp ../tests/fixture.cpp LINKS equiv_system)
target_compile_definitions(reports_tests PRIVATE
  EQUIV_BINARY="$<TARGET_FILE:equiv>" EQUIV_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/tests/data")
add_dependencies(reports_tests equiv)
