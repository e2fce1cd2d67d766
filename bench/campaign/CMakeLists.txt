add_library(campaign_specimens generator.cpp grammar.cpp specimen.cpp)
target_link_libraries(campaign_specimens PUBLIC equiv_model)
use_precompiled(common_headers campaign_specimens)

add_library(campaign_parts OBJECT cross_check.cpp csmith.cpp engines.cpp instructions.cpp main.cpp oracle.cpp)
target_link_libraries(campaign_parts PUBLIC campaign_specimens equiv_commands llvm)
use_precompiled(llvm_headers campaign_parts)
target_compile_definitions(campaign_parts PRIVATE
  EQUIV_BINARY="$<TARGET_FILE:equiv>" ORACLE_RUNTIME="${CMAKE_CURRENT_SOURCE_DIR}/oracle")

add_executable(campaign)
target_link_libraries(campaign PRIVATE campaign_parts)
add_dependencies(campaign equiv)
add_test(NAME Campaign.FindsNoWrongVerdictInASlice COMMAND campaign own=100 csmith=4 instructions=1 fuzzed=25 budget=300)
add_test(NAME Campaign.FuzzesWhatWasProved
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cross_check_test" $<TARGET_FILE:campaign> $<TARGET_FILE:equiv>)

# A campaign whose prover is broken on purpose. The broken object is linked first, so the sound one is never taken.
function(sabotage name file sound broken)
  set(source "${PROJECT_SOURCE_DIR}/core/prover/${file}")
  add_custom_command(OUTPUT ${name}.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFROM=${source}" -DTO=${name}.cpp "-DSOUND=${sound}" "-DBROKEN=${broken}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/sabotage.cmake"
    DEPENDS "${source}" sabotage.cmake VERBATIM)
  add_executable(campaign-${name} ${name}.cpp)
  target_compile_options(campaign-${name} PRIVATE -O0 -w)
  target_link_libraries(campaign-${name} PRIVATE campaign_parts)
  add_test(NAME Campaign.Notices.${name} COMMAND campaign-${name} ${ARGN} stop=1 budget=300)
  set_tests_properties(Campaign.Notices.${name} PROPERTIES PASS_REGULAR_EXPRESSION "WRONG" TIMEOUT 300)
endfunction()

# The seeds are those at which a whole campaign first notices.
sabotage(overflow-unchecked semantics/evaluate.cpp " | signed_less(widen(highest), exact)" "" instructions=1)
sabotage(sign-ignored semantics/evaluate.cpp "getSwappedPredicate(predicate), b, a"
  "getSwappedPredicate(llvm::ICmpInst::getUnsignedPredicate(predicate)), b, a" seed=335 own=10)
sabotage(trips-unmatched lockstep/induction.cpp "(checkpoint.kind == Kind::Loop) != of_loops"
  "checkpoint.kind == Kind::Loop || of_loops" seed=1825 own=10)
