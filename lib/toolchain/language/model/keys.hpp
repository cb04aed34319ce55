// The language's keys, by the map in which each may stand. read/grammar.hpp holds files to them,
// and the tools that work on one file, with no project to lower it into, go by them too.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>

#include <toolchain/language/model/syntax_tree.hpp>

namespace prefab::toolchain {

using Keys = std::span<const std::string_view>;

template <class... Words>
constexpr auto key_list(Words... words) {
  return std::array<std::string_view, sizeof...(Words)>{words...};
}

/// In the order of `Section`.
inline constexpr auto section_keys =
    key_list("enums", "flags", "structs", "unions", "components", "events", "constants", "prefabs");
inline constexpr auto file_keys = key_list("enums", "flags", "structs", "unions", "components",
                                           "events", "constants", "prefabs", "patches");
inline constexpr auto patched_section_keys = key_list("constants", "prefabs");

inline constexpr auto enum_keys = key_list("values", "type", "doc", "was", "renamed");
inline constexpr auto union_keys = key_list("cases", "doc", "was", "renamed");
inline constexpr auto struct_keys = key_list("fields", "doc", "was");
inline constexpr auto component_keys = key_list("fields", "storage", "doc", "was");
inline constexpr auto field_keys =
    key_list("type", "default", "min", "max", "capacity", "size", "doc", "was");

inline constexpr auto prefab_keys =
    key_list("extends", "with", "remove", "components", "override", "children", "events", "params",
             "abstract", "was", "doc", "for", "if");
inline constexpr auto child_keys = key_list("extends", "with", "remove", "components", "override",
                                            "children", "events", "was", "doc", "for", "if");
inline constexpr auto override_keys =
    key_list("with", "remove", "components", "children", "events");
inline constexpr auto patch_keys =
    key_list("with", "remove", "components", "override", "children", "events", "optional");
inline constexpr auto remove_keys = key_list("components", "events", "children");

inline constexpr auto flags_edit_keys = key_list("remove", "append");
inline constexpr auto list_edit_keys = key_list("edit", "remove", "append");
inline constexpr auto array_edit_keys = key_list("edit");
inline constexpr auto table_keys = key_list("$csv");
inline constexpr auto draw_keys = key_list("$random", "$pick");
inline constexpr auto rotation_keys = key_list("axis", "degrees");

inline bool has_key(Keys keys, std::string_view key) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

std::optional<Section> section_of(std::string_view key);
/// The keys of a type that is defined in this section.
Keys type_keys(Section section);

/// Whether the entries under this key are sections again, children, or in an order that matters.
bool holds_sections(std::string_view key);
bool holds_children(std::string_view key);
bool has_ordered_entries(std::string_view key);

/// Judged by a file's outermost lines alone, so that it also works on one with mistakes.
bool holds_no_types(std::string_view text);

}  // namespace prefab::toolchain
