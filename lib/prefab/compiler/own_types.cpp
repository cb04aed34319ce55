#include <prefab/compiler/own_types.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include <prefab/schema/detail/built_ins.hpp>
#include <prefab/schema/detail/equality.hpp>
#include <prefab/schema/detail/text.hpp>
#include <prefab/schema/detail/validation.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/language/workspace.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::compiler {
namespace {

constexpr const char* own_schema_name = "<C++ schema>";

Error unwritable(std::string_view place, std::string_view why) {
  return {ErrorCode::invalid_schema, fmt::format("{} cannot be written as YAML: {}", place, why)};
}

std::string_view section_for(const Type& type) {
  if (type.role != Role::value) return type.role == Role::component ? "components" : "events";
  if (type.kind == Kind::structure) return "structs";
  return type.kind == Kind::variant ? "unions" : type.kind == Kind::flags ? "flags" : "enums";
}

/// The value that a field of this type has where no default is written.
std::vector<std::byte> implied_bytes(const Type& type) {
  std::vector<std::byte> bytes(type.size);
  prefab::detail::write_implied(type, bytes.data(), true);
  return bytes;
}

std::string field_yaml(const Type& owner, const Field& field, const std::byte* value) {
  constexpr auto yaml = toolchain::Notation::yaml;
  const std::optional<std::string> type = toolchain::type_text(*field.type);
  if (!type) {
    prefab::detail::throw_error(
        unwritable(owner.name + '.' + field.name,
                   "put the inner part of " + field.type->name + " in a struct"));
  }
  std::string text = *type;
  const std::vector<std::byte> implied = implied_bytes(*field.type);
  if (!prefab::detail::same_value(*field.type, value, implied.data())) {
    text += ", default: " +
            toolchain::value_text(*field.type, value, yaml, {.is_edit = true}, implied.data());
  }
  if (field.range) text += ", " + toolchain::range_text(field.range, yaml);
  return text.find(',') == std::string::npos ? text : "{type: " + text + "}";
}

std::string struct_yaml(const Type& type) {
  const bool is_gapped = type.storage == Storage::gapped;
  if (type.fields.empty()) return is_gapped ? " {storage: gapped}\n" : " {}\n";
  const std::vector<std::byte> defaults = implied_bytes(type);
  if (const auto problem = prefab::detail::check_values(type, {defaults.data(), 1, type.size})) {
    prefab::detail::throw_error(unwritable(type.name, "the default of " + type.name + *problem));
  }
  std::string text = is_gapped ? "\n    storage: gapped\n    fields:\n" : "\n    fields:\n";
  for (const Field& field : type.fields) {
    text +=
        fmt::format("      {}: {}\n", field.name, field_yaml(type, field, &defaults[field.offset]));
  }
  return text;
}

std::string union_yaml(const Type& type) {
  std::string text = "\n    cases:\n";
  for (const Field& one : type.fields) {
    text += fmt::format("      {}: {}\n", one.name, one.type == nullptr ? "null" : one.type->name);
  }
  return text;
}

std::string enumerators_yaml(const Type& type) {
  std::string text = fmt::format("\n    type: {}\n    values:\n", type.item->name);
  std::uint64_t next_bit = 1;
  for (const auto& [name, value] : type.enumerators) {
    if (type.kind == Kind::enumeration) {
      text +=
          fmt::format("      {}: {}\n", name,
                      prefab::detail::value_to_string(*type.item, prefab::detail::bytes_of(value)));
    } else if (value == std::exchange(next_bit, next_bit << 1U) &&
               !prefab::detail::is_signed(type.item->kind)) {
      text += fmt::format("      - {}\n", name);
    } else {
      prefab::detail::throw_error(
          unwritable(type.name + '.' + name,
                     "flags need an unsigned type, and must name each bit from 0 upwards"));
    }
  }
  return text;
}

/// Throws `Exception` on what cannot be written.
std::string schema_yaml(const Registry& registry) {
  std::map<std::string_view, std::string> sections;
  for (const Type* type : registry.types()) {
    if (type->kind == Kind::opaque) continue;
    sections[section_for(*type)] += "  " + type->name + ':' +
                                    (type->kind == Kind::structure ? struct_yaml(*type)
                                     : type->kind == Kind::variant ? union_yaml(*type)
                                                                   : enumerators_yaml(*type));
  }
  std::string text = "# Written from the game's C++ types. Edit those, not this file.\n";
  for (const auto& [name, types] : sections) text += fmt::format("\n{}:\n{}", name, types);
  return text;
}

}  // namespace

Result<std::string> write_schema(const Registry& registry) {
  std::string text;
  try {
    text = schema_yaml(registry);
  } catch (const Exception& exception) {
    return exception.error();
  }
  // The language has rules that C++ does not, and only its reader knows them all.
  const Report report =
      toolchain::load_project({.sources = {{own_schema_name, text}}}, {.schemas_only = true})
          .report;
  if (report) return text;
  return unwritable("the schema", '\n' + format_diagnostics(report.diagnostics));
}

Compilation compile(const Registry& registry, Input input, const CompileOptions& options) {
  try {
    input.sources.push_back({own_schema_name, schema_yaml(registry)});
  } catch (const Exception& exception) {
    Compilation failed;
    toolchain::add_error(failed, exception.error());
    return failed;
  }
  return compile(std::move(input), options);
}

}  // namespace prefab::compiler
