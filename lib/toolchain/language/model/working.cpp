#include <toolchain/language/model/working.hpp>

#include <fmt/format.h>

#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

std::string outline_of(const Node& node) {
  constexpr std::size_t most_items = 4;
  const auto brief = [](const Node& inner) {
    return inner.has_text() || inner.size == 0 ? shortened(inner.text(), 40) : "...";
  };
  if (node.is(NodeKind::map) && node.size != 0) {
    const auto& [key, value] = node.entries().front();
    return fmt::format("{{{}: {}{}}}", brief(key), brief(value), node.size > 1 ? ", ..." : "");
  }
  if (!node.is(NodeKind::list)) return node.is(NodeKind::map) ? "{}" : std::string(node.text());
  if (node.size > most_items) return fmt::format("a list of {} items", node.size);
  std::string items;
  for (const Node& item : node.items()) append_item(items, brief(item));
  return '[' + items + ']';
}

std::string describe_round(const Round& round) {
  std::string text = round.outer == nullptr ? "" : describe_round(*round.outer);
  append_item(text, fmt::format("{} = {}", round.variable.text, outline_of(round.value)));
  return text;
}

}  // namespace prefab::toolchain
