#include <prefab/reload/detail/edits.hpp>

#include <utility>

#include <prefab/schema/detail/equality.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::detail {
namespace {

struct EditFinder {
  const std::byte* old_value;
  const std::byte* new_value;
  const std::byte* live;
  std::vector<FieldEdit> edits;

  bool has_common_fields(const Type& type, std::uint32_t offset) const {
    if (type.kind != Kind::variant) return type.kind == Kind::structure;
    const Field* active = active_case(type, new_value + offset);
    return active == active_case(type, old_value + offset) &&
           active == active_case(type, live + offset);
  }

  void visit(const Type& type, std::uint32_t offset, const std::string& name) {
    if (same_value(type, old_value + offset, new_value + offset)) return;
    if (has_common_fields(type, offset)) {
      for_each_part(type, new_value + offset,
                    [&](const Type& part, std::uint32_t at, const Field* field) {
                      visit(part, offset + at, name + '.' + field->name);
                    });
    } else if (!same_value(type, live + offset, new_value + offset)) {
      edits.push_back({&type, offset, name, !same_value(type, live + offset, old_value + offset)});
    }
  }
};

}  // namespace

std::vector<FieldEdit> find_edits(const Type& component, const std::byte* old_value,
                                  const std::byte* new_value, const std::byte* live) {
  EditFinder finder{old_value, new_value, live, {}};
  finder.visit(component, 0, component.name);
  return std::move(finder.edits);
}

}  // namespace prefab::detail
