// Says what belongs at a place in text that is still being typed.
//
// The text there seldom parses, so a marker is put at the cursor and the line is finished in the
// few likely ways, until the parser keeps the marker:
//
//   Orc: {extends: Kni|          becomes      Orc: {extends: KniMARKER}
//
// The keys that lead down to the marker then give its type and its entity. Types and bases come
// from the project, in which the unfinished definition itself is not needed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <toolchain/review/model.hpp>

namespace prefab::server {

struct Offer {
  /// The protocol's numbers for these.
  enum Sort : std::uint8_t {
    field = 5,
    variable = 6,
    type = 7,
    prefab = 9,
    child = 10,
    value = 12,
    keyword = 14,
    file = 17
  };

  std::string text;
  Sort sort;
  std::string detail;
  std::string_view doc;  ///< It lies in the project.
};

struct Cursor {
  std::vector<Offer> offers;
  std::uint32_t start = 0;  ///< Each offer takes the place of the text from here to the cursor.
  bool is_key = false;
  /// That text is all of a scalar with no quotes, so an offer may need some.
  bool is_whole = false;

  /// The field or the parameter in whose entry the cursor is, and what it holds without that line.
  const toolchain::FieldModel* field = nullptr;
  const toolchain::Value* inherited = nullptr;
};

Cursor read_cursor(const toolchain::Project& project, const std::filesystem::path& asset_root,
                   std::string_view text, std::uint32_t offset);

}  // namespace prefab::server
