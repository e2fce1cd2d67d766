target_sources(equiv_probe PRIVATE "${PROJECT_SOURCE_DIR}/probe/ast/naming.cpp")
target_sources(equiv_prover PRIVATE "${PROJECT_SOURCE_DIR}/core/prover/admission.cpp")
