#include <toolchain/edit/meaning.hpp>

#include <algorithm>
#include <unordered_map>

#include <toolchain/language/model/keys.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

class EditChecker {
 public:
  EditChecker(const Three<Document>& sides, const Document& result)
      : documents_{&sides[0], &sides[1], &sides[2], &result} {}

  /// The nodes are the three sides' and the result's.
  bool check(const std::array<const Node*, 4>& nodes, std::string_view key) const {
    std::array<std::string, 4> texts;
    for (std::size_t index = 0; index < 4; ++index)
      texts[index] = canonical(*documents_[index], nodes[index], key);
    if (texts[1] == texts[2] || texts[2] == texts[0]) return texts[3] == texts[1];
    if (texts[1] == texts[0]) return texts[3] == texts[2];
    if (std::ranges::any_of(std::span(nodes).subspan(1),
                            [](const Node* node) { return node == nullptr; }))
      return false;
    if (nodes[3]->is(NodeKind::list)) return true;
    if (!std::ranges::all_of(nodes, is_map_or_empty)) return false;
    std::unordered_map<std::string_view, std::array<const Node*, 4>> by_key;
    for (std::size_t index = 0; index < 4; ++index) {
      if (nodes[index] == nullptr) continue;
      for (const Entry& entry : documents_[index]->written_entries(*nodes[index]))
        by_key[entry.key.text()][index] = &entry.value;
    }
    return std::ranges::all_of(by_key,
                               [&](const auto& entry) { return check(entry.second, entry.first); });
  }

 private:
  std::array<const Document*, 4> documents_;
};

}  // namespace

std::string canonical(const Document& document, const Node* node, std::string_view key) {
  if (node == nullptr) return {};
  if (node->is_alias) return std::string(document.source().text(node->range));
  if (node->has_text()) return node->is(NodeKind::null) ? "~" : json_string(node->text());
  std::vector<std::string> parts;
  for (const Node& item : node->items()) parts.push_back(canonical(document, &item, {}));
  for (const auto& [name, value] : document.written_entries(*node))
    parts.push_back(json_string(name.text()) + canonical(document, &value, name.text()));
  if (node->is(NodeKind::map) && !has_ordered_entries(key)) std::sort(parts.begin(), parts.end());
  std::string text = node->is(NodeKind::list) ? "[" : "{";
  for (const std::string& part : parts) text.append(part) += ',';
  return text + '}';
}

bool is_map_or_empty(const Node* node) {
  return node == nullptr ||
         (!node->is_alias && (node->is(NodeKind::map) || node->is(NodeKind::empty)));
}

bool has_both_edits(const Three<Document>& sides, const Document& result) {
  static constexpr Node nothing;
  const EditChecker checker(sides, result);
  for (std::size_t index = 0; index < std::max(sides[1].roots().size(), sides[2].roots().size());
       ++index) {
    const auto root = [&](const Document& document) {
      return index < document.roots().size() ? &document.roots()[index] : &nothing;
    };
    if (!checker.check({root(sides[0]), root(sides[1]), root(sides[2]), root(result)}, {}))
      return false;
  }
  return true;
}

}  // namespace prefab::toolchain
