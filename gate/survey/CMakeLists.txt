target_sources(equiv_gate PRIVATE
  blockers.cpp doctor.cpp doctor_report.cpp survey.cpp survey_program.cpp survey_report.cpp)
target_sources(equiv_probe PRIVATE "${PROJECT_SOURCE_DIR}/probe/ast/naming.cpp")
target_sources(equiv_prover PRIVATE "${PROJECT_SOURCE_DIR}/core/prover/admission.cpp")
# The doctor puts its query to the solvers as the prover does, in terms that hold LLVM's integers.
target_link_libraries(equiv_gate PRIVATE llvm)

equiv_test(survey_tests
  SOURCES tests/commands_test.cpp tests/naming_test.cpp tests/survey_test.cpp ../tests/fixture.cpp
  LINKS equiv_gate)
target_compile_definitions(survey_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(survey_tests equiv)
