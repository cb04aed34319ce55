// Formulas written as their steps, as the compiler records them.
#pragma once

#include <support/specimens.hpp>

namespace prefab::specimen {

using Step = detail::FormulaStep;
using Op = detail::FormulaOperation;

inline Step number(double value) { return {.number = value}; }
inline Step source(std::uint32_t index, const Type* type, std::uint32_t offset = 0) {
  return {.operation = Op::source, .part = {index, offset, type}};
}
inline Step chance(std::uint64_t key) { return {.operation = Op::chance, .key = key}; }

/// One entity, with these parameters and values:
///
///     level: {type: i32, default: 1}              Health.current: 40 + 8 * ($level - 1)
///     size: {type: f32, default: random 1 to 3}   Health.max: 100 / $size
///     Place.position.y: $size                     Sprite.image: a pick of oak.png, 3, and ash.png,
///     1
inline Buffer tree(const Registry& registry, double base_health = 40) {
  const Type* const i32 = registry.find("i32").value();
  const Type* const f32 = registry.find("f32").value();
  Recorder commands(registry);
  commands.parameter<std::int32_t>("level", 1);
  commands.parameter<float>("size", 1);
  detail::Recording& recording = recording_of(commands);
  const std::uint32_t size =
      recording.add_formula({.type = f32,
                             .text = text_literal<"random size">,
                             .steps = {chance(1), number(2), {Op::multiply}, number(1), {Op::add}},
                             .default_of = detail::SourcePart{1, 0, f32}});
  recording.constrain(size, {.max = 10}, "size");
  const std::uint32_t current = recording.add_formula({i32,
                                                       text_literal<"40 + 8 * ($level - 1)">,
                                                       {number(base_health),
                                                        number(8),
                                                        source(0, i32),
                                                        number(1),
                                                        {Op::subtract},
                                                        {Op::multiply},
                                                        {Op::add}}});
  const std::uint32_t most = recording.add_formula(
      {i32, text_literal<"100 / $size">, {number(100), source(size, f32), {Op::divide}}});
  const std::array images{registry.asset("oak.png"), registry.asset("ash.png")};
  const std::span<const std::byte> choices = std::as_bytes(std::span(images));
  const std::uint32_t image = recording.add_formula({registry.find("asset").value(),
                                                     text_literal<"pick">,
                                                     {chance(0x1234'5678'9ABC)},
                                                     {3, 1},
                                                     {choices.begin(), choices.end()}});
  EntityRecorder root = commands.on(commands.reserve());
  root.add(Health{});
  recording.patch_source(0, current);
  recording.patch_source(4, most);
  root.add(Place{});
  recording.patch_source(4, size);
  root.add(Sprite{});
  recording.patch_source(0, image);
  return std::move(commands).seal().value();
}

/// Three trees: one at its own `level`, one of size 2, and one with the seed 77.
inline Buffer grove(const Registry& registry) {
  const Buffer one = tree(registry);
  Recorder commands(registry);
  const auto level = commands.parameter<std::int32_t>("level", 2);
  const Entity root = commands.reserve();
  commands.call(one, {.parent = root, .forwards = {level.from(level)}});
  commands.call(one, {.parent = root, .args = {one.parameter<float>("size").value()(2)}});
  commands.call(one, {.parent = root, .seed = 77});
  return std::move(commands).seal().value();
}

}  // namespace prefab::specimen
