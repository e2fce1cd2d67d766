add_library(equiv_file_kinds file_kinds.cpp)
target_link_libraries(equiv_file_kinds PUBLIC equiv_model)

add_library(equiv_probe
  ast/body.cpp ast/bounds.cpp ast/call_reader.cpp ast/comments.cpp ast/definitions.cpp ast/dormant_assertions.cpp
  ast/factors.cpp ast/frontend.cpp
  ast/hazards.cpp ast/ingredients.cpp ast/instances.cpp ast/library_types.cpp ast/limits.cpp ast/members.cpp ast/mentions.cpp ast/naming.cpp
  ast/open_enums.cpp ast/origins.cpp ast/overriders.cpp ast/patterns.cpp ast/pointer_uses.cpp
  ast/shapes.cpp ast/signatures.cpp ast/standard_calls.cpp ast/elision.cpp ast/gcc_settings.cpp ast/unordered.cpp
  appendix.cpp catalogue.cpp clashes.cpp concordance.cpp cross.cpp dispatch.cpp entry_points.cpp public_headers.cpp
  gitmodules.cpp graph.cpp guesses.cpp includes.cpp indexer.cpp ir_checks.cpp ir_shapes.cpp ir_unit.cpp linkage.cpp loader.cpp
  outline.cpp program.cpp recipes.cpp recorded_disk.cpp repairs.cpp scope.cpp spelling.cpp subject.cpp
  symbols.cpp template_id.cpp templates.cpp test_uses.cpp tree.cpp unit_index.cpp)
target_link_libraries(equiv_probe PUBLIC equiv_file_kinds equiv_model equiv_system PRIVATE equiv_build equiv_ir "${CLANG_CPP}")

equiv_test(probe_tests
  SOURCES tests/fingerprint_test.cpp tests/outline_test.cpp tests/program_test.cpp tests/scope_test.cpp
          tests/pointer_use_test.cpp tests/templates_test.cpp
  LINKS equiv_probe)

add_subdirectory(api)
add_subdirectory(build)
