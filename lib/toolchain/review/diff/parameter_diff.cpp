#include <toolchain/review/diff/parameter_diff.hpp>

#include <string>
#include <utility>

namespace prefab::review {
namespace {

std::vector<const ResolvedParameter*> open_parameters(const ResolvedEntity& root) {
  std::vector<const ResolvedParameter*> parameters = root.parameters_in_order();
  std::erase_if(parameters, [](const auto* one) { return !stays_open(*one->value); });
  return parameters;
}

void compare_declarations(const FieldModel& was, const FieldModel& is, Notation notation,
                          std::vector<Delta>& deltas) {
  const auto compare = [&](Aspect aspect, std::string old_text, std::string new_text) {
    if (old_text == new_text) return;
    deltas.push_back({.subject = Subject::parameter,
                      .name = is.name,
                      .aspect = aspect,
                      .before = std::move(old_text),
                      .after = std::move(new_text),
                      .new_line = is.where,
                      .is_direct = true});
  };
  compare(Aspect::type, std::string(was.type->name), std::string(is.type->name));
  compare(Aspect::range, '{' + range_text(was.range, notation) + '}',
          '{' + range_text(is.range, notation) + '}');
}

}  // namespace

std::vector<Delta> compare_parameters(const Place& before, const Place& after, Judge& judge,
                                      ValueDiffer& values, Notation notation) {
  judge.renamed_parameters = {};
  const auto old_ones = open_parameters(*before.entity);
  const auto new_ones = open_parameters(*after.entity);
  const auto declaration = [](const ResolvedParameter* one) { return one->declaration; };
  const Alignment alignment = align_definitions(keys_of<const Definition*>(old_ones, declaration),
                                                keys_of<const Definition*>(new_ones, declaration));
  std::vector<Delta> deltas;
  for (std::size_t index = 0; index < old_ones.size(); ++index) {
    if (alignment.new_of[index] != unpaired) continue;
    const ResolvedParameter& was = *old_ones[index];
    deltas.push_back({.subject = Subject::parameter,
                      .name = was.declaration->name,
                      .kind = ChangeKind::removed,
                      .before = value_text(*was.value, before, {notation}),
                      .old_line = was.declaration->where});
  }
  for (std::size_t index = 0; index < new_ones.size(); ++index) {
    const ResolvedParameter& is = *new_ones[index];
    Delta head{.subject = Subject::parameter, .name = is.declaration->name};
    if (alignment.old_of[index] == unpaired) {
      head.kind = ChangeKind::added;
      head.after = value_text(*is.value, after, {notation});
      head.new_line = is.declaration->where;
      deltas.push_back(std::move(head));
      continue;
    }
    const ResolvedParameter& was = *old_ones[alignment.old_of[index]];
    if (was.declaration->name != head.name) {
      judge.renamed_parameters.emplace(was.declaration->name, head.name);
      deltas.push_back(renaming(head, *was.declaration, *is.declaration));
    }
    compare_declarations(*was.declaration, *is.declaration, notation, deltas);
    for (Delta& delta : values.compare({was.value, &before}, {is.value, &after}, std::move(head))) {
      deltas.push_back(std::move(delta));
    }
  }
  return deltas;
}

}  // namespace prefab::review
