#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include <prefab/schema/registry.hpp>
#include <prefab/schema/schema.hpp>
#include <toolchain/language/model/project.hpp>

namespace prefab::toolchain {

/// The types of a project that has no errors, without their defaults.
Schema to_schema(const SchemaModel& model);
/// The same with their defaults and old names, as a generated header has them. `model` must outlive
/// it.
Schema to_full_schema(const SchemaModel& model);
std::vector<prefab::detail::OldName> old_names_of(const TypeModel& type);

/// A stretch of an encoded value that each spawn fills from an argument or a formula.
struct OpenPart {
  std::uint32_t offset;
  const Type* type;
  Bound value;
  std::uint64_t positions;  ///< As for `program_of`.
};

struct Encoded {
  const Type* type = nullptr;
  std::vector<std::byte> bytes;  ///< Open parts hold their defaults.
  std::vector<OpenPart> open;
};

/// Turns values into the bytes that a registry made from `to_schema` lays out.
class Encoder {
 public:
  /// Gives the entity that a path names.
  using Locate = std::function<Entity(const Bound& path)>;

  Encoder(const Registry& registry, Locate locate)
      : registry_(registry), locate_(std::move(locate)) {}

  const Type& type_of(const TypeModel& type);
  /// The offset within its parameter of a value that is open.
  std::uint32_t offset_in_parameter(const Bound& open);
  /// Reuses the memory of `out`. `positions` tells an entity's events apart.
  void encode(const Value& value, const Place& place, Encoded& out, std::uint64_t positions = 0);

 private:
  void write(const Value& value, const Place& place, const Type& type, std::byte* to);
  void write_bound(const Bound& bound, const Type& type, std::byte* to);
  void write_literal(const Value& value, const Place& place, const Type& type, std::byte* to);
  void write_items(const Value& value, const Place& place, const Type& type, std::byte* to);
  const prefab::detail::Blob* share(const Value& value, const Place& place, const Type& type);

  const Registry& registry_;
  Locate locate_;
  Encoded* out_ = nullptr;
  std::uint64_t positions_ = 0;
  std::unordered_map<const TypeModel*, const Type*> types_;
  std::unordered_map<const Value*, const prefab::detail::Blob*> shared_;
};

}  // namespace prefab::toolchain
