#include "options.hpp"

#include <charconv>
#include <string_view>

namespace pong {
namespace {

prefab::Error wrong(const std::string& message) {
  return {prefab::ErrorCode::invalid_argument, message};
}

template <class Number>
bool read_number(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

prefab::Result<Options> parse_options(std::span<char* const> words) {
  Options options;
  for (auto next = words.begin(); next != words.end();) {
    const std::string word = *next++;
    const auto value = [&] { return std::string_view(next != words.end() ? *next++ : ""); };
    if (word == "--help") {
      options.help = true;
    } else if (word == "--headless") {
      options.headless = true;
    } else if (word == "--frames") {
      if (!read_number(value(), options.frames.emplace()))
        return wrong("--frames takes a whole number");
    } else if (word == "--threads") {
      if (!read_number(value(), options.threads) || options.threads > 256) {
        return wrong("--threads takes a whole number up to 256");
      }
    } else if (word == "--bundle" || word == "--load" || word == "--save") {
      std::string& file = word == "--bundle" ? options.bundle
                          : word == "--load" ? options.load
                                             : options.save;
      file = value();
      if (file.empty()) return wrong(word + " takes a file");
    } else if (word == "--mod") {
      if (options.mods.emplace_back(value()).empty()) return wrong("--mod takes a file");
    } else {
      return wrong("there is no option '" + word + "'");
    }
  }
  if (options.headless && !options.frames) return wrong("--headless needs --frames");
  return options;
}

}  // namespace pong
