#include <exception>
#include <new>

#include <prefab/core/detail/platform.hpp>

#include "command_line.hpp"

namespace prefabc {
namespace {

Exit run_subcommand(std::vector<std::string> arguments, Console& console) {
  std::vector<std::unique_ptr<Subcommand>> subcommands;
  std::vector<Usage> usages;
  for (const auto make : {make_init, make_compile, make_check, make_generate, make_dump,
                          make_inspect, make_diff, make_explain, make_list, make_uses, make_rename,
                          make_merge, make_migrate, make_lsp, make_json_schema}) {
    usages.push_back(subcommands.emplace_back(make())->usage());
  }
  const auto chosen = parse_command_line(std::move(arguments), usages, console);
  const auto* index = std::get_if<std::size_t>(&chosen);
  return index == nullptr ? std::get<Exit>(chosen) : subcommands[*index]->run(console);
}

Exit run_guarded(int count, char** arguments, Console& console) {
  try {
    return run_subcommand(prefab::detail::program_arguments(count, arguments), console);
  } catch (const prefab::Exception& exception) {
    return console.fail(exception.error());
  } catch (const std::bad_alloc&) {
    return console.fail(prefab::detail::out_of_memory());
  } catch (const std::exception& exception) {
    return console.fail({prefab::ErrorCode::io, exception.what()});
  }
}

}  // namespace
}  // namespace prefabc

int main(int count, char** arguments) {
  prefab::detail::prepare_program();
  prefabc::Console console;
  const prefabc::Exit status = prefabc::run_guarded(count, arguments, console);
  console.flush();
  return static_cast<int>(status);
}
