#include <toolchain/review/dumped_instance.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/command/detail/name_index.hpp>
#include <prefab/world/detail/buffer_runner.hpp>

namespace prefab::review {
namespace {

/// Fills in the names of a buffer's entities, by number.
void gather_names(const Buffer& buffer, std::span<std::string_view> names) {
  if (buffer.is_flat()) {
    std::ranges::copy(split_names(*data_of(buffer).flat), names.begin());
    return;
  }
  Entity bound;
  for (const Command& command : buffer) {
    if (command.operation == Operation::bind) bound = command.entity;
    if (command.operation == Operation::name) names[bound.index] = command.name;
    if (command.operation == Operation::call) {
      gather_names(*command.callee, names.subspan(command.number));
    }
  }
}

}  // namespace

DumpedInstance::DumpedInstance(const Library& library) : library_(library) {
  for (const Type* type : library.registry().types()) event_types_.emplace(type->detail.key, type);
}

void DumpedInstance::spawn(Prefab prefab, const Arguments& arguments, std::uint64_t seed) {
  for (const Member& member : std::exchange(members, {})) {
    if (member.depth == 0) world->destroy(member.entity);
  }
  // A new world costs as much as there are types, and an old one as much as it has had archetypes.
  constexpr std::size_t spawns_in_a_world = 1024;
  if (spawn_count_++ % spawns_in_a_world == 0) world = std::make_unique<World>(library_);
  dispatcher_of(world->events()).this_frame.clear();
  extension_calls.clear();
  letters_ = 0;
  const Buffer buffer = prefab.buffer().value();
  entities_.assign(buffer.entity_count(), {});
  const SpawnOptions options{.args = arguments, .entities = entities_, .seed = seed};
  if (data_of(buffer).first_effect) {
    note_extensions(buffer);
    world->replay(buffer, options).value();
  } else {
    world->spawn(prefab, options).value();
  }
  std::vector<std::string_view> names(entities_.size());
  gather_names(buffer, names);
  for (std::size_t number = 0; number < entities_.size(); ++number) {
    paths_.resize(std::max<std::size_t>(paths_.size(), entities_[number].index + 1));
    paths_[entities_[number].index] =
        names[number].empty() ? fmt::format("@{}", number) : std::string(names[number]);
  }
  for (const Entity entity : entities_) {
    if (world->is_alive(entity) && !world->parent(entity)) visit(entity);
  }
  saved = read_save_details(library_, prefab);
  disabled_.clear();
  for (const std::uint32_t number : saved.disabled) disabled_.insert(entities_[number].index);
}

std::string_view DumpedInstance::path_of(Entity entity) const {
  return world->is_alive(entity) ? std::string_view(paths_[entity.index]) : "(destroyed)";
}

void DumpedInstance::note_extensions(const Buffer& buffer) {
  for (const prefab::detail::ExtensionUse use : data_of(buffer).extensions) {
    const auto note = [this, use](Entity entity, const std::byte* payload) {
      extension_calls.push_back(
          {use.name.view(), entity, use.type, {payload, payload + use.type->size}});
    };
    runner_of(*world).extensions.insert_or_assign(std::string(use.name.view()),
                                                  prefab::detail::Extension{use.type, note});
  }
}

void DumpedInstance::visit(Entity root) {
  constexpr std::size_t most_letters = std::size_t{1} << 30U;
  paths_[root.index] = "/";
  for (std::vector<Member> pending{{root, 0}}; !pending.empty();) {
    const Member member = members.emplace_back(pending.back());
    pending.pop_back();
    const std::ptrdiff_t first = std::ssize(pending);
    const std::string_view above = member.depth == 0 ? "" : path_of(member.entity);
    for (const Entity child : world->children(member.entity)) {
      paths_[child.index] = fmt::format("{}/{}", above, paths_[child.index]);
      letters_ += paths_[child.index].size();
      if (letters_ > most_letters) {
        throw Exception({ErrorCode::limit, "its entities' paths would pass the limit of 1 GiB"});
      }
      pending.push_back({child, member.depth + 1});
    }
    std::reverse(pending.begin() + first, pending.end());
  }
}

}  // namespace prefab::review
