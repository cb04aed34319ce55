#include <toolchain/review/save_details.hpp>

#include <algorithm>

#include <prefab/bundle/detail/bundle_info.hpp>
#include <prefab/bundle/detail/refusal.hpp>
#include <prefab/save/detail/tables.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::review {

SaveDetails read_save_details(const Library& library, Prefab prefab) {
  // This comes first, since a `find` that fails reads every name for its advice.
  if (prefab.name() != detail::saved_world_name) return {};
  const Result<Prefab> stored = library.find(detail::save_details_name);
  if (!stored) return {};
  const Buffer commands = stored->buffer().value();
  const std::uint32_t count = prefab.buffer().value().entity_count();
  const auto check = [&](Entity entity) {
    detail::require_sound(!entity || entity.index < count,
                          "the save names an entity that it lacks");
  };
  const auto item = [&](const Command& command, Entity source) {
    const std::byte* bytes = command.value.data();
    check(source);
    detail::for_each_entity(*command.type, bytes, [&](std::uint32_t offset) {
      check(detail::load<Entity>(bytes + offset));
    });
    return SaveDetails::Item{command.type, bytes, source};
  };

  const detail::SaveTables tables = detail::tables_in(commands);
  detail::require_sound(tables.live.size() < count, "the save's tables do not match its entities");
  SaveDetails details{.disabled = tables.disabled};
  Entity bound;
  for (const Command& command : commands) {
    if (command.operation == Operation::bind) bound = command.entity;
    if (command.operation == Operation::raise) details.next_events.push_back(item(command, bound));
    if (command.operation == Operation::extension && command.name == detail::singleton_extension)
      details.singletons.push_back(item(command, {}));
  }
  std::ranges::sort(details.disabled);
  std::ranges::sort(details.singletons, {},
                    [](const SaveDetails::Item& one) { return std::string_view(one.type->name); });
  return details;
}

}  // namespace prefab::review
