#include <prefab/bundle/detail/assets.hpp>

#include <set>
#include <utility>

#include <prefab/command/detail/buffer_data.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {
namespace {

class AssetFinder {
 public:
  std::vector<Asset> find(const BufferData& data) {
    add_buffer(data);
    while (!pending_.empty()) {
      const auto [type, values] = pending_.back();
      pending_.pop_back();
      search(*type, values);
    }
    return std::move(assets_);
  }

 private:
  void add_buffer(const BufferData& data) {
    if (!seen_buffers_.insert(&data).second) return;
    for (const Call& call : data.calls) add_buffer(data_of(call.callee));
    for (const ParameterInfo& parameter : data.parameters)
      add(parameter.type, parameter.default_value.data(), 1);
    for (const Formula& formula : data.formulas)
      add(formula.type, formula.choices.data(), formula.weights.size());
    for (const PackedCommand& command : data.commands) {
      if (has_value(command)) add(value_type(command), command.data, 1);
    }
    if (!data.flat) return;
    for (const FlatBlock& block : data.flat->blocks) {
      for (const FlatColumn& column : block.columns) add(column.type, column.values, column.period);
    }
    for (const FlatEvent& event : data.flat->events) add(event.value.type, event.value.values, 1);
  }

  void add(const Type* type, const std::byte* values, std::size_t count) {
    if (type != nullptr) search(*type, {values, count, type->size});
  }

  void search(const Type& type, const Items& values) {
    for_each_leaf(type, values, has_handle, [&](const Type& part, std::size_t offset) {
      if (part.kind == Kind::asset) assets_.push_back(load<Asset>(values.first + offset));
      if (part.kind != Kind::list && part.kind != Kind::map) return;
      Items items = items_of(part, values.first + offset);
      if (items.count == 0 || !seen_lists_.emplace(&part, items.first).second) return;
      if (part.kind == Kind::map) items.first += map_value_offset;
      pending_.emplace_back(part.item, items);
    });
  }

  std::vector<Asset> assets_;
  std::vector<std::pair<const Type*, Items>> pending_;  ///< Lists may nest deeper than the stack.
  std::set<const BufferData*> seen_buffers_;
  std::set<std::pair<const Type*, const std::byte*>> seen_lists_;
};

}  // namespace

std::vector<Asset> find_assets(const Buffer& buffer) { return AssetFinder().find(data_of(buffer)); }

}  // namespace prefab::detail
