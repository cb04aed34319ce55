// A CSV file, as spreadsheets save it, read into the nodes that YAML would give for a list of maps.
//
//   id;weight        [{id: Pistol, weight: "1,5"},
//   Pistol;1,5        {id: Rifle, weight: ""}]
//   Rifle;
//
// Every node has `Style::cell`. Empty rows and columns are left out.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <toolchain/syntax/arena.hpp>
#include <toolchain/syntax/node.hpp>
#include <toolchain/syntax/reporter.hpp>

namespace prefab::toolchain {

/// It never changes, and any number of threads may read it.
class Table {
 public:
  /// `file` is as in `Location`.
  Table(std::shared_ptr<const SourceText> source, std::uint32_t file);

  /// `NodeKind::invalid` after a mistake.
  const Node& rows() const { return rows_; }
  const Reporter& problems() const { return problems_; }

  /// A cell's text with a decimal comma turned into a point. Nothing if its one comma or point may
  /// as well mark thousands.
  std::optional<std::string> as_number(std::string_view cell) const;

 private:
  std::shared_ptr<const SourceText> source_;
  Arena arena_;
  Node rows_{.kind = NodeKind::invalid};
  Reporter problems_;
  bool commas_separate_ = true;
  bool has_decimal_comma_ = false;
};

}  // namespace prefab::toolchain
