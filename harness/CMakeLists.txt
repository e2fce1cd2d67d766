add_subdirectory(values)

# What equiv and its runners say to each other.
add_library(equiv_job job.cpp)
target_link_libraries(equiv_job PUBLIC equiv_model)

add_subdirectory(runner)

add_library(equiv_harness
  account.cpp dictionary.cpp driver.cpp elf.cpp hunter.cpp libraries.cpp replayer.cpp rig.cpp workshop.cpp)
target_link_libraries(equiv_harness PUBLIC equiv_job equiv_system equiv_values equiv_verdict PRIVATE llvm)
add_dependencies(equiv_harness runner-address runner-memory runner-plain)

equiv_test(harness_tests SOURCES tests/libraries_test.cpp LINKS equiv_harness)
