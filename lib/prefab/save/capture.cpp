#include <prefab/save/capture.hpp>

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include <prefab/command/recorder.hpp>
#include <prefab/core/detail/failure.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/world/detail/structure.hpp>
#include <prefab/world/world.hpp>

namespace prefab {
namespace detail {
namespace {

class TreeRecorder {
 public:
  TreeRecorder(const World& world, const CaptureOptions& options)
      : world_(world), options_(options), commands_(world.registry()) {}

  Result<Buffer> record(Entity root) && {
    const EntityTable& entities = structure_of(world_).entities;
    std::vector<Entity> tree;
    for (std::uint32_t index = root.index; index != 0;
         index = entities.hierarchy.next_in_tree(index, root.index)) {
      copies_[tree.emplace_back(entities.at(index))] = commands_.reserve();
    }
    for (const Entity entity : tree) {
      EntityRecorder copy = commands_.on(copies_[entity]);
      for (const Type* type : world_.components(entity)) {
        if (const Result<> added = add(copy, entity, *type); !added) return added.error();
      }
      name_children(entity);
    }
    return std::move(commands_).seal();
  }

 private:
  Result<> add(EntityRecorder& copy, Entity entity, const Type& type) {
    const std::byte* const live = world_.try_get(entity, type);
    value_.assign(live, live + type.size);
    Result<> outcome;
    walk(type, live, has_entity, [&](const Type& part, std::uint32_t offset) {
      if (part.kind != Kind::entity) return;
      const auto target = load<Entity>(live + offset);
      const auto found = copies_.find(target);
      store(&value_[offset], found == copies_.end() ? Entity{} : found->second);
      if (found != copies_.end() || !target || options_.null_outside_references || !outcome) return;
      std::vector<Step> trail;
      find_part(type, live, offset, part, &trail);
      outcome =
          Error{ErrorCode::invalid_argument,
                fmt::format("{}{} of the entity {} refers to {}, which is outside the captured "
                            "tree; to make it null, set null_outside_references",
                            type.name, trail_to_string(trail), entity_to_string(entity),
                            entity_to_string(target))};
    });
    copy.add(type, value_.data());
    return outcome;
  }

  /// Siblings need names of their own, or no path could tell them apart.
  void name_children(Entity parent) {
    std::map<std::string, std::size_t> uses;
    for (const Entity child : world_.children(parent)) {
      const std::string_view path =
          structure_of(world_).origins == nullptr ? "" : world_.origin(child).path;
      const std::string_view own = path.substr(path.rfind('/') + 1);
      const std::string stem(own.empty() || own.starts_with('@') ? "child" : own);
      std::string name = stem;
      while (uses[name]++ != 0)
        name = fmt::format("{}_{}", stem, name == stem ? uses[stem] : ++uses[stem]);
      commands_.on(copies_[child]).name(name).set_parent(copies_[parent]);
    }
  }

  const World& world_;
  const CaptureOptions& options_;
  Recorder commands_;
  std::unordered_map<Entity, Entity> copies_;
  std::vector<std::byte> value_;
};

}  // namespace
}  // namespace detail

Result<Buffer> capture(const World& world, Entity root, const CaptureOptions& options) {
  if (!world.is_alive(root)) {
    return Error{ErrorCode::dead_entity,
                 fmt::format("the entity {} is not alive", detail::entity_to_string(root))};
  }
  return detail::catching_bad_alloc(
      [&] { return detail::TreeRecorder(world, options).record(root); });
}

}  // namespace prefab
