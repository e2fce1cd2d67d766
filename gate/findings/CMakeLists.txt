target_sources(equiv_gate PRIVATE
  commands.cpp debugger.cpp domain_words.cpp extent.cpp recording.cpp replay.cpp revision.cpp witness_file.cpp
  emit/body.cpp emit/checks.cpp emit/draft.cpp emit/emit.cpp emit/inputs.cpp emit/recipe.cpp emit/source.cpp)

equiv_test(findings_tests SOURCES tests/extent_test.cpp tests/replay_test.cpp ../tests/fixture.cpp LINKS equiv_system)
target_compile_definitions(findings_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(findings_tests equiv)
