# Other projects' headers, parsed once. Without this, they take half of the time of a build, and most of clang-tidy's.
# Every source still includes what it uses: -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON builds without them.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")

function(precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/${name}.cpp")
  target_link_libraries(${name} PRIVATE fmt::fmt llvm)
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
  target_precompile_headers(${name} PRIVATE ${ARGN})
  add_dependencies(made_headers ${name})
endfunction()

function(use_precompiled headers)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ${headers})
    target_link_libraries(${target} PRIVATE fmt::fmt)
  endforeach()
endfunction()

set(standard algorithm array charconv chrono cmath deque filesystem fstream functional map memory mutex numeric optional
  ranges set span stop_token string unordered_map unordered_set variant vector fmt/format.h fmt/ranges.h)
set(ir llvm/ADT/StringExtras.h llvm/Analysis/ValueTracking.h llvm/IR/Dominators.h llvm/IR/IRBuilder.h
  llvm/IR/InstIterator.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h)

precompile(common_headers ${standard} nlohmann/json.hpp)
precompile(llvm_headers ${standard} ${ir})
precompile(clang_headers ${standard} ${ir} clang/AST/ASTContext.h clang/AST/DeclTemplate.h clang/AST/ExprCXX.h
  clang/Sema/Sema.h)
if(BUILD_TESTING)
  precompile(test_headers ${standard} gmock/gmock.h nlohmann/json.hpp)
  target_compile_options(test_headers PRIVATE -O0)
  target_link_libraries(test_headers PRIVATE GTest::gmock)
endif()
