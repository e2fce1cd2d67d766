target_sources(equiv_gate PRIVATE
  asserted_inputs.cpp docket.cpp evidence.cpp judge.cpp machine.cpp precedents.cpp remedies.cpp
  test_files.cpp unreached.cpp)
