#include <prefab/command/detail/flatten.hpp>

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>

#include <prefab/command/detail/constraints.hpp>
#include <prefab/command/detail/draft.hpp>

namespace prefab::detail {
namespace {

/// The entities that have each set of components, in the order of their first.
std::vector<std::vector<std::uint32_t>> group_by_components(Draft& draft) {
  std::vector<std::vector<std::uint32_t>> groups;
  std::map<std::vector<const Type*>, std::size_t> group_of;
  std::vector<const Type*> types;
  for (std::uint32_t entity = 0; entity < draft.components.size(); ++entity) {
    std::vector<DraftValue>& components = draft.components[entity];
    std::sort(components.begin(), components.end(),
              [](const DraftValue& left, const DraftValue& right) {
                return left.type->detail.id < right.type->detail.id;
              });
    types.clear();
    for (const DraftValue& component : components) types.push_back(component.type);
    const auto [found, is_new] = group_of.try_emplace(types, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(entity);
  }
  return groups;
}

void gather_old_names(const BufferData& data, std::uint32_t first, OldNames& into) {
  for (const OldNames::OfEntity& old : data.old_names.of_entities)
    into.of_entities.push_back({old.name, first + old.entity});
  for (const Call& call : data.calls)
    gather_old_names(data_of(call.callee), first + call.first, into);
}

class FlatBuilder {
 public:
  FlatBuilder(const BufferData& source, Draft& draft) : draft_(draft) {
    data_.registry = source.registry;
    data_.entity_count = source.entity_count;
    data_.parameters = source.parameters;
    data_.streamed = source.streamed;
    data_.old_names = {source.old_names.of_prefab, source.old_names.of_parameters, {}};
    gather_old_names(source, 0, data_.old_names);
    data_.formulas = std::move(draft.formulas);
    // Those of fields are gathered afresh, since a later command may have overwritten the field.
    std::copy_if(source.constraints.begin(), source.constraints.end(),
                 std::back_inserter(data_.constraints),
                 [](const Constraint& constraint) { return !constraint.from_field; });
    flat_.entity_count = source.entity_count;
  }

  Result<Buffer> build() {
    for (const std::vector<std::uint32_t>& entities : group_by_components(draft_))
      add_block(entities);
    for (DraftEvent& event : draft_.events) {
      flat_.events.push_back({event.source, make_column({&event.value})});
    }
    add_hierarchy();
    add_names();
    if (data_.formulas.size() > max_formulas) problem_ = "it passes the limit of 2^22 formulas";
    if (problem_) return Error{ErrorCode::limit, *problem_};
    if (Problem problem = check_picks(data_)) return Error{ErrorCode::invalid_argument, *problem};
    data_.flat = std::move(flat_);
    return make_buffer(std::move(data_));
  }

 private:
  void add_block(const std::vector<std::uint32_t>& entities) {
    FlatBlock& block = flat_.blocks.emplace_back();
    block.entities = data_.arena.copy(entities);
    std::vector<DraftValue*> rows(entities.size());
    for (std::size_t column = 0; column < draft_.components[entities[0]].size(); ++column) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = &draft_.components[entities[row]][column];
      }
      block.columns.push_back(make_column(rows));
    }
  }

  FlatColumn make_column(const std::vector<DraftValue*>& rows) {
    const Type& type = *rows[0]->type;
    FlatColumn column{.type = &type, .period = static_cast<std::uint32_t>(rows.size())};
    if (rows.size() * type.size > std::numeric_limits<std::uint32_t>::max()) {
      problem_ = "its " + type.name + " components pass the limit of 4 GiB";
      return column;
    }
    std::byte* values = data_.arena.allocate(rows.size() * type.size);
    std::vector<std::uint32_t> entity_patches;
    std::uint32_t start = 0;
    for (DraftValue* row : rows) {
      copy_canonical(type, row->bytes, values + start);
      std::sort(row->patches.begin(), row->patches.end(),
                [](const ParameterPatch& left, const ParameterPatch& right) {
                  return left.offset < right.offset;
                });
      for (const ParameterPatch& patch : row->patches) {
        if (patch.part == nullptr) {
          entity_patches.push_back(start + patch.offset);
          continue;
        }
        if (!problem_) problem_ = add_patch_constraints(data_, type, row->bytes, patch, true);
        column.parameter_patches.push_back(patch);
        column.parameter_patches.back().offset += start;
      }
      start += type.size;
    }
    column.values = values;
    column.entity_patches = data_.arena.copy(entity_patches);
    return column;
  }

  void add_hierarchy() {
    const Forest& forest = draft_.forest;
    std::vector<FlatLink> links;
    for (std::uint32_t top = 1; top <= flat_.entity_count; ++top) {
      if (forest[top].parent != 0) continue;
      flat_.roots.push_back(top - 1);
      for (std::uint32_t node = forest.next_in_tree(top, top); node != 0;
           node = forest.next_in_tree(node, top)) {
        links.push_back({node - 1, forest[node].parent - 1});
      }
    }
    flat_.links = data_.arena.copy(links);
  }

  void add_names() {
    std::vector<char> joined;
    for (const std::string_view name : draft_.names) {
      joined.insert(joined.end(), name.begin(), name.end());
      joined.push_back('/');
    }
    if (joined.size() == draft_.names.size()) return;
    flat_.names = {data_.arena.copy(joined).data(), joined.size()};
  }

  Draft& draft_;
  BufferData data_;
  Flat flat_;
  Problem problem_;
};

}  // namespace

Result<Buffer> flatten(const BufferData& source) {
  if (const Result<> relative = require_relative(source); !relative) return relative.error();
  if (source.first_effect) {
    return Error{ErrorCode::invalid_command,
                 describe_command(source, *source.first_effect) +
                     " destroys or runs an extension, so the buffer can be replayed, but not "
                     "flattened or spawned"};
  }
  Draft draft;
  if (const Result<> ran = run_on_draft(source, draft); !ran) return ran.error();
  return FlatBuilder(source, draft).build();
}

}  // namespace prefab::detail
