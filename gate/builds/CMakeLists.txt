target_sources(equiv_gate PRIVATE
  build_edits.cpp build_files.cpp builds.cpp cmake_script.cpp codebase.cpp conditions.cpp dependencies.cpp
  edited_words.cpp ignored.cpp latent_settings.cpp owners.cpp packaging.cpp statements.cpp
  target_edits.cpp variation.cpp)
