# layer(FOLDER uses...): the library equiv_FOLDER. It may use only what is declared above it, so there is no cycle.
function(layer folder)
  folder_library(equiv_${folder} ${folder})
  foreach(used IN LISTS ARGN)
    if(NOT TARGET equiv_${used})
      message(FATAL_ERROR "gate/${folder} uses ${used}, which is not below it")
    endif()
    target_link_libraries(equiv_${folder} PUBLIC equiv_${used})
  endforeach()
  target_link_libraries(equiv_${folder} PRIVATE llvm)
  use_precompiled(common_headers equiv_${folder})
  # The stable_sort of libstdc++ 12 calls a function that the same library deprecates.
  target_compile_options(equiv_${folder} PRIVATE -Wno-deprecated-declarations)
  # The engines do the heavy work, and the gate is a third of the build.
  target_compile_options(equiv_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

layer(io        system)
layer(git       io tree)
layer(settings  probe)
layer(results   git prover settings)
layer(reports   results)
layer(builds    build results)
layer(changes   builds)
layer(edits     changes ir)
layer(intent    changes reports)
layer(plan      system)
layer(judging   changes contract harness plan)
layer(evidence  judging)
layer(emit      evidence)
layer(verify    evidence)
layer(pipeline  edits emit intent reports)
layer(replay    pipeline)
layer(cluster   pipeline)
layer(doctor    pipeline)
layer(eligibility pipeline)
layer(history   replay reports)
layer(scan      pipeline reports)
layer(review    cluster reports)
layer(commands  doctor eligibility history review scan verify)
target_link_libraries(equiv_commands PUBLIC CLI11::CLI11)
target_link_libraries(equiv_git PRIVATE PkgConfig::git2)
target_link_libraries(equiv_review PRIVATE PkgConfig::httplib)
target_link_libraries(equiv_settings PUBLIC tomlplusplus::tomlplusplus)

add_executable(equiv main.cpp)
target_link_libraries(equiv PRIVATE equiv_commands)
# A certificate records which build proved it.
target_link_options(equiv PRIVATE LINKER:--build-id)

# The tests of the engines that start from source text are here, since only the gate may join the probe to them.
equiv_test(proof_tests SOURCES tests/bounded_test.cpp tests/proof.cpp tests/proof_test.cpp tests/proof_trace_test.cpp
          tests/shipped_code_test.cpp
  LINKS equiv_contract equiv_probe equiv_prover llvm)
equiv_test(lockstep_tests SOURCES tests/lockstep_test.cpp LINKS equiv_contract equiv_probe equiv_prover llvm)
equiv_test(dictionary_tests SOURCES tests/dictionary_test.cpp LINKS equiv_judging)
equiv_test(property_tests SOURCES tests/properties_test.cpp
  LINKS equiv_contract equiv_probe equiv_values equiv_verdict Boost::headers rapidcheck)
equiv_test(gate_tests
  SOURCES tests/batch.cpp tests/builds_test.cpp tests/changes_test.cpp tests/config_test.cpp tests/diff_test.cpp
          tests/edits_test.cpp tests/effects_test.cpp tests/entry_points_test.cpp tests/false_alarm_test.cpp tests/faults_test.cpp tests/fixture.cpp
          tests/input_table.cpp tests/languages_test.cpp tests/likely_inputs_test.cpp tests/limits_test.cpp
          tests/link_edits_test.cpp tests/linking_test.cpp tests/machine_test.cpp
          tests/failure_handling_test.cpp tests/objects_test.cpp tests/policy_test.cpp tests/release_test.cpp
          tests/report_test.cpp tests/rules_test.cpp tests/sandbox_test.cpp
          tests/changed_test.cpp tests/exports_test.cpp tests/hidden_changes_test.cpp tests/possible_inputs_test.cpp
          tests/float_environment_test.cpp tests/object_refactors_test.cpp tests/other_configurations_test.cpp
          tests/unbuilt_code_test.cpp
          tests/packaging_test.cpp tests/verdict_cache_test.cpp tests/shipped_test.cpp tests/signature_test.cpp
          tests/targets_test.cpp tests/templates_test.cpp tests/values_test.cpp tests/verify_test.cpp tests/witness_test.cpp
  LINKS equiv_system PkgConfig::seccomp)
target_compile_definitions(gate_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>" EQUIV_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(gate_tests equiv)

equiv_test(facts_tests SOURCES tests/facts_test.cpp LINKS equiv_contract equiv_probe)

add_subdirectory(cluster)
add_subdirectory(commands)
add_subdirectory(eligibility)
add_subdirectory(git)
add_subdirectory(intent)
add_subdirectory(plan)
add_subdirectory(replay)
add_subdirectory(reports)
add_subdirectory(review)
add_subdirectory(scan)
