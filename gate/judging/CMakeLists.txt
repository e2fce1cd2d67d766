target_sources(equiv_gate PRIVATE
  docket.cpp evidence.cpp judge.cpp machine.cpp precedents.cpp remedies.cpp test_files.cpp unreached.cpp)
