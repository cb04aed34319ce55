// The one way from a value to its text: one line of JSON, or of YAML that compiles back to the same
// value. The run time prints laid-out bytes with it, and the toolchain its resolved values too.
//
// YAML is merged over what was there, so a value's text may depend on a base. Over the base
// `{prices: {axe: 5, bow: 9}}`, the value `{prices: {axe: 6}}` is `{prices: {axe: 6, bow: null}}`.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <prefab/core/entity.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {

enum class Notation { json, yaml };

/// The fewest digits that read back to the same bits. fmt 9 gives some floats one too many.
std::string shortest(float number);
std::string shortest(double number);
/// `kind` says how wide a float is.
std::string number_text(const Number& number, Kind kind, Notation notation);

/// How the smallest parts are written.
struct Spelling {
  Notation notation;
  std::string (*quoted)(std::string_view);

  /// A key, or an enum's value: in YAML without quotes, where it needs none.
  std::string name(std::string_view name) const;
  /// A string or a path.
  std::string text(std::string_view text) const;
  /// `"#ff8000"`, if that is exactly the colour and its numbers would be harder to read.
  std::string hex_color(const std::vector<double>& lanes) const;
};

/// A value as the bytes that its type lays out. Any other view for `Printer` has the same members.
class BytesView {
 public:
  struct Options {
    /// Of an entity that is not null. Without this, its handle is shown.
    std::function<std::string_view(Entity)> path_of{};
    /// Prints only how a struct differs from its base, or from its type's default.
    bool is_edit = false;
  };
  BytesView(const Type& type, const std::byte* bytes, const Options& options)
      : type_(&type), bytes_(bytes), options_(&options) {}

  Kind kind() const { return type_->kind; }
  /// What to show in place of the value, if anything.
  std::string stand_in() const;
  Number number() const;
  /// A string, an asset's or an entity's path, or a prefab's name. Empty for null.
  std::string_view text() const;
  /// An enum's value, the flags that are set, or a union's case unless it is null.
  std::vector<std::string_view> names() const;
  /// Calls `visit(name, part)` for each field, lane, item or entry, or for a case's fields.
  template <class Visit>
  void for_each_part(const Visit& visit) const;

  /// The field, entry or active case of this name.
  std::optional<BytesView> find(std::string_view name) const;
  /// The base of a struct that is written afresh, if it is known.
  std::optional<BytesView> type_default() const;
  /// Whether a field need not be written, given its base.
  bool can_omit(const std::optional<BytesView>& base) const;

 private:
  BytesView part(const Type& type, const std::byte* at) const { return {type, at, *options_}; }

  const Type* type_;
  const std::byte* bytes_;
  const Options* options_;
};

template <class Visit>
void BytesView::for_each_part(const Visit& visit) const {
  if (kind() != Kind::list && kind() != Kind::map) {
    return detail::for_each_part(
        *type_, bytes_, [&](const Type& type, std::uint32_t offset, const Field* field) {
          visit(field == nullptr ? std::string_view() : field->name, part(type, bytes_ + offset));
        });
  }
  const Items items = items_of(*type_, bytes_);
  for (std::size_t index = 0; index < items.count; ++index) {
    const bool is_map = kind() == Kind::map;
    visit(is_map ? load<Text>(items[index]).view() : std::string_view(),
          part(*type_->item, items[index] + (is_map ? map_value_offset : 0)));
  }
}

template <class View>
class Printer {
 public:
  using Base = std::optional<View>;

  /// Once the text is longer than `most_letters`, lists and maps end in "...".
  explicit Printer(const Spelling& spelling, std::size_t most_letters = std::string::npos)
      : spelling_(spelling), most_letters_(most_letters) {}

  std::string operator()(const View& value, const Base& base = {}) {
    print(value, base);
    return std::exchange(out_, {});
  }

 private:
  void print(const View& value, const Base& base) {
    if (const std::string other = value.stand_in(); !other.empty()) return put(other);
    switch (value.kind()) {
      case Kind::boolean: return put(value.number() == 0 ? "false" : "true");
      case Kind::string: return put(spelling_.text(value.text()));
      case Kind::asset:
      case Kind::prefab:
      case Kind::entity: return put(value.text().empty() ? "null" : spelling_.text(value.text()));
      case Kind::enumeration: return put(spelling_.name(value.names().front()));
      case Kind::flags: return print_flags(value);
      case Kind::structure: return print_fields(value, base ? base : value.type_default());
      case Kind::variant: return print_case(value, base);
      case Kind::map: return print_entries(value, base);
      default: break;
    }
    if (!is_number(value.kind())) return print_items(value);
    put(number_text(value.number(), value.kind(), spelling_.notation));
  }

  void print_flags(const View& value) {
    put("[");
    for (const std::string_view name : value.names()) {
      separate();
      put(spelling_.name(name));
    }
    put("]");
  }

  void print_fields(const View& value, const Base& base) {
    put("{");
    value.for_each_part([&](std::string_view name, const View& field) {
      const Base under = base ? base->find(name) : std::nullopt;
      if (field.can_omit(under)) return;
      print_key(name);
      print(field, under);
    });
    put("}");
  }

  void print_case(const View& value, const Base& base) {
    const std::vector<std::string_view> active = value.names();
    if (active.empty()) return put("null");
    put("{");
    print_key(active.front());
    const Base fields = value.find(active.front());
    fields ? print(*fields, base ? base->find(active.front()) : std::nullopt) : put("{}");
    put("}");
  }

  void print_entries(const View& value, const Base& base) {
    put("{");
    value.for_each_part([&](std::string_view key, const View& item) {
      if (is_cut_short()) return;
      print_key(key);
      // Here null would delete the key.
      const bool is_empty_path = item.kind() == Kind::asset && item.text().empty();
      if (is_empty_path && spelling_.notation == Notation::yaml) return put(spelling_.text({}));
      print(item, base ? base->find(key) : std::nullopt);
    });
    if (base && base->kind() == Kind::map) {
      base->for_each_part([&](std::string_view key, const View&) {
        if (value.find(key)) return;
        print_key(key);
        put("null");
      });
    }
    put("}");
  }

  void print_items(const View& value) {
    if (value.kind() == Kind::color && spelling_.notation == Notation::yaml) {
      std::vector<double> lanes;
      value.for_each_part([&](std::string_view, const View& lane) {
        lanes.push_back(lane.stand_in().empty() ? std::get<double>(lane.number().value) : NAN);
      });
      if (const std::string hex = spelling_.hex_color(lanes); !hex.empty()) return put(hex);
    }
    put("[");
    value.for_each_part([&](std::string_view, const View& item) {
      if (!is_vector(value.kind()) && is_cut_short()) return;
      separate();
      print(item, {});
    });
    put("]");
  }

  void print_key(std::string_view key) {
    constexpr std::size_t longest_yaml_key = 1000;  // Without a '?' before it.
    const std::string text = spelling_.name(key);
    separate();
    if (text.size() > longest_yaml_key && spelling_.notation == Notation::yaml) put("? ");
    put(text);
    put(": ");
  }

  bool is_cut_short() {
    if (out_.size() <= most_letters_) return false;
    if (out_.ends_with("...")) return true;
    separate();
    put("...");
    return true;
  }

  void separate() {
    if (!out_.ends_with('[') && !out_.ends_with('{')) put(", ");
  }
  void put(std::string_view text) { out_ += text; }

  Spelling spelling_;
  std::size_t most_letters_;
  std::string out_;
};

}  // namespace prefab::detail
