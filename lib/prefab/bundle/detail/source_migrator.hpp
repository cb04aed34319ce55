// Gives a buffer's parameters and formulas, its *sources*, the types that their fields have now.
// With a parameter `n`, an i32 that fills two fields:
//
//   the fields are now   n becomes   the fields are filled by
//   i64 and i64          i64         n
//   i32 and i64          i32         n, and a new formula `$n` that gives an i64
//   i32 and u8           a refusal
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <prefab/bundle/detail/patched_commands.hpp>
#include <prefab/command/detail/recording.hpp>
#include <prefab/schema/detail/converter.hpp>

namespace prefab::detail {

/// Ends a refusal that only a buffer of commands can meet. Nobody sees one if it can be flattened.
inline constexpr const char* only_if_flat =
    "; only flattening would get round that, and this buffer cannot be flattened";

/// What cannot be converted is refused.
class SourceMigrator {
 public:
  /// The type that a command's value becomes, or null if it is dropped.
  using NewType = std::function<const Type*(const PatchedCommand&)>;

  SourceMigrator(const Buffer& old, Converter& converter, Recording& recording)
      : old_(old), converter_(converter), recording_(recording) {}

  /// Adds them all to the recording, with their ranges. Call it before anything is recorded.
  void declare_all(const NewType& new_type);
  /// The command's patches, for its value as a `target`. It may add formulas.
  std::vector<ParameterPatch> convert_patches(const PatchedCommand& one, const Type& target);

 private:
  std::vector<const Type*> types_of_fields(const NewType& new_type);
  std::optional<SourcePart> declare(std::size_t source, const Type& type);
  std::optional<SourcePart> add_formula(const Formula& old, const Type& wanted);
  SourcePart convert_operand(const SourcePart& old);
  SourcePart add_adapter(std::size_t source, const Type& type, std::vector<FormulaStep> steps);
  void keep_ranges(std::span<const Constraint> constraints);
  std::optional<SourcePart> convert_source(const SourcePart& old);
  std::optional<SourcePart> source_as(const SourcePart& old, const SourcePart& present,
                                      const Type& wanted);
  void convert_patch(const PatchedCommand& one, const ParameterPatch& patch, const Type& target,
                     std::vector<ParameterPatch>& patches);
  std::optional<Converter::Part> locate(const PatchedCommand& one, const ParameterPatch& patch,
                                        const Type& target);
  const Type& old_type_of(std::size_t source) const;
  bool is_free_formula(std::size_t source) const;
  std::string name_of(std::size_t source) const;
  std::string filled_by(std::size_t source) const;

  const Buffer& old_;
  Converter& converter_;
  Recording& recording_;
  std::vector<std::optional<SourcePart>> sources_;  // Each whole, by its old number.
  std::map<std::tuple<std::uint32_t, std::uint32_t, const Type*, const Type*>,
           std::optional<SourcePart>>
      retyped_;  // By old part and new type.
};

}  // namespace prefab::detail
