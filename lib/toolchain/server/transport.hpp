// The Language Server Protocol's messages on a pair of streams: a header, a blank line, and JSON.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace prefab::server {

using Json = nlohmann::json;

/// Thrown by whatever handles a request, and sent as its answer.
struct Refusal {
  enum Code : int {
    parse_error = -32700,
    invalid_request = -32600,
    unknown_method = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    not_initialized = -32002,
    cancelled = -32800,
    failed = -32803,
  };

  Code code;
  std::string message;
};

struct Message {
  std::string method;  ///< Empty for a response.
  std::optional<Json> id;
  Json params;
  std::optional<Refusal> refusal;  ///< It cannot be handled, and this is the answer.
};

/// Reads ahead on a thread of its own, so that the server can see what is still to come.
class Transport {
 public:
  Transport(std::FILE* in, std::FILE* out);

  /// Nothing if none came in time. After the input has ended, it gives `exit`.
  std::optional<Message> receive(std::chrono::milliseconds patience);
  bool is_waiting(const std::function<bool(const Message&)>& matches) const;
  void send(Json message);

 private:
  /// The thread shares this, since nothing can wake it from a read.
  struct Inbox {
    std::mutex mutex;
    std::condition_variable arrived;
    std::deque<Message> messages;
  };

  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::FILE* out_;
};

}  // namespace prefab::server
