# The parsers' own sources are compiled again, with instrumentation, and linked ahead of the libraries.
set(parsers
  core/model/expression.cpp core/model/text.cpp core/model/value.cpp
  core/prover/lockstep/user_invariants.cpp core/prover/smt/smtlib.cpp gate/settings/config.cpp gate/settings/config_reader.cpp
  gate/settings/config_rules.cpp gate/intent/accepted.cpp gate/reports/json.cpp
  probe/build/compiler_call.cpp probe/build/database.cpp probe/build/shell.cpp probe/tree/file_scan.cpp probe/tree/lexer.cpp
  probe/tree/snippets.cpp probe/unit/template_id.cpp)
list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/")

add_executable(fuzz-parsers EXCLUDE_FROM_ALL parsers.cpp ${parsers})
set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(fuzz-parsers PRIVATE -O0 -Wno-deprecated-declarations ${checks})
target_link_options(fuzz-parsers PRIVATE ${checks})
target_link_libraries(fuzz-parsers PRIVATE equiv_commands llvm tomlplusplus::tomlplusplus)
# clang-tidy would check a source once for each command that compiles it.
set_target_properties(fuzz-parsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# So that the target is compiled, and linted, with the rest.
add_library(fuzz_target OBJECT parsers.cpp)
target_link_libraries(fuzz_target PRIVATE equiv_commands llvm)
use_precompiled(test_headers fuzz_target)
target_compile_options(fuzz_target PRIVATE -O0)
