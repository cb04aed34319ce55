#include <prefab/command/buffer.hpp>

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/flatten.hpp>
#include <prefab/command/detail/lazy_forms.hpp>
#include <prefab/schema/detail/binding.hpp>

namespace prefab {

const Registry& Buffer::registry() const { return *data_->registry; }
Buffer::Iterator Buffer::end() const { return {data_.get(), data_->commands.size()}; }
bool Buffer::is_relative() const { return !data_->first_real; }
bool Buffer::is_self_contained() const { return !data_->first_borrowed; }
bool Buffer::is_flat() const { return data_->flat.has_value(); }
std::uint32_t Buffer::entity_count() const { return data_->entity_count; }
std::span<const ParameterInfo> Buffer::parameters() const { return data_->parameters; }

Command Buffer::Iterator::operator*() const {
  const detail::PackedCommand& packed = data_->commands[index_];
  Command command{.operation = packed.operation,
                  .type = packed.type,
                  .borrowed = packed.borrowed,
                  .number = packed.number,
                  .offset = packed.offset};
  if (has_value(packed)) command.value = {packed.data, value_size(packed)};
  switch (packed.operation) {
    case Operation::bind:
    case Operation::set_parent: command.entity = packed.entity; break;
    case Operation::name:
      command.name = {detail::objects_at<char>(packed.data), std::exchange(command.number, 0)};
      break;
    case Operation::set:
      command.part = packed.part();
      command.number = 0;
      break;
    case Operation::patch_parameter:
      command.part = std::exchange(command.type, nullptr);
      command.from = packed.from;
      break;
    case Operation::extension: command.name = packed.extension_name().view(); break;
    case Operation::call:
      command.entity = packed.entity;
      command.callee = &data_->calls[packed.number].callee;
      command.number = data_->calls[packed.number].first;
      break;
    default: break;
  }
  return command;
}

Result<Buffer> Buffer::flatten() const {
  if (is_flat()) return *this;
  // What is borrowed may have changed since the last time.
  if (!is_self_contained()) return detail::flatten(*data_);
  const std::scoped_lock lock(data_->lazy->mutex);
  if (!data_->lazy->flattened) data_->lazy->flattened = detail::flatten(*data_);
  return *data_->lazy->flattened;
}

Result<std::uint32_t> detail::find_from(const Buffer& buffer, std::uint32_t start,
                                        std::string_view path) {
  const Result<Buffer> flat = buffer.flatten();
  if (!flat) return flat.error();
  LazyForms& lazy = *data_of(*flat).lazy;
  const std::scoped_lock lock(lazy.mutex);
  if (!lazy.names) lazy.names.emplace(data_of(*flat));
  return lazy.names->find(start, path);
}

Result<std::uint32_t> Buffer::find(std::string_view path) const {
  return detail::find_from(*this, 0, path);
}

Result<std::vector<std::string>> Buffer::paths() const {
  const Result<Buffer> flat = flatten();
  if (!flat) return flat.error();
  if (const Result<> fit = check_paths_fit(*flat->data_->flat); !fit) return fit.error();
  return entity_paths(*flat->data_->flat);
}

Result<ParameterId> Buffer::find_parameter(std::string_view name, const std::string& expression,
                                           std::size_t size) const {
  name = present_parameter_name(*data_, name);
  for (const ParameterInfo& parameter : data_->parameters) {
    if (parameter.name != name) continue;
    if (detail::can_stand_for(registry(), expression, size, *parameter.type)) {
      return ParameterId{parameter.name, parameter.type};
    }
    const Result<const Type*> asked = registry().find(expression);
    return Error{ErrorCode::invalid_argument,
                 fmt::format("the parameter '{}' is {}, not {}", name, parameter.type->name,
                             asked ? (*asked)->name : "that C++ type")};
  }
  return unknown_parameter(*data_, name);
}

}  // namespace prefab
