#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace prefab::review {

/// Takes a long report piece by piece.
using Sink = std::function<void(std::string_view)>;

/// Hands `text` to the sink and empties it, if enough has gathered to be worth a write.
inline void drain(std::string& text, const Sink& sink) {
  if (text.size() < 64 * 1024) return;
  sink(text);
  text.clear();
}

}  // namespace prefab::review
