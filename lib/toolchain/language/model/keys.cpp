#include <toolchain/language/model/keys.hpp>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

std::optional<Section> section_of(std::string_view key) {
  const auto found = std::find(section_keys.begin(), section_keys.end(), key);
  if (found == section_keys.end()) return std::nullopt;
  return static_cast<Section>(found - section_keys.begin());
}

Keys type_keys(Section section) {
  if (section <= Section::flags) return enum_keys;
  if (section == Section::unions) return union_keys;
  if (section == Section::components) return component_keys;
  return struct_keys;
}

bool holds_sections(std::string_view key) { return key == "patches"; }
bool holds_children(std::string_view key) { return key == "children"; }
bool has_ordered_entries(std::string_view key) {
  return has_key(key_list("children", "fields", "cases", "values", "params", "for"), key);
}

bool holds_no_types(std::string_view text) {
  std::size_t margin = std::string_view::npos;
  bool has_prefabs = false;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const std::size_t indent = line.find_first_not_of(' ');
    if (trim(line).empty() || indent > margin || line[indent] == '#') continue;
    const std::string_view content = line.substr(indent);
    margin = line.starts_with("---") || line.starts_with("...") ? std::string_view::npos : indent;
    if (content.starts_with("prefabs:") || content.starts_with("constants:") ||
        content.starts_with("patches:")) {
      has_prefabs = true;
    } else if (content.find_first_of(":{") != std::string_view::npos && content.front() != '\t') {
      return false;
    }
  }
  return has_prefabs;
}

}  // namespace prefab::toolchain
