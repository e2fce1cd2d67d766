#include "probe/program/public_headers.h"

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "core/system/memo.h"
#include "probe/build/targets.h"

namespace equiv::probe {
namespace {

bool lies_in(const std::string& path, const std::string& folder) {
  return folder == "." || path.starts_with(folder + '/');
}

bool lies_in_any(const std::string& path, const Paths& folders) {
  return llvm::any_of(folders, [&](const std::string& folder) { return lies_in(path, folder); });
}

Paths those_of(Paths paths, const auto& counts) {
  std::erase_if(paths, std::not_fn(counts));
  return paths;
}

// As zip_private.h and internal/zip.h are, and private_key.h is not.
bool is_plainly_private(fs::path header) {
  const std::vector<std::string> words = words_of(header.stem().string());
  return words.empty() || !is_public_header(header.replace_filename(words.back() + header.extension().string()));
}

}  // namespace

bool is_under_include(const fs::path& path) { return llvm::is_contained(path.parent_path(), "include"); }

PublicHeaders::PublicHeaders(const CompileCommands& commands, const IdentifierIndex& identifiers)
    : commands_(commands), tree_(commands.tree()), identifiers_(identifiers) {
  for (const std::string& path : tree_.files()) {
    if (!tree_.is_code(path) || tree_.owner_of(path) != Owner::Library) continue;
    (tree_.kind_of(path) == FileKind::Header ? headers_ : whole_.sources).insert(path);
  }
  const Build& build = commands.setup().build;
  for (const fs::path path : build.installed) installed_names_.insert(path.filename());
  const Paths installed = those_of(headers_, [&](const std::string& header) { return is_installed(header); });
  for (const Target& target : build.targets) {
    if (target.role == Role::Auxiliary || target.stands_for_users()) continue;
    Product& product = products_.emplace_back(&target, Paths(target.sources.begin(), target.sources.end()));
    if (target.kind != Target::Kind::Library) continue;
    // What is installed may be another library's headers, and what is handed on may be only a generated one.
    if (is_part_of_a_program(target, build)) {
      product.headers.emplace();
    } else if (identifiers.implements(product.sources, installed)) {
      product.headers = installed;
    } else if (Paths handed = those_of(headers_, [&](auto& one) { return lies_in_any(one, target.include_folders); });
               identifiers.implements(product.sources, handed)) {
      product.headers = std::move(handed);
    }
  }
  // A library that is only a part of another, as an object library is, has no users of its own.
  const std::vector<Product> all = products_;
  std::erase_if(products_, [&](const Product& part) {
    return !part.target->is_installed && part.headers != installed && llvm::any_of(all, [&](const Product& whole) {
      return !installed.empty() && whole.headers == installed && std::ranges::includes(whole.sources, part.sources);
    });
  });
}

// By name too, since what is installed is often a copy.
bool PublicHeaders::is_installed(const std::string& header) const {
  return installed_names_.contains(fs::path(header).filename()) ||
         lies_in_any(header, commands_.setup().build.installed);
}

bool PublicHeaders::is_public(const std::string& header) const {
  return memoised(is_public_, header, [&] { return decide(header); });
}

bool PublicHeaders::decide(const std::string& header) const {
  if (!tree_.patterns().public_headers.empty())
    return kind_of(header) == FileKind::Header && tree_.is_public_by_user(header);
  if (!is_public_header(header)) return is_installed(header) && !is_plainly_private(header);
  const bool is_generated = commands_.setup().build.generated.contains(header);
  if (!is_generated && tree_.owner_of(header) != Owner::Library) return is_installed(header);
  if (is_installed(header)) return true;

  const std::vector<const Product*> products = products_with(header);
  const auto is_program = [](const Product* product) { return product->target->kind == Target::Kind::Program; };
  const auto has_no_users = [](const Product* product) { return product->headers && product->headers->empty(); };
  if (llvm::any_of(products, has_no_users) &&
      llvm::all_of(products, [&](const Product* product) { return is_program(product) || has_no_users(product); }))
    return false;
  if (is_under_include(header)) return true;
  if (products.empty() && !installed_names_.empty() && serves_tests_beside_it(header)) return false;
  const bool is_by_its_place = is_generated || !is_beside_include_folder(header);
  if (llvm::all_of(products, is_program)) return is_by_its_place && !is_a_programs_own(header, products);
  return llvm::any_of(products, [&](const Product* product) {
    return !is_program(product) && (product->headers ? product->headers->contains(header) : is_by_its_place);
  });
}

// Where a build makes nothing but a program, and does not install it, that may be a demonstration of the headers.
bool PublicHeaders::is_a_programs_own(const fs::path& header, const std::vector<const Product*>& programs) const {
  const auto is_library = [](const Product& product) { return product.target->kind != Target::Kind::Program; };
  const auto has_source_beside = [&](const Product& product) {
    return llvm::any_of(product.sources,
                        [&](const fs::path& source) { return source.parent_path() == header.parent_path(); });
  };
  const auto may_offer_it = [&](const Product& product) {
    return is_library(product) && (product.headers ? product.headers->contains(header) : has_source_beside(product));
  };
  const auto hands_it_on = [&](const Compilation& compilation) {
    return compilation.source.empty() &&
           llvm::any_of(compilation.flags, [&](const std::string& word) { return lies_in(header, word); });
  };
  const auto holds_it = [&](const Product* program) {
    return has_source_beside(*program) && (program->target->is_installed || llvm::any_of(products_, is_library));
  };
  return llvm::any_of(programs, holds_it) && llvm::none_of(products_, may_offer_it) &&
         llvm::none_of(commands_.setup().build.compilations, hands_it_on);
}

// As that of some fuzz targets does, in a folder of any name.
bool PublicHeaders::serves_tests_beside_it(const fs::path& header) const {
  return llvm::any_of(identifiers_.readers_of({header}), [&](const fs::path& reader) {
    return reader.parent_path() == header.parent_path() && kind_of(reader) == FileKind::Source &&
           tree_.files().contains(reader) && tree_.uses_test_framework(reader);
  });
}

// Where a library keeps an `include` folder, the headers in the folders beside that one are for its own sources.
bool PublicHeaders::is_beside_include_folder(const fs::path& header) const {
  for (fs::path folder = header.parent_path(); folder.has_relative_path();) {
    const std::string beside = (folder = folder.parent_path()) / "include/";
    if (const auto first = headers_.lower_bound(beside); first != headers_.end() && first->starts_with(beside))
      return true;
  }
  return false;
}

std::vector<const PublicHeaders::Product*> PublicHeaders::products_with(const std::string& file) const {
  const Paths readers = products_.empty() ? Paths() : identifiers_.readers_of({file});
  std::vector<const Product*> found;
  for (const Product& product : products_) {
    if (llvm::any_of(readers, [&](const std::string& path) { return product.sources.contains(path); }))
      found.push_back(&product);
  }
  return found;
}

bool PublicHeaders::is_seen_by_callers(const std::string& file) const {
  return memoised(is_seen_, file, [&] {
    const bool is_stated = !tree_.patterns().public_headers.empty();
    const auto is_offered = [&](const std::string& path) {
      return kind_of(path) == FileKind::Header && (is_public(path) || (!is_stated && is_installed(path)));
    };
    return is_offered(file) || llvm::any_of(identifiers_.readers_of({file}), is_offered);
  });
}

bool PublicHeaders::has_public_header(const Product& product) const {
  return memoised(has_public_header_, &product, [&] {
    return identifiers_.implements(
        product.sources, those_of(headers_, [&](const std::string& header) { return is_seen_by_callers(header); }));
  });
}

bool PublicHeaders::speak_for(const std::string& file) const {
  return memoised(is_spoken_for_, file, [&] {
    const std::vector<const Product*> products = products_with(file);
    if (products.empty()) return has_public_header(whole_);
    return llvm::all_of(products, [&](const Product* product) {
      const Target::Kind kind = product->target->kind;
      return kind == Target::Kind::Program || product->headers == Paths() ||
             (kind == Target::Kind::Library && has_public_header(*product));
    });
  });
}

bool PublicHeaders::is_in_program(const std::string& file) const {
  const std::vector<const Product*> products = products_with(file);
  return !products.empty() &&
         llvm::none_of(products, [](const Product* product) { return product->target->kind == Target::Kind::Library; });
}

}  // namespace equiv::probe
