target_sources(equiv_gate PRIVATE
  build_edits.cpp build_files.cpp builds.cpp codebase.cpp dependencies.cpp ignored.cpp owners.cpp script.cpp
  script_edits.cpp statements.cpp target_edits.cpp variation.cpp)
