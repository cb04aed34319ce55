#include <prefab/command/buffer.hpp>

#include <fmt/core.h>

#include <prefab/command/detail/arguments.hpp>
#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/command/detail/flatten.hpp>
#include <prefab/command/detail/lazy_forms.hpp>
#include <prefab/schema/detail/binding.hpp>

namespace prefab {

const Registry& Buffer::registry() const { return *data_->registry; }
const Command* Buffer::begin() const { return data_->commands.data(); }
const Command* Buffer::end() const { return begin() + data_->commands.size(); }
bool Buffer::is_relative() const { return !data_->first_real; }
bool Buffer::is_self_contained() const { return !data_->first_borrowed; }
bool Buffer::is_flat() const { return data_->flat.has_value(); }
std::uint32_t Buffer::entity_count() const { return data_->entity_count; }
std::span<const ParameterInfo> Buffer::parameters() const { return data_->parameters; }

const Buffer& Buffer::callee(const Command& call) const {
  detail::expect(call.operation == Operation::call && call.number < data_->calls.size(),
                 "callee() takes one of that buffer's call commands");
  return data_->calls[call.number].callee;
}

Result<Buffer> Buffer::flatten() const {
  if (is_flat()) return *this;
  // What is borrowed may have changed since the last time.
  if (!is_self_contained()) return detail::flatten(*data_);
  const std::scoped_lock lock(data_->lazy->mutex);
  if (!data_->lazy->flattened) data_->lazy->flattened = detail::flatten(*data_);
  return *data_->lazy->flattened;
}

Result<std::uint32_t> Buffer::find(std::string_view path) const {
  const Result<Buffer> flat = flatten();
  if (!flat) return flat.error();
  detail::LazyForms& lazy = *flat->data_->lazy;
  const std::scoped_lock lock(lazy.mutex);
  if (!lazy.names) lazy.names.emplace(*flat->data_->flat);
  return lazy.names->find(path);
}

Result<std::vector<std::string>> Buffer::paths() const {
  const Result<Buffer> flat = flatten();
  if (!flat) return flat.error();
  if (const Result<> fit = check_paths_fit(*flat->data_->flat); !fit) return fit.error();
  return entity_paths(*flat->data_->flat);
}

Result<ParameterId> Buffer::find_parameter(std::string_view name, const std::string& expression,
                                           std::size_t size) const {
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
