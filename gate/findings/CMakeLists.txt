target_sources(equiv_gate PRIVATE
  commands.cpp debugger.cpp domain_words.cpp extent.cpp recording.cpp replay.cpp revision.cpp witness_file.cpp)
