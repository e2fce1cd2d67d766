# The runner is compiled once, without instrumentation, and linked three times: once with each sanitizer's runtime
# that a module may need, and once with none.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(equiv_runner OBJECT ${sources})
target_link_libraries(equiv_runner PUBLIC equiv_job equiv_values ${CMAKE_DL_LIBS})

# A call's bookkeeping is spread over many small functions in several files, and costs more than a short call does.
# The libraries keep their machine code too, for all else that links them.
target_compile_options(equiv_runner PRIVATE -flto=thin)
foreach(library equiv_model equiv_values)
  target_compile_options(${library} PRIVATE -flto=thin -ffat-lto-objects)
endforeach()
target_link_options(equiv_runner INTERFACE -flto=thin -ffat-lto-objects
  "LINKER:--thinlto-cache-dir=${CMAKE_CURRENT_BINARY_DIR}/lto")

add_library(runner_main OBJECT main.cpp)
target_link_libraries(runner_main PRIVATE equiv_runner)

execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" "-print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a"
  OUTPUT_VARIABLE LIBFUZZER OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

function(add_runner name)
  add_executable(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/equiv")
  target_link_libraries(${name} PRIVATE runner_main equiv_runner stdc++ m)
  # The sanitizers' C++ runtimes would bring an operator new of their own, and only a link as C leaves them out.
  target_link_options(${name} PRIVATE ${ARGN} --driver-mode=gcc
    "LINKER:--export-dynamic-symbol=_Zn[wa]m*,--export-dynamic-symbol=_Zd[la]Pv*,--export-dynamic-symbol=__equiv_*"
    "LINKER:--export-dynamic-symbol=__wrap_*,--export-dynamic-symbol=__sanitizer_*,--export-dynamic-symbol=LLVMFuzzer*")
endfunction()

add_runner(runner-address -fsanitize=address)
target_link_libraries(runner-address PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${LIBFUZZER}>")
add_runner(runner-memory -fsanitize=memory)
add_runner(runner-plain)

# The tests have no sanitizer, like runner-plain. The module stands for both versions of some code under test.
add_library(runner_test_module MODULE EXCLUDE_FROM_ALL tests/module.c)
equiv_test(runner_tests SOURCES tests/memory_test.cpp tests/oracle_test.cpp tests/search_test.cpp LINKS equiv_runner)
target_compile_definitions(runner_tests PRIVATE EQUIV_TEST_MODULE="$<TARGET_FILE:runner_test_module>")
target_link_options(runner_tests PRIVATE "LINKER:--export-dynamic-symbol=__wrap_*,--export-dynamic-symbol=__equiv_*")
add_dependencies(runner_tests runner_test_module)
