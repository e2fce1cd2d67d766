target_sources(equiv_probe PRIVATE "${PROJECT_SOURCE_DIR}/probe/ast/naming.cpp")
