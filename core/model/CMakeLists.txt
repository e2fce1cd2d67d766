folder_library(equiv_model .)
target_link_libraries(equiv_model PUBLIC fmt::fmt nlohmann_json::nlohmann_json)

equiv_test(model_tests SOURCES tests/model_test.cpp LINKS equiv_model)
