// The only file that includes CLI11.
#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include <prefab/bundle/bake.hpp>
#include <toolchain/syntax/suggest.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefabc {
namespace {

using prefab::toolchain::quote;
using prefab::toolchain::Suggestion;

struct Misuse {
  std::string message;
  std::string help;
};

/// CLI11 would take `[old]` for a list that holds `old`, and `{}` for an empty one. So an argument
/// that starts with a bracket goes through it behind this character.
constexpr char shield = '\1';

std::string shielded(const std::string& argument) {
  return argument.find_first_of({'[', '{', shield}) == 0 ? shield + argument : argument;
}

std::string unshielded(const std::string& text) {
  return text.substr(text.starts_with(shield) ? 1 : 0);
}

/// CLI11 would read 010 as eight.
void read_count(const Count& count, const std::string& names, const std::string& text) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, *count.value);
  if (error == std::errc() && stop == end && *count.value >= count.least &&
      *count.value <= count.most)
    return;
  throw Misuse{names + " takes a whole number from " + std::to_string(count.least) + " to " +
               std::to_string(count.most) + ", not " + quote(text)};
}

void read_choice(const Choice& choice, const std::string& names, const std::string& text) {
  if (std::find(choice.words.begin(), choice.words.end(), text) == choice.words.end()) {
    throw Misuse{names + " does not take " + quote(text),
                 Suggestion(text).offer_all(choice.words).help()};
  }
  *choice.value = text;
}

CLI::Option* add_value(CLI::App& app, const Option& option) {
  if (auto* const* list = std::get_if<std::vector<std::string>*>(&option.target)) {
    const auto read_all = [list = *list](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) list->push_back(unshielded(text));
    };
    return app.add_option_function<std::vector<std::string>>(option.names, read_all, option.help)
        ->allow_extra_args(!option.names.starts_with('-'));
  }
  const auto read = [option](const std::string& given) {
    const std::string text = unshielded(given);
    if (const auto* count = std::get_if<Count>(&option.target))
      return read_count(*count, option.names, text);
    if (const auto* choice = std::get_if<Choice>(&option.target))
      return read_choice(*choice, option.names, text);
    if (text.empty()) throw Misuse{option.names + " cannot be empty"};
    *std::get<std::string*>(option.target) = text;
  };
  return app.add_option_function<std::string>(option.names, read, option.help);
}

void add_option(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag(option.names, **flag, option.help);
  } else {
    add_value(app, option)->type_name(option.value_name)->required(option.required);
  }
}

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text += "\n  " + example;
  return text;
}

/// Catches what CLI11 would misread (`--output= a.yaml`), or refuse without a suggestion.
void check_long_options(const CLI::App& subcommand, const std::vector<std::string>& arguments) {
  std::vector<std::string> known;
  for (const CLI::Option* option : subcommand.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  for (const std::string& argument : arguments) {
    if (argument == "--") return;
    if (!argument.starts_with("--")) continue;
    const std::string name = argument.substr(0, argument.find('='));
    if (std::find(known.begin(), known.end(), name) == known.end()) {
      throw Misuse{"'prefabc " + subcommand.get_name() + "' has no option " + quote(name),
                   Suggestion(name).offer_all(known).help()};
    }
    if (argument == name + "=") throw Misuse{name + " has no value after the '='"};
  }
}

void describe_program(CLI::App& app, std::span<const Usage> usages) {
  std::vector<std::string> examples;
  for (const Usage& usage : usages) {
    app.add_subcommand(usage.name, usage.summary);
    examples.push_back(usage.examples.front());
  }
  app.add_flag("--version")->description("Print the release and the bundle format, and exit");
  app.footer(examples_text(examples) + "\n\n'prefabc SUBCOMMAND --help' lists its options.");
}

/// For a command line that names no subcommand.
Exit answer_without_subcommand(const std::string& first, std::span<const Usage> usages,
                               Console& console) {
  if (first == "--version") {
    Console::print("prefabc " PREFAB_VERSION " (bundle format " +
                   std::to_string(prefab::format_version) + ")\n");
    return Exit::success;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    CLI::App app("Compiles YAML prefabs into bundles, and shows what is in them.", "prefabc");
    describe_program(app, usages);
    Console::print(app.help());
    return Exit::success;
  }
  Suggestion suggestion(first);
  for (const Usage& usage : usages) suggestion.offer(usage.name);
  const bool is_missing = first.empty() || first.starts_with('-');
  return console.misuse(is_missing ? "a subcommand must come first; see 'prefabc --help'"
                                   : "unknown subcommand " + quote(first),
                        suggestion.help());
}

}  // namespace

std::variant<std::size_t, Exit> parse_command_line(std::vector<std::string> arguments,
                                                   std::span<const Usage> usages,
                                                   Console& console) {
  if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
  const std::string first = arguments.empty() ? "" : arguments.front();
  const auto usage = std::find_if(usages.begin(), usages.end(),
                                  [&](const Usage& one) { return one.name == first; });
  if (usage == usages.end()) return answer_without_subcommand(first, usages, console);

  CLI::App app(usage->summary, usage->name);
  app.footer(examples_text(usage->examples));
  for (const Option& option : usage->options) add_option(app, option);
  add_option(app, {"--diagnostics", Choice{&console.format, {"text", "json", "github"}}, "FORM",
                   "How errors and warnings are printed: text, json or github"});
  add_option(app, {"--deny-warnings", &console.denies_warnings, "",
                   "Exit with 1 after any warning, and write no file"});
  app.allow_windows_style_options(false);
  try {
    check_long_options(app, arguments);
    std::transform(arguments.begin(), arguments.end(), arguments.begin(), shielded);
    app.parse(std::vector(arguments.rbegin(), arguments.rend() - 1));
    return static_cast<std::size_t>(usage - usages.begin());
  } catch (const CLI::CallForHelp&) {
    Console::print(app.help("prefabc"));
    return Exit::success;
  } catch (const CLI::ParseError& error) {
    return console.misuse(error.what(), "see 'prefabc " + usage->name + " --help'");
  } catch (const Misuse& misuse) {
    return console.misuse(misuse.message, misuse.help);
  }
}

}  // namespace prefabc
