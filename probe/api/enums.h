// What callers rely on in an enum, and which enumerator only counts the others, so that it may move as they grow.
#pragma once

#include <span>

#include "probe/api/api.h"
#include "probe/api/printer.h"

namespace equiv::probe::api {

void describe_enum(const clang::EnumDecl& enumeration, const Printer& printer, Declaration& described);
void describe_enumerator(const clang::EnumConstantDecl& enumerator, const Printer& printer, Declaration& described);

// For one that `may_be_count`. STAT_COUNT may as well be a statistic, so the `sources` that name it decide.
bool is_used_as_count(std::string_view enumerator, std::span<const std::string_view> sources);

}  // namespace equiv::probe::api
