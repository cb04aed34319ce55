// What a subcommand is. To add one, write a file with its `make_` function, declare that below, and
// list it in main.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "console.hpp"

namespace prefabc {

/// A whole number within bounds.
struct Count {
  std::uint64_t* value;
  std::uint64_t least;
  std::uint64_t most;
};

/// One of a few words.
struct Choice {
  std::string* value;
  std::vector<std::string> words;
};

struct Option {
  /// "-o,--output", or for a positional argument a name such as "PATH".
  std::string names;
  /// Where it goes; what is there beforehand is the default. A bool is a flag. A list is a
  /// repeatable option, or takes all the positional arguments that are left.
  std::variant<bool*, std::string*, std::vector<std::string>*, Count, Choice> target;
  std::string value_name;
  std::string help;
  bool required = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
};

class Subcommand {
 public:
  virtual ~Subcommand() = default;
  /// The options point into this object, and are filled before `run`.
  virtual Usage usage() = 0;
  /// A `prefab::Exception` that escapes is reported through `Console::fail`.
  virtual Exit run(Console& console) = 0;
};

std::unique_ptr<Subcommand> make_init();
std::unique_ptr<Subcommand> make_compile();
std::unique_ptr<Subcommand> make_check();
std::unique_ptr<Subcommand> make_generate();
std::unique_ptr<Subcommand> make_dump();
std::unique_ptr<Subcommand> make_inspect();
std::unique_ptr<Subcommand> make_diff();
std::unique_ptr<Subcommand> make_explain();
std::unique_ptr<Subcommand> make_list();
std::unique_ptr<Subcommand> make_uses();
std::unique_ptr<Subcommand> make_rename();
std::unique_ptr<Subcommand> make_merge();
std::unique_ptr<Subcommand> make_migrate();
std::unique_ptr<Subcommand> make_lsp();
std::unique_ptr<Subcommand> make_json_schema();

}  // namespace prefabc
