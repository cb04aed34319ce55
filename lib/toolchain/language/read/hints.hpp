// Help with the slips that no spelling suggestion explains. Each is empty where it does not apply.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <toolchain/language/model/resolved.hpp>

namespace prefab::toolchain {

/// For a name that is not known, and the source `before` it. Between brackets, a slip of
/// punctuation turns into a key that has no value.
std::string punctuation_hint(std::string_view name, std::string_view before);

/// For a key that is not among `keys`: another tool's word for one, or a level that was left out.
std::string key_hint(std::string_view key, std::initializer_list<std::string_view> keys,
                     const SchemaModel& schema);

/// For text that is no type: another language's name for one, a default, or a container.
std::string type_hint(std::string_view text);

/// For text that is no value, but seems meant as one of the parameters of `root`, which may be
/// null.
std::string parameter_hint(std::string_view text, const ResolvedEntity* root);

}  // namespace prefab::toolchain
