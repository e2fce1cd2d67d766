# As the probe compiles a unit: no pass runs, and the checks of fault_check_flags() are traps.
add_custom_command(OUTPUT libc.inc BYPRODUCTS libc.bc
  COMMAND "${CMAKE_C_COMPILER}" -c -emit-llvm -O1 -Xclang -disable-llvm-passes -fno-discard-value-names
          -fsanitize=null,unreachable,signed-integer-overflow -fsanitize-trap=all -Wall -Wextra -Werror
          "${CMAKE_CURRENT_SOURCE_DIR}/libc.c" -o libc.bc
  COMMAND "${CMAKE_COMMAND}" -DFROM=libc.bc -DTO=libc.inc -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS libc.c libc.h embed.cmake
  VERBATIM)

add_custom_target(embedded_models DEPENDS libc.inc)
add_dependencies(made_headers embedded_models)

add_library(equiv_models models.cpp)
add_dependencies(equiv_models embedded_models)
target_include_directories(equiv_models PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(equiv_models PRIVATE llvm)

# With traps, so that the test can see which calls a model takes for faults.
add_library(native_models OBJECT EXCLUDE_FROM_ALL libc.c)
target_compile_options(native_models PRIVATE -O0 -fsanitize=unreachable -fsanitize-trap=all)
equiv_test(models_tests SOURCES tests/models_test.cpp LINKS equiv_models native_models llvm)
