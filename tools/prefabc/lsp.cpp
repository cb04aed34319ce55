#include <cstdio>

#include <toolchain/server/server.hpp>

#include "subcommand.hpp"

namespace prefabc {
namespace {

class Lsp final : public Subcommand {
 public:
  Usage usage() override {
    return {"lsp",
            "Serve an editor, by the Language Server Protocol on standard input and output",
            {"prefabc lsp"},
            {{"--stdio", &is_told_to_use_stdio_, "", "Changes nothing; some editors pass it"}}};
  }

  Exit run(Console& /*console*/) override {
    return prefab::server::serve(stdin, stdout, PREFAB_VERSION) ? Exit::success : Exit::bad_input;
  }

 private:
  bool is_told_to_use_stdio_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_lsp() { return std::make_unique<Lsp>(); }

}  // namespace prefabc
