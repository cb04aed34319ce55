#include <prefab_side.hpp>

#include <stdexcept>

#include <prefab/compiler/compiler.hpp>

namespace bench {

std::vector<std::byte> compile_game(const std::string& more, prefab::BakeOptions options) {
  prefab::compiler::Compilation result = prefab::compiler::compile(
      {.paths = {PREFAB_BENCH_DIR "/game.yaml"}, .sources = {{"more.yaml", more}}},
      {.bake = options});
  if (!result) throw std::runtime_error(prefab::compiler::format_diagnostics(result.diagnostics));
  return std::move(result.bundle);
}

const std::vector<std::byte>& game_bundle() {
  static const std::vector<std::byte> bytes = compile_game();
  return bytes;
}

}  // namespace bench
