// A template makes no code until someone instantiates it, and so has no IR to digest; nor has a default member
// initialiser that the library itself never uses. These are digested from their printed text, and taken to refer to
// every declaration of the project whose name that text mentions, but for the methods of classes that it never leads
// to.
#pragma once

#include <map>
#include <vector>

#include "probe/ast/context.h"

namespace equiv::probe {

// The name of the symbol that stands for a declaration's text.
std::string pattern_symbol(const clang::NamedDecl& declaration);

// The class in which a member or a friend is written, if that is a template or lies in one.
const clang::CXXRecordDecl* dependent_class_of(const clang::Decl& declaration);

// The innermost template that a function is or lies in, as the function or class that it makes.
const clang::NamedDecl& template_around(const clang::FunctionDecl& pattern);

std::vector<Alternatives> guess_arguments_for(const clang::FunctionDecl& pattern);

// The functions with bodies that the unit has made, by their patterns.
using Instances = std::multimap<const clang::Decl*, const clang::FunctionDecl*>;

// Adds symbols and branches for the patterns, and for those of the project's declarations that they lead to.
void add_pattern_symbols(const Context& context, const std::vector<const clang::NamedDecl*>& patterns,
                         const std::vector<const clang::NamedDecl*>& declarations, const Instances& instances);

}  // namespace equiv::probe
