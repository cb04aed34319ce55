#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <toolchain/review/model.hpp>

namespace prefab::review {

/// One line of an explanation: a statement, and the line of the sources that it rests on.
struct ExplainRow {
  std::size_t depth = 0;
  std::string text;
  Location where;
  bool is_default = false;
  /// The same statement for a script: the keys and the JSON of an object's members.
  std::string_view kind = "note";
  std::vector<std::pair<std::string_view, std::string>> facts;

  ExplainRow& is(std::string_view what, std::string_view name = {}) {
    kind = what;
    return name.empty() ? *this : with("name", json_string(name));
  }
  ExplainRow& with(std::string_view key, std::string json) {
    facts.emplace_back(key, std::move(json));
    return *this;
  }
};

/// Works out the rows that say where a value, and each part of it, comes from.
class Provenance {
 public:
  /// Only the part named `wanted` is explained, or with no name all of them.
  Provenance(std::vector<ExplainRow>& rows, std::string_view wanted, std::size_t depth)
      : rows_(rows), wanted_(wanted), depth_(depth) {}

  /// `label` names the value. The fields of a component or an event start from an empty one.
  void explain(const std::string& label, const Value& value, const Place& place);

  /// The labels that were passed over, for a suggestion.
  std::set<std::string> other_labels;

 private:
  void explain_parts(const std::string& label, const Value& value, const Place& place);
  void explain_entries(const std::string& label, const Value& map, const Place& place);
  void explain_union(const std::string& label, const Value& value, const Place& place);
  void explain_whole(const std::string& label, const Value& value, const Place& place);
  void add_argument(const Value& use, const Place& place);
  void add_working(const Value& value, const Place& place);
  void add_operands(const Working* working, const Place& place, std::size_t below,
                    std::set<std::pair<std::string_view, Location>>& shown);
  void add_items(const Value& list, const Place& place);
  void add_override(std::string text, const Value& earlier, const Place& place);
  void add_overridden(const Value& value, const Place& place);
  ExplainRow& add(std::size_t below, std::string text, const Value& source);

  std::vector<ExplainRow>& rows_;
  std::string_view wanted_;
  std::size_t depth_;
  std::set<const Value*>* shown_arguments_ = nullptr;
  bool in_vector_ = false;
};

}  // namespace prefab::review
