#include <toolchain/review/inspect.hpp>

#include "bundle_options.hpp"

namespace prefabc {
namespace {

class Inspect final : public Subcommand {
 public:
  Usage usage() override {
    Usage usage{"inspect",
                "Show a bundle's version, sizes, types, assets and commands",
                {"prefabc inspect game.pfb", "prefabc inspect game.pfb Turret Ship"}};
    bundle_.add_to(usage);
    return usage;
  }

  Exit run(Console& /*console*/) override {
    prefab::review::inspect(bundle_.open(), bundle_.prefabs, Console::print).value();
    return Exit::success;
  }

 private:
  BundleOptions bundle_;
};

}  // namespace

std::unique_ptr<Subcommand> make_inspect() { return std::make_unique<Inspect>(); }

}  // namespace prefabc
