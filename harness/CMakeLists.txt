add_subdirectory(values)

# What equiv and its runners share.
folder_library(equiv_job protocol)
target_link_libraries(equiv_job PUBLIC equiv_model)

add_subdirectory(runner)

folder_library(equiv_harness execution fuzzing modules replay)

add_executable(confine confine/main.cpp)
set_target_properties(confine PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/equiv")
target_link_libraries(confine PRIVATE equiv_system)

add_library(edge-hooks MODULE instrument/edge_hooks.cpp)
set_target_properties(edge-hooks PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/equiv")
# Its symbols are those of the Clang that loads it.
target_include_directories(edge-hooks SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# Every driver starts with glue.h, so equiv carries its text.
file(READ modules/glue.h GLUE)
file(CONFIGURE OUTPUT modules/glue.inc CONTENT "R\"glue(@GLUE@)glue\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS modules/glue.h)
target_include_directories(equiv_harness PRIVATE "${PROJECT_BINARY_DIR}")
target_link_libraries(equiv_harness PUBLIC equiv_job equiv_system equiv_values equiv_verdict PRIVATE llvm)
add_dependencies(equiv_harness confine edge-hooks runner-address runner-memory runner-plain)

equiv_test(harness_tests SOURCES tests/libraries_test.cpp LINKS equiv_harness)
