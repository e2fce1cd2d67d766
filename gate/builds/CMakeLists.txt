target_sources(equiv_gate PRIVATE build_edits.cpp build_files.cpp builds.cpp codebase.cpp)
