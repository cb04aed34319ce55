// Writes one document in any of the ways in which people and programs write YAML.
#pragma once

#include <nlohmann/json.hpp>
#include <random>
#include <string>

#include <toolchain/syntax/source.hpp>

namespace prefab::test {

class LayoutWriter {
 public:
  using Tree = nlohmann::ordered_json;

  explicit LayoutWriter(unsigned seed) : random_(seed) {}

  /// The bytes of a file that holds `tree`, which is a map.
  std::string write(const Tree& tree) {
    std::string text = filler() + filler() + one_of({"", "", "---\n", "%YAML 1.2\n---\n"});
    const std::size_t margin = below(4) == 0 ? 2 : 0;
    switch (below(4)) {
      case 0: text += filler() + tree.dump(static_cast<int>(below(4)) - 1) + '\n'; break;
      case 1: text += filler() + flow(tree, 0) + '\n'; break;
      default: text += block(tree, margin);
    }
    text += filler() + one_of({"", "", "...\n"});
    if (below(4) == 0) text.pop_back();
    const std::string line_end = one_of({"\n", "\n", "\r\n", "\r"});
    std::string saved = one_of({"", "", "\xEF\xBB\xBF"});
    const bool has_mark = !saved.empty();
    for (const char letter : text) saved += letter == '\n' ? line_end : std::string(1, letter);
    return has_mark ? toolchain::SourceText("", one_of({"", "\xFF\xFE", "\xFE\xFF"})).encode(saved)
                    : saved;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  std::string one_of(std::initializer_list<const char*> texts) {
    return texts.begin()[below(texts.size())];
  }
  std::string filler() { return one_of({"", "", "", "\n", " \t\n", "# é: [\n", "   #\n"}); }
  std::string line_end() { return one_of({"", "", "", "  ", " # \"note", "\t"}) + '\n' + filler(); }

  std::string scalar(const Tree& value) {
    if (!value.is_string()) return value.dump();
    const std::string text = value.get<std::string>();
    const bool is_simple = !text.empty() && text.find_first_of("#:,[]{}'\"\n") == text.npos;
    const std::size_t style = is_simple ? below(4) : 0;
    return style == 0 ? value.dump() : style == 1 ? "'" + text + "'" : text;
  }

  std::string anchor() { return below(12) == 0 ? "&a" + std::to_string(below(3)) + ' ' : ""; }

  std::string flow(const Tree& value, std::size_t margin) {
    if (!value.is_structured()) return scalar(value);
    const auto gap = [&] {
      return below(5) == 0 ? line_end() + std::string(margin + 1, ' ') : one_of({"", " "});
    };
    std::string text;
    for (const auto& [key, item] : value.items()) {
      text += (text.empty() ? "" : ",") + gap();
      if (value.is_object()) text += scalar(key) + one_of({": ", ":  ", " : "});
      text += anchor() + flow(item, margin);
    }
    if (!text.empty()) text += one_of({"", "", ","}) + gap();
    return value.is_object() ? '{' + text + '}' : '[' + text + ']';
  }

  std::string block(const Tree& value, std::size_t margin) {
    const std::string indent(margin, ' ');
    std::string text;
    for (const auto& [key, item] : value.items()) {
      text += indent + (value.is_object() ? scalar(key) + ": " : "- ") + anchor();
      if (item.is_string() && !item.get<std::string>().empty() && below(8) == 0) {
        text +=
            one_of({"|-\n", ">- # folded\n"}) + indent + "    " + item.get<std::string>() + '\n';
      } else if (!item.is_structured() || item.empty() || below(3) == 0) {
        text += flow(item, margin) + line_end();
      } else {
        const bool may_be_level = value.is_object() && item.is_array();
        text += line_end() + block(item, margin + below(4) + (may_be_level ? 0 : 1));
      }
    }
    return text;
  }

  std::mt19937 random_;
};

}  // namespace prefab::test
