target_sources(equiv_gate PRIVATE
  analysis.cpp assertions.cpp causes.cpp changes.cpp companions.cpp declarations.cpp gaps.cpp inactive.cpp
  links.cpp patterns.cpp ports.cpp renamed_globals.cpp renames.cpp)
