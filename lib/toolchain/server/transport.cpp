#include <toolchain/server/transport.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <thread>

#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::server {
namespace {

constexpr std::size_t longest_header_line = 1024;
/// The largest file, with some room for escapes.
constexpr std::uint64_t largest_message = toolchain::max_file_size + toolchain::max_file_size / 4;
constexpr int deepest_message = 64;

Message refused(Refusal::Code code, std::string why, const std::optional<Json>& id = {}) {
  return {.id = id.value_or(nullptr), .refusal = Refusal{code, std::move(why)}};
}

/// The end of a long line is kept: after a body of unknown length, a header follows on its line.
std::optional<std::string> read_line(std::FILE* in) {
  std::string line;
  for (int letter = std::fgetc(in); letter != '\n'; letter = std::fgetc(in)) {
    if (letter == EOF) return std::nullopt;
    if (line.size() == 2 * longest_header_line) line.erase(0, longest_header_line);
    if (letter != '\r') line += static_cast<char>(letter);
  }
  return line;
}

Message parse_message(const std::string& body) {
  // Copying or printing JSON recurses, so what lies deeper than any real message is dropped.
  Json json = Json::parse(
      body, [](int depth, Json::parse_event_t, Json&) { return depth < deepest_message; }, false);
  if (json.is_discarded()) return refused(Refusal::parse_error, "the message is not JSON");
  if (!json.is_object()) return refused(Refusal::invalid_request, "a message is one JSON object");
  if (!json.contains("method") && (json.contains("result") || json.contains("error"))) return {};
  Message message;
  if (json.contains("id")) {
    if (!json["id"].is_string() && !json["id"].is_number_integer())
      return refused(Refusal::invalid_request, "an id is a string or an integer");
    message.id = json["id"];
  }
  if (!json["method"].is_string() || json["method"].get_ref<const std::string&>().empty())
    return refused(Refusal::invalid_request, "the message has no method", message.id);
  message.method = json["method"];
  message.params = std::move(json["params"]);
  return message;
}

/// Nothing at the end of the input.
std::optional<Message> read_message(std::FILE* in, const std::function<void(Message)>& deliver) {
  constexpr std::string_view name = "content-length:";
  std::uint64_t size = 0;
  bool has_size = false;
  for (bool has_header = false;; has_header = true) {
    std::optional<std::string> line = read_line(in);
    while (line && line->empty() && !has_header) line = read_line(in);
    if (!line) return std::nullopt;
    if (line->empty()) break;
    const std::size_t at = toolchain::lower_case(*line).rfind(name);
    if (at == std::string::npos) continue;
    const std::string_view digits =
        toolchain::trim(std::string_view(*line).substr(at + name.size()));
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
    has_size = error == std::errc() && end == digits.data() + digits.size();
  }
  if (!has_size)
    return refused(Refusal::parse_error, "the header has no Content-Length that is a number");
  // It is refused at once, and then passed over without being kept.
  const bool is_too_large = size > largest_message;
  if (is_too_large)
    deliver(refused(Refusal::invalid_request,
                    fmt::format("a message may have at most {} bytes", largest_message)));
  std::string body;
  std::array<char, 16 * 1024> piece{};
  for (std::uint64_t left = size; left != 0;) {
    const std::size_t count = std::fread(
        piece.data(), 1, static_cast<std::size_t>(std::min<std::uint64_t>(left, piece.size())), in);
    if (count == 0) return std::nullopt;
    if (!is_too_large) body.append(piece.data(), count);
    left -= count;
  }
  return is_too_large ? Message() : parse_message(body);
}

}  // namespace

Transport::Transport(std::FILE* in, std::FILE* out) : out_(out) {
  std::thread([in, inbox = inbox_] {
    const auto deliver = [&](Message message) {
      const std::scoped_lock lock(inbox->mutex);
      inbox->messages.push_back(std::move(message));
      inbox->arrived.notify_one();
    };
    while (std::optional<Message> message = read_message(in, deliver)) {
      if (message->method == "exit") break;
      deliver(std::move(*message));
    }
    deliver({.method = "exit"});
  }).detach();
}

std::optional<Message> Transport::receive(std::chrono::milliseconds patience) {
  std::unique_lock lock(inbox_->mutex);
  if (!inbox_->arrived.wait_for(lock, patience, [&] { return !inbox_->messages.empty(); }))
    return std::nullopt;
  Message message = std::move(inbox_->messages.front());
  inbox_->messages.pop_front();
  return message;
}

bool Transport::is_waiting(const std::function<bool(const Message&)>& matches) const {
  const std::scoped_lock lock(inbox_->mutex);
  return std::ranges::any_of(inbox_->messages, matches);
}

/// A client that has stopped reading is about to close our input too, so a failure needs no more.
void Transport::send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string all = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  if (std::fwrite(all.data(), 1, all.size(), out_) == all.size()) std::fflush(out_);
}

}  // namespace prefab::server
