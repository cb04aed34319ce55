// Compiles any bytes as a source, beside a schema that has every kind of type. Whatever compiles
// must also load and spawn, and whatever does not must be told at a place in a source.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>

#include <prefab/compiler/compiler.hpp>
#include <toolchain/review/dump.hpp>

namespace {

constexpr const char* fuzzed_schema = R"(
enums: {Faction: [neutral, player, pirate]}
flags: {Layer: [ship, bullet, wall]}
structs:
  Drop: {fields: {item: prefab, count: {type: u16, default: 1}}}
  Link: {fields: {to: entity, weight: {type: f32, max: 9}}}
unions: {Shape: {cases: {tether: Link, point: null}}}
components:
  Enemy: {}
  Transform: {fields: {position: vec3, rotation: quat, scale: vec3}}
  Health: {was: [HitPoints], fields: {current: {type: i32, min: 0, was: [hp]}, max: i32}}
  Weapon: {fields: {damage: i32, muzzle: entity, projectile: prefab, automatic: bool}}
  Target: {storage: gapped, fields: {entity: entity}}
  Sprite: {fields: {image: asset, tint: color, state: string}}
  Collider: {fields: {shape: Shape, hits: Layer}}
  Team: {fields: {faction: Faction}}
  Loot: {fields: {drops: list<Drop>, tags: list<string>, prices: map<i32>}}
  Squad: {fields: {members: {type: list<entity>, capacity: 3}, links: {type: array<Link>, size: 2}}}
events: {PlaySound: {fields: {clip: asset, volume: f32}}, Alert: {fields: {about: entity}}}
)";

void require_placed_diagnostics(const prefab::compiler::Report& report) {
  using prefab::compiler::DiagnosticFormat;
  const std::string text = format_diagnostics(report.diagnostics);
  prefab::detail::expect(report || !text.empty(), "a failure came with no diagnostic");
  for (const prefab::compiler::Diagnostic& diagnostic : report.diagnostics) {
    if (diagnostic.span.line != 0 || diagnostic.severity == prefab::compiler::Severity::warning)
      continue;
    std::fputs(text.c_str(), stderr);
    prefab::detail::panic("an error has no place: the front end let it through");
  }
  for (const auto format :
       {DiagnosticFormat::text, DiagnosticFormat::json, DiagnosticFormat::github}) {
    prefab::detail::expect(
        format_diagnostics(report.diagnostics, format).find('\x1b') == std::string::npos,
        "an escape character from a source reached the output");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const prefab::compiler::Input input{
      .sources = {{"schema.yaml", fuzzed_schema}, {"fuzz.yaml", {data, data + size}}}};
  const prefab::compiler::ReadOptions read{.threads = 1, .limits = {2000, 1'000'000, 1U << 22U}};
  const auto compiled =
      prefab::compiler::compile(input, {read, {.level = 0, .flatten = size % 2 == 0}});
  require_placed_diagnostics(compiled);
  if (!compiled) return 0;

  require_placed_diagnostics(prefab::compiler::generate_header(input, {read}));
  const auto file = prefab::review::StandaloneBundle::open(compiled.bundle);
  const bool spawned = static_cast<bool>(dump(file.value(), {}, [](std::string_view) {}));
  prefab::detail::expect(spawned, "a compiled prefab did not spawn");
  return 0;
}
