add_library(equiv_gate commands.cpp compare.cpp policy.cpp progress.cpp report.cpp)
target_link_libraries(equiv_gate
  PUBLIC equiv_build equiv_contract equiv_harness equiv_probe equiv_prover
  PRIVATE CLI11::CLI11 llvm tomlplusplus::tomlplusplus)
# The stable_sort of libstdc++ 12 calls a function that the same library deprecates.
target_compile_options(equiv_gate PRIVATE -Wno-deprecated-declarations)
# The engines do the heavy work, and this is a third of the build.
target_compile_options(equiv_gate PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(equiv main.cpp)
target_link_libraries(equiv PRIVATE equiv_gate)
# A certificate records which build proved it.
target_link_options(equiv PRIVATE LINKER:--build-id)

# The tests of the engines that start from source text are here, since only the gate may join the probe to them.
equiv_test(proof_tests SOURCES tests/bounded_test.cpp tests/proof.cpp tests/proof_test.cpp tests/proof_trace_test.cpp
          tests/shipped_code_test.cpp
  LINKS equiv_contract equiv_probe equiv_prover llvm)
equiv_test(lockstep_tests SOURCES tests/lockstep_test.cpp LINKS equiv_contract equiv_probe equiv_prover llvm)
equiv_test(dictionary_tests SOURCES tests/dictionary_test.cpp LINKS equiv_contract equiv_harness equiv_probe)
equiv_test(property_tests SOURCES tests/properties_test.cpp
  LINKS equiv_contract equiv_probe equiv_values equiv_verdict Boost::headers rapidcheck)
equiv_test(gate_tests
  SOURCES tests/batch.cpp tests/builds_test.cpp tests/changes_test.cpp tests/config_test.cpp tests/diff_test.cpp
          tests/effects_test.cpp tests/entry_points_test.cpp tests/false_alarm_test.cpp tests/faults_test.cpp tests/fixture.cpp
          tests/input_table.cpp tests/languages_test.cpp tests/likely_inputs_test.cpp tests/limits_test.cpp
          tests/link_edits_test.cpp tests/linking_test.cpp tests/machine_test.cpp
          tests/mishaps_test.cpp tests/objects_test.cpp tests/policy_test.cpp tests/release_test.cpp
          tests/report_test.cpp tests/rules_test.cpp tests/sandbox_test.cpp
          tests/changed_test.cpp tests/exports_test.cpp tests/hidden_changes_test.cpp tests/possible_inputs_test.cpp
          tests/packaging_test.cpp tests/precedents_test.cpp tests/shipped_test.cpp tests/signature_test.cpp
          tests/targets_test.cpp tests/templates_test.cpp tests/values_test.cpp tests/verify_test.cpp tests/witness_test.cpp
  LINKS equiv_system PkgConfig::seccomp)
target_compile_definitions(gate_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>" EQUIV_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(gate_tests equiv)

equiv_test(facts_tests SOURCES tests/facts_test.cpp LINKS equiv_contract equiv_probe)

add_subdirectory(builds)
add_subdirectory(changes)
add_subdirectory(cli)
add_subdirectory(cluster)
add_subdirectory(explain)
add_subdirectory(findings)
add_subdirectory(git)
add_subdirectory(intent)
add_subdirectory(judging)
add_subdirectory(reports)
add_subdirectory(review)
add_subdirectory(scan)
add_subdirectory(settings)
add_subdirectory(survey)
add_subdirectory(verify)
