// The standard library's containers and their kin. Their parts are laid out here; a few lines in the driver put a
// container together from them, and say where the parts of one lie. See harness/modules/glue.h.
#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include "harness/values/elements.h"

namespace equiv::harness {
namespace {

// Strings, sequences, sets, maps, optionals and smart pointers: any number of parts of one type.
class ContainerDomain final : public RunDomain {
 public:
  using RunDomain::RunDomain;

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    const std::uint64_t count = elements_.count(value);
    // A null smart pointer is all zero bits.
    if (count == 0 && is_smart_pointer(form_.family())) {
      std::memset(place, 0, form_.size[memory.side]);
      return;
    }
    const std::uint64_t size = count * elements_.element_form().size[memory.side];
    std::byte* parts = form_.family() == ContainerFamily::View
                           ? memory.allocate({memory.block_name(), id_, count, size})
                           : memory.scratch(size);
    if (!is_packed(elements_.element_form())) std::memset(parts, 0, size);
    elements_.store(value, parts, memory);
    memory.build(id_, place, parts, count);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    const bool is_whole = lies_in_one_piece(form_, elements_.element_form());
    std::array<const std::byte*, 8> few{};
    std::span<const std::byte*> parts = few;
    const std::uint64_t count = memory.list(id_, place, parts);
    if (is_whole) {
      memory.require_readable(parts.front(), count * elements_.element_form().size.after);
      return elements_.load(parts.front(), count, memory, value);
    }
    // No call can name the copies of objects, so all that shows of them is their number.
    if (elements_.element_form().is_passed(ObjectPassing::Copied))
      return elements_.assign(value, std::vector(count, Value{.state = State::Unseen}));
    std::vector<const std::byte*> many(count > few.size() ? count : 0);
    if (!many.empty()) memory.list(id_, place, parts = many);
    std::vector<Value> items(count);
    for (std::size_t i = 0; i < count; ++i) {
      memory.require_readable(parts[i], elements_.element_form().size[memory.side]);
      domains_[form_.element()].load(parts[i], memory, items[i]);
    }
    if (form_.family() == ContainerFamily::Hashed) std::ranges::sort(items, {}, sorting_key);
    elements_.assign(value, std::move(items));
  }

  std::string print(const Value& value) const override {
    if (!holds_at_most_one(form_.family())) return elements_.print(value);
    return elements_.count(value) == 0 ? nothing() : marked(domains_[form_.element()].print(elements_.at(value, 0)));
  }

  std::string print_outcome(const Value& value, const Value& other) const override {
    if (!holds_at_most_one(form_.family())) return elements_.print_outcome(value, other);
    if (elements_.count(value) == 0) return nothing();
    return marked(domains_[form_.element()].print_outcome(elements_.at(value, 0),
                                                          elements_.at(elements_.count(other) > 0 ? other : value, 0)));
  }

 private:
  static std::pair<std::uint64_t, std::string> sorting_key(const Value& item) { return {item.bits, encoding_of(item)}; }

  std::string nothing() const { return form_.family() == ContainerFamily::Optional ? "std::nullopt" : "nullptr"; }
  std::string marked(const std::string& part) const {
    const bool is_bare =
        form_.family() == ContainerFamily::Optional || elements_.element_form().is<domain::Object, domain::Interface>();
    return is_bare ? part
                   : fmt::format("make_{}({})", form_.family() == ContainerFamily::Owner ? "unique" : "shared", part);
  }
};

// A tuple has each of its members, and a variant just one.
class MixtureDomain final : public FormDomain {
 public:
  using FormDomain::FormDomain;

  Value simplest() const override { return simplest_from(0); }

  bool accepts(const Value& value) const override {
    if (value.state != State::Present || value.items.size() != count_ || value.bits > form_.members().size() - count_)
      return false;
    return std::ranges::all_of(
        value.items, [&](const Value& item) { return part(value, &item - value.items.data()).accepts(item); });
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    if (is_variant() && !entropy.goal && entropy.one_in(4))
      value = simplest_from(entropy.below(form_.members().size()));
    const std::size_t index = entropy.below(count_);
    part(value, index).mutate(value.items[index], entropy);
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    for (std::size_t i = 0; i < count_; ++i) part(value, i).shrink(value.items[i], still_shows);
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    std::vector<std::byte*> parts(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      parts[i] = memory.scratch(contract()[form_.members()[value.bits + i].form].size[memory.side]);
      part(value, i).store(value.items[i], parts[i], memory);
    }
    memory.build(id_, place, static_cast<void*>(parts.data()), value.bits);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    std::vector<const std::byte*> parts(count_);
    value.reset(State::Present);
    value.bits = memory.list(id_, place, parts);
    value.items.resize(value.bits < form_.members().size() ? count_ : 0);
    for (std::size_t i = 0; i < value.items.size(); ++i) part(value, i).load(parts[i], memory, value.items[i]);
  }

  std::string print(const Value& value) const override {
    return joined(value, [&](std::size_t i) { return part(value, i).print(value.items[i]); });
  }

  std::string print_outcome(const Value& value, const Value& other) const override {
    const Value& counterpart = other.bits == value.bits && other.items.size() == value.items.size() ? other : value;
    return joined(value,
                  [&](std::size_t i) { return part(value, i).print_outcome(value.items[i], counterpart.items[i]); });
  }

 private:
  bool is_variant() const { return form_.is<domain::Variant>(); }
  const Domain& part(const Value& value, std::size_t index) const {
    return domains_[form_.members()[value.bits + index].form];
  }

  Value simplest_from(std::uint64_t first) const {
    Value value{.bits = first};
    for (std::size_t i = 0; i < count_; ++i) value.items.push_back(part(value, i).simplest());
    return value;
  }

  std::string joined(const Value& value, const std::function<std::string(std::size_t)>& text_of) const {
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < value.items.size(); ++i) texts.push_back(text_of(i));
    if (!is_variant()) return fmt::format("{{{}}}", fmt::join(texts, ", "));
    return texts.empty() ? "no value" : fmt::format("{}({})", form_.members()[value.bits].name, texts.front());
  }

  std::size_t count_ = is_variant() ? 1 : form_.members().size();
};

}  // namespace

bool lies_in_one_piece(const Form& container, const Form& element) {
  return is_packed(element) && is_contiguous(container.family());
}

std::unique_ptr<Domain> make_domain(const domain::Container&, FormId id, const Domains& domains) {
  return std::make_unique<ContainerDomain>(id, domains);
}

std::unique_ptr<Domain> make_domain(const domain::Tuple&, FormId id, const Domains& domains) {
  return std::make_unique<MixtureDomain>(id, domains);
}

std::unique_ptr<Domain> make_domain(const domain::Variant&, FormId id, const Domains& domains) {
  return std::make_unique<MixtureDomain>(id, domains);
}

}  // namespace equiv::harness
