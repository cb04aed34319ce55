// What the review tools rely on: origins, sharing and context.
#include <toolchain/emit/encode.hpp>
#include <toolchain/language/model/project.hpp>
#include <toolchain/language/workspace.hpp>

#include "support/compiling.hpp"

namespace prefab::toolchain {
namespace {

const Value& field_of(const ResolvedEntity& entity, std::string_view component, std::size_t index) {
  return *entity.find_component(component)->value->items()[index];
}

TEST(Project, AValueLeadsBackThroughAllThatItOverrodeToTheSchema) {
  const Project project = load_project(test::with_schema(R"(prefabs:
  A: {abstract: true, components: {Health: {max: 1}}}
  B: {extends: A, components: {Health: {current: 2}}}
  C: {children: {x: {extends: B, components: {Health: {max: 3}}}}})"));
  std::vector<std::string> places;
  const ResolvedEntity& child = *project.find_prefab("C")->root->find_child("x")->entity;
  for (const Value* value = &field_of(child, "Health", 1); value != nullptr;
       value = value->overrode) {
    places.push_back(project.source_of(value->where).name +
                     std::to_string(project.line_of(value->where)));
  }
  EXPECT_EQ(places, (std::vector<std::string>{"case.yaml4", "case.yaml2", "schema.yaml23"}));
}

TEST(Project, WhatIsInheritedIsSharedAndWhatIsRemovedLeavesItsLine) {
  const Project project = load_project(test::with_schema(R"(prefabs:
  A: {components: {Enemy: , Health: }, children: {x: , y: }, events: [Alert]}
  B: {extends: A, remove: {components: [Enemy], children: [y], events: [Alert]}})"));
  const ResolvedEntity& base = *project.find_prefab("A")->root;
  const ResolvedEntity& variant = *project.find_prefab("B")->root;
  EXPECT_EQ(variant.find_component("Health"), base.find_component("Health"));
  EXPECT_EQ(variant.find_child("x"), base.find_child("x"));
  EXPECT_EQ(project.line_of((*variant.components.find("Enemy"))->where), 3U);
  EXPECT_EQ((*variant.children.find("y"))->overrode, base.find_child("y"));
  EXPECT_EQ(project.line_of(variant.removed_events.items()[0]->removed), 3U);
}

TEST(Project, AnOpenParameterStaysVisibleThroughNesting) {
  const Project project = load_project(test::with_schema(R"(prefabs:
  A: {params: {at: vec3}, components: {Transform: {position: $at}}}
  B: {params: {spot: vec3},
      children: {x: {extends: A, with: {at: $spot},
                     components: {Transform: {position: {z: 1}}}}}})"));
  const Place root{project.find_prefab("B")->root};
  const Place child = root.below(*root.entity->find_child("x"));
  const Bound position = follow(field_of(*child.entity, "Transform", 0), child);
  EXPECT_EQ(position.item(1).open_name(), "spot.y");
  EXPECT_EQ(position.item(2).open, nullptr);
}

TEST(Project, ADefinitionHidesTheContextsOfTheSameName) {
  const Project project = load_project(
      {.sources = {{"main.yaml",
                    "components: {Health: {}}\nprefabs: {A: {components: {Health: }}}"}}},
      {.context = test::with_schema("prefabs: {A: {extends: Broken}, B: {extends: A}}")});
  ASSERT_TRUE(project.report) << test::messages_of(project.report);
  EXPECT_TRUE(project.find_prefab("B")->is_context);
  EXPECT_TRUE(project.find_prefab("B")->root->find_component("Health")->type->fields.empty());
}

TEST(Project, ItGivesEveryTypeTheSizeAndAlignmentThatARegistryDoes) {
  for (const char* file :
       {"/tests/compiler/awkward.yaml", "/tests/conformance/cases/schema.yaml"}) {
    const Project project = load_project({.paths = {std::string(PREFAB_SOURCE_DIR) + file}});
    ASSERT_TRUE(project.report) << test::messages_of(project.report);
    const auto registry = prefab::detail::make_registry(to_schema(project.schema)).value();
    for (const auto& [name, model] : project.schema.by_name) {
      const Type& type = *registry->find(model->name).value();
      EXPECT_EQ(model->shape.size, std::max(type.size, 1U)) << name;
      EXPECT_EQ(model->shape.alignment, type.alignment) << name;
    }
  }
}

TEST(Project, ProgressReachesTheEndOfTheInput) {
  std::vector<std::string> stages;
  const Progress progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
    if (stage != "reading" || done == total) stages.emplace_back(stage);
  };
  EXPECT_TRUE(test::compile_text("prefabs: {A: }\n", {.read = {.progress = progress}}));
  EXPECT_EQ(stages, (std::vector<std::string>{"reading", "resolving", "baking"}));
}

}  // namespace
}  // namespace prefab::toolchain
