#include <my/types.hpp>
#include <stock.hpp>

#include <prefab/bundle/library.hpp>
#include <prefab/compiler/own_types.hpp>

int main() {
  prefab::Library library{my::types::schema()};
  const bool baked_loads = static_cast<bool>(library.load(SAMPLE));
  const auto compiled = prefab::compiler::compile(
      library.registry(), {.sources = {{"mod.yaml", "prefabs: {Mod: {components: {Health: }}}"}}});
  return baked_loads && compiled && library.load(compiled.bundle) ? 0 : 1;
}
