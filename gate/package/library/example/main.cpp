#include <equiv/equiv.h>

#include <iostream>

int main() {
  const equiv::Report report = equiv::compare("int half(int n) { return n / 2; }",  // old
                                              "int half(int n) { return n >> 1; }");
  for (const equiv::Result& result : report.results)
    std::cout << result.input << ": old " << result.old_outcome << ", new " << result.new_outcome << '\n';
}
