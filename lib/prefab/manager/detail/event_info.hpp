#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>

#include <prefab/event/events.hpp>
#include <prefab/manager/remote.hpp>

namespace prefab::detail {

/// All that mail needs to know of an event's C++ type.
struct EventInfo {
  TypeKey key;
  std::string_view name;  ///< Whoever keeps it must copy it.
  std::size_t size;
  bool is_lifecycle;
};

template <class Event>
EventInfo info_of(const Registry& registry) {
  static_assert(std::is_trivially_copyable_v<Event> && sizeof(Event) <= max_type_size,
                "an event is mailed as bytes: it must be trivially copyable, and at most 64 KiB");
  return {EventKey<Event>::get(registry), type_name<Event>(), data_size<Event>,
          EventKey<Event>::is_lifecycle};
}

/// For an event that the receiving world will publish as its own.
template <class Event>
EventInfo published_info_of(const Registry& registry) {
  static_assert(!EventKey<Event>::is_lifecycle,
                "a world publishes only its own lifecycle events; to hear another's, pass listen() "
                "a function");
  return info_of<Event>(registry);
}

using Listener = std::function<void(std::byte* payload, RemoteEntity source)>;

template <class Event, class Function>
Listener listener_for(Function function) {
  return [call = std::move(function)](const std::byte* payload, RemoteEntity source) mutable {
    if constexpr (std::is_invocable_v<Function&, const Event&, RemoteEntity>) {
      call(payload_as<Event>(payload), source);
    } else {
      static_assert(std::is_invocable_v<Function&, const Event&>,
                    "a listener takes (const Event&) or (const Event&, prefab::RemoteEntity)");
      call(payload_as<Event>(payload));
    }
  };
}

}  // namespace prefab::detail
