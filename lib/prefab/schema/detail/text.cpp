#include <prefab/schema/detail/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include <prefab/schema/detail/printer.hpp>

namespace prefab::detail {

std::string quote(std::string_view text) {
  std::string quoted = "'";
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::string_view sequence = text.substr(0, character.size);
    if (!character.valid || is_control(character.code)) {
      for (const char byte : sequence)
        quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else {
      quoted += sequence;
    }
    text.remove_prefix(sequence.size());
  }
  return quoted + "'";
}

bool is_identifier(std::string_view text) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const auto is_allowed = [&](char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
  };
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_allowed);
}

std::string number_to_string(const Number& number) {
  return std::visit([](auto value) { return fmt::format("{}", value); }, number.value);
}

std::string value_to_string(const Type& type, const std::byte* value) {
  constexpr std::size_t most_letters_shown = 400;
  return Printer<BytesView>({Notation::yaml, quote}, most_letters_shown)({type, value, {}});
}

std::string trail_to_string(std::span<const Step> trail) {
  std::string path;
  for (const Step& step : trail) {
    path += step.field != nullptr ? "." + step.field->name : fmt::format("[{}]", step.index);
  }
  return path;
}

}  // namespace prefab::detail
