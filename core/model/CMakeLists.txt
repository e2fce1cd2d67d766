add_library(equiv_model
  aliases.cpp contract.cpp enums.cpp expression.cpp fact.cpp flags.cpp function.cpp json.cpp layout.cpp lexer.cpp libc.cpp obstacle.cpp outcome.cpp
  readiness.cpp rules.cpp text.cpp value.cpp)
target_link_libraries(equiv_model PUBLIC fmt::fmt nlohmann_json::nlohmann_json)

equiv_test(model_tests SOURCES tests/model_test.cpp LINKS equiv_model)
