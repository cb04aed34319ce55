// Commands on entities. Parameters and calls are in recording_calls.cpp and recording_runs.cpp.
#include <prefab/command/detail/recording.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/command/detail/constraints.hpp>
#include <prefab/schema/detail/pool.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {

Recording::Recording(const Registry& registry) {
  data_.registry = &registry;
  data_.stamp = pool_of(registry).stamps.next();
}

void Recording::clear() {
  data_.stamp = pool_of(*data_.registry).stamps.next();
  data_.commands.clear();
  data_.loops.clear();
  data_.arena.clear();
  data_.parameters.clear();
  data_.constraints.clear();
  data_.formulas.clear();
  data_.calls_formulas = false;
  data_.calls.clear();
  data_.extensions.clear();
  data_.entity_count = data_.call_depth = 0;
  forget_runs();
  data_.expanded_size = 0;
  data_.first_real = data_.first_borrowed = data_.first_effect = std::nullopt;
  bound_ = {};
  next_look_ = look_interval;
  error_.reset();
  patched_ = {0, 0};
  calls_into_earlier_entities_ = false;
}

Result<> Recording::finish() try {
  close_loop();
  if (error_) return *error_;
  if (Problem problem = check_defaults(data_)) {
    return Error{ErrorCode::invalid_argument, std::move(*problem)};
  }
  return check_calls();
} catch (...) {
  fail_and_rethrow();
}

BufferData Recording::take() {
  spell_out_runs();
  data_.loops.spell_out(data_.commands);
  BufferData taken = std::move(data_);
  data_ = BufferData{.registry = taken.registry};
  clear();
  return taken;
}

void Recording::fail(std::string_view problem, ErrorCode code) try {
  close_loop();
  if (!error_) error_ = Error{code, fmt::format("command {}: {}", next_index(), problem)};
} catch (...) {
  fail_and_rethrow();
}

void Recording::fail_and_rethrow() {
  if (!error_) error_ = out_of_memory();
  throw;
}

std::byte* Recording::new_step(Entity entity, Operation operation, TypeKey type, std::size_t size) {
  Loops& loops = data_.loops;
  const bool starts_row = entity != bound_;
  if (!loops.is_open()) {
    if (!starts_row) return nullptr;
    next_look_ = data_.commands.size() + look_interval;
    loops.open_if_repeated(data_.commands, data_.arena, data_.entity_count);
    if (!loops.is_open()) return nullptr;
  }
  const std::uint64_t key = step_key(operation, type);
  loops.prepare_step(starts_row, operation, find_by_key(*data_.registry, type), key);
  return known_step(entity, key, size);
}

void Recording::fail_unknown(std::string_view cpp_name) {
  fail(unknown_type_error(*data_.registry, cpp_name).message);
}

bool Recording::accepts(const Type* type, Role role) {
  if (type == nullptr) return false;
  if (type->role != role) {
    fail(type->name + (role == Role::event ? " is not an event" : " is not a component"));
  } else if (find_by_key(*data_.registry, type->detail.key) != type) {
    fail(type->name + " belongs to another registry");
  } else {
    return true;
  }
  return false;
}

void Recording::note_entity(Entity entity, std::size_t command) {
  if (is_relative(entity) && !is_own(data_, entity)) {
    fail(fmt::format(
        "the relative entity @{} was not reserved by this recorder since it was last applied, "
        "sealed or cleared; to keep a new entity, record its handle into a component with add() or "
        "set(), which the replay turns into the real one",
        entity.index));
  } else if (entity && !is_relative(entity) && !data_.first_real) {
    data_.first_real = command;
  }
}

void Recording::note_and_bind(Entity entity) try {
  // With room for the command that follows, a buffer never names a real entity for a bind alone.
  std::vector<PackedCommand>& commands = data_.commands;
  if (commands.capacity() - commands.size() < 2) commands.reserve(commands.size() * 2 + 2);
  note_entity(entity, next_index());
  push(Operation::bind).entity = entity;
  bound_ = entity;
} catch (...) {
  fail_and_rethrow();
}

PackedCommand& Recording::push_value(Operation operation, const Type& type, const std::byte* value,
                                     std::uint32_t size, const std::byte* prefix) {
  const std::size_t prefix_size = prefix == nullptr ? 0 : PackedCommand::prefix_size;
  std::byte* copy = data_.arena.allocate(prefix_size + size);
  copy_bytes(copy, prefix, prefix_size);
  copy_bytes(copy + prefix_size, value, size);
  PackedCommand& command = push(operation);
  command.type = &type;
  command.data = copy + prefix_size;
  return command;
}

void Recording::patch_entities_in(const Type& type, const std::byte* value) try {
  const std::size_t command = next_index() - 1;
  for_each_entity(type, value, [&](std::uint32_t offset) {
    const auto entity = load<Entity>(value + offset);
    note_entity(entity, command);
    if (is_relative(entity))
      push(Operation::patch_entity).offset = static_cast<std::uint16_t>(offset);
  });
} catch (...) {
  fail_and_rethrow();
}

void Recording::add(Entity entity, const Type* type, const std::byte* value, bool borrowed) try {
  if (!accepts(type, Role::component)) return;
  bind(entity);
  if (borrowed) {
    if (!data_.first_borrowed) data_.first_borrowed = next_index();
    PackedCommand& command = push(Operation::add);
    command.borrowed = true;
    command.type = type;
    command.data = value;
  } else {
    push_value(Operation::add, *type, value, type->size);
  }
  patch_entities_in(*type, value);
} catch (...) {
  fail_and_rethrow();
}

void Recording::remove(Entity entity, const Type* type) {
  if (!accepts(type, Role::component)) return;
  bind(entity);
  push(Operation::remove).type = type;
}

// Where the component's value is plain to see, a set that misses its union case is caught now.
const std::byte* Recording::value_just_added(Entity entity, const Type& type) const {
  constexpr std::size_t most_looked_at = 256;
  if (entity != bound_ || !has(type, has_tag)) return nullptr;
  const std::size_t count = std::min(data_.commands.size(), most_looked_at);
  for (const PackedCommand* command = data_.commands.data() + data_.commands.size();
       command != data_.commands.data() + data_.commands.size() - count;) {
    const Operation operation = (--command)->operation;
    if (operation == Operation::bind || operation == Operation::extension) break;
    if (command->type != &type) continue;
    if (operation == Operation::add) return command->data;
    if (operation == Operation::set && has(*command->part(), has_tag)) break;
    if (operation == Operation::remove) break;
  }
  return nullptr;
}

void Recording::set(Entity entity, const Type& type, std::uint32_t offset, const Type* part,
                    std::uint32_t size, const std::byte* value) try {
  if (!accepts(&type, Role::component)) return;
  close_loop();
  const bool lands = type.kind == Kind::opaque
                         ? std::uint64_t{offset} + size <= type.size
                         : find_part(type, value_just_added(entity, type), offset, *part);
  if (!lands) {
    fail(fmt::format("{} has no whole {} in use at offset {}", type.name,
                     part == nullptr ? "member" : part->name, offset));
    return;
  }
  bind(entity);
  PackedCommand& command =
      push_value(Operation::set, type, value, size, bytes_of(WidePointer<const Type>{part}));
  command.offset = static_cast<std::uint16_t>(offset);
  command.number = size;
  if (part != nullptr) patch_entities_in(*part, value);
} catch (...) {
  fail_and_rethrow();
}

void Recording::set_member(Entity entity, const Type* type, std::uint32_t offset,
                           std::uint32_t size, const std::byte* value) {
  if (type == nullptr) return;
  const auto field = std::find_if(type->fields.begin(), type->fields.end(), [&](const Field& one) {
    return one.offset == offset && one.type != nullptr && one.type->size == size;
  });
  if (field == type->fields.end() && type->kind != Kind::opaque) {
    fail(fmt::format("{} has no field of {} bytes at offset {}", type->name, size, offset));
    return;
  }
  set(entity, *type, offset, field == type->fields.end() ? nullptr : field->type, size, value);
}

void Recording::destroy(Entity entity) try {
  bind(entity);
  if (!data_.first_effect) data_.first_effect = next_index();
  push(Operation::destroy);
} catch (...) {
  fail_and_rethrow();
}

void Recording::set_parent(Entity entity, Entity parent) try {
  bind(entity);
  note_entity(parent, next_index());
  push(Operation::set_parent).entity = parent;
} catch (...) {
  fail_and_rethrow();
}

void Recording::name(Entity entity, std::string_view name) {
  if (!is_relative(entity)) return fail("only a relative entity can be named");
  if (name.empty() || name == "." || name == ".." || name.find('/') != std::string_view::npos ||
      !is_utf8(name)) {
    return fail(quote(name) +
                " is no name for an entity: it must be UTF-8 text with no '/', and "
                "not '.' or '..'");
  }
  bind(entity);
  const std::byte* letters = data_.arena.copy(bytes_of(name.front()), name.size());
  PackedCommand& command = push(Operation::name);
  command.number = static_cast<std::uint32_t>(name.size());
  command.data = letters;
}

void Recording::raise(Entity source, const Type* type, const std::byte* value) try {
  if (!accepts(type, Role::event)) return;
  bind(source);
  push_value(Operation::raise, *type, value, type->size);
  patch_entities_in(*type, value);
} catch (...) {
  fail_and_rethrow();
}

void Recording::note_extension(ExtensionUse use) {
  const auto same = [&](const ExtensionUse& other) {
    return other.name == use.name && other.type == use.type;
  };
  if (std::none_of(data_.extensions.begin(), data_.extensions.end(), same)) {
    data_.extensions.push_back(use);
  }
}

void Recording::extension(Entity entity, std::string_view name, const Type* type,
                          const std::byte* value) try {
  if (type == nullptr) return;
  if (name.empty()) return fail("an extension needs a name");
  const Text text = data_.registry->text(name);
  note_extension({text, type});
  bind(entity);
  if (!data_.first_effect) data_.first_effect = next_index();
  push_value(Operation::extension, *type, value, type->size, bytes_of(text));
  patch_entities_in(*type, value);
} catch (...) {
  fail_and_rethrow();
}

std::optional<PackedCommand> Recording::patched_command() {
  close_loop();
  const std::vector<PackedCommand>& commands = data_.commands;
  if (!commands.empty()) {
    std::size_t index = commands.size() - 1;
    while (index > patched_.second && is_patch(commands[index])) --index;
    patched_ = {index == patched_.second ? patched_.first : index, commands.size() - 1};
    if (has_value(commands[patched_.first])) return commands[patched_.first];
  }
  fail("a patch must follow an add, a set, a raise or an extension");
  return std::nullopt;
}

void Recording::patch_entity(std::uint32_t offset) {
  const std::optional<PackedCommand> target = patched_command();
  if (!target) return;
  const Type* type = value_type(*target);
  if (type != nullptr && type->kind != Kind::opaque) {
    return fail(type->name + " has a schema, so its entities are patched already");
  }
  if (std::uint64_t{offset} + sizeof(Entity) > value_size(*target) ||
      !is_relative(load<Entity>(target->data + offset))) {
    return fail(fmt::format("{} has no relative handle at offset {}", target->type->name, offset));
  }
  note_entity(load<Entity>(target->data + offset), next_index());
  push(Operation::patch_entity).offset = static_cast<std::uint16_t>(offset);
}

}  // namespace prefab::detail
