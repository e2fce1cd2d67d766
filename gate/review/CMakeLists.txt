if(BUILD_TESTING)
  add_test(NAME Review.InChromium COMMAND "${PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/tests/review_test.py")
  set_tests_properties(Review.InChromium PROPERTIES ENVIRONMENT "EQUIV_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 300)
endif()
