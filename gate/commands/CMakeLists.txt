equiv_test(explain_tests SOURCES tests/explain_test.cpp tests/compiled_summary_test.cpp ../tests/fixture.cpp
  LINKS campaign_specimens equiv_probe equiv_prover)
target_compile_definitions(explain_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(explain_tests equiv)
