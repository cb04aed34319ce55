#include <fmt/format.h>

#include <prefab/core/detail/files.hpp>
#include <prefab/core/detail/platform_process.hpp>
#include <toolchain/language/left_out.hpp>
#include <toolchain/language/print.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

#include "subcommand.hpp"

namespace prefabc {
namespace {

constexpr std::string_view starter_types =
    R"(# The data that an entity can have. 'prefabc generate' makes a C++ struct of each.
components:
  Transform:
    fields:
      position: vec3
  Health:
    fields:
      current: {type: i32, default: 100, min: 0}
)";

constexpr std::string_view starter_prefabs = R"(# What the game can spawn.
prefabs:
  Goblin:
    params:
      at: vec3
    components:
      Transform: {position: $at}
      Health: {current: 30}

  GoblinChief:
    extends: Goblin
    components:
      Health: {current: 80}

  Camp:
    children:
      chief: {extends: GoblinChief}
      guard: {extends: Goblin, with: {at: [4, 0, 0]}}
)";

constexpr std::string_view merge_attributes = "*.yaml merge=prefab\n*.yml merge=prefab\n";
/// If a driver cannot be run, git reports a conflict and leaves our side in the file, unmarked.
constexpr std::string_view merge_driver =
    "if command -v prefabc >/dev/null; then prefabc merge --marker-size %L %O %A %B; "
    "else echo prefabc is not on the PATH, so git merges by lines >&2; "
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; fi";

class Init final : public Subcommand {
 public:
  Usage usage() override {
    return {"init",
            "Start a project, or give one its project file; nothing is overwritten",
            {"prefabc init", "prefabc init my_game"},
            {{"DIR", &folder_, "", "Where (default: the current folder)"}}};
  }

  Exit run(Console& /*console*/) override {
    const std::string sources = present_sources();
    if (sources.empty() && !has(prefab::toolchain::project_file_name)) {
      create("schemas/types.yaml", starter_types);
      create("prefabs/goblins.yaml", starter_prefabs);
    }
    create(prefab::toolchain::project_file_name,
           fmt::format("# The files and folders that prefabc reads.\nsources: [{}]\n",
                       sources.empty() ? "schemas, prefabs" : sources));
    create(".gitattributes", std::string(merge_attributes) + "*.pfb binary\n");
    const auto attributes =
        prefab::detail::read_file(path_of(".gitattributes"), prefab::toolchain::max_file_size);
    if (!attributes || attributes->find("merge=prefab") == std::string::npos)
      Console::print(
          fmt::format("\nTo merge prefabs by key, add to .gitattributes:\n{}", merge_attributes));
    set_up_merging();
    return Exit::success;
  }

 private:
  std::filesystem::path path_of(std::string_view name) const {
    return (prefab::detail::from_utf8(folder_) / name).lexically_normal();
  }

  /// A link that leads nowhere counts.
  bool has(std::string_view name) const {
    std::error_code absent;
    return exists(symlink_status(path_of(name), absent));
  }

  /// What a project that is there already has, as the items of a list.
  std::string present_sources() const {
    std::string list;
    for (const char* name : prefab::toolchain::default_folders) {
      if (has(name)) prefab::toolchain::append_item(list, name);
    }
    if (list.empty()) return list;
    for (const auto& path :
         prefab::toolchain::find_left_out(*prefab::toolchain::disk(), path_of("."))) {
      prefab::toolchain::append_item(
          list, prefab::toolchain::name_text(prefab::detail::to_utf8(path.filename()),
                                             prefab::toolchain::Notation::yaml));
    }
    return list;
  }

  /// Git does not clone this setting, so each clone needs it.
  void set_up_merging() const {
    const auto configure = [&](std::vector<std::string> words) {
      words.insert(words.begin(), {"git", "-C", folder_, "config"});
      const auto output = prefab::detail::run_process(words);
      return output && output->status == 0;
    };
    if (configure({"--get", "merge.prefab.driver"})) return;
    Console::print(configure({"--local", "merge.prefab.driver", std::string(merge_driver)})
                       ? "set     git's merge.prefab.driver\n"
                       : "\nOnce this is a git repository, run 'prefabc init' again to set up "
                         "merging by key.\n");
  }

  void create(std::string_view name, std::string_view text) const {
    const std::filesystem::path path = path_of(name);
    const bool is_there = has(name);
    if (!is_there) {
      std::error_code ignored;  // Writing will say so.
      create_directories(path.parent_path(), ignored);
      prefab::detail::write_file(path, std::as_bytes(std::span(text))).value();
    }
    Console::print(fmt::format("{} {}\n", is_there ? "kept   " : "created",
                               prefab::toolchain::printable(prefab::detail::to_utf8(path))));
  }

  std::string folder_ = ".";
};

}  // namespace

std::unique_ptr<Subcommand> make_init() { return std::make_unique<Init>(); }

}  // namespace prefabc
