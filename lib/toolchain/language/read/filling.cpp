// Fills in the `$(...)` of a text.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <prefab/schema/detail/printer.hpp>
#include <toolchain/language/read/templates.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {

std::string Templates::text_of_result(const Quantity& result) {
  if (result.text) return std::string(*result.text);
  if (result.type == Quantity::Type::boolean) return result.number == 0 ? "false" : "true";
  const bool is_whole = result.number == std::floor(result.number) &&
                        std::abs(result.number) <= prefab::detail::largest_whole_number;
  return is_whole ? std::to_string(static_cast<std::int64_t>(result.number))
                  : prefab::detail::shortest(result.number);
}

/// Outside loops, text from before there were constants stays as it is.
bool Templates::is_filled_in(const Name& inside, const Scope& scope) {
  if (scope.round != nullptr) return true;
  const auto& constants = context_.project.constants;
  const std::vector<std::string_view> names = names_in(inside.text);
  // A layer's new constant leaves the text of its bases alone.
  const auto is_in_sight = [&](std::string_view name) {
    const Project& project = context_.project;
    const Constant* constant = project.find_constant(name);
    return constant != nullptr &&
           (!project.is_in_base(inside.where) ||
            project.layer_of(constant->where) <= project.layer_of(inside.where));
  };
  if (std::ranges::any_of(names, is_in_sight)) return true;
  for (const std::string_view name : names) {
    if (!context_.reporter.wants_suggestions()) break;
    Suggestion suggestion(name);
    for (const auto& constant : constants) suggestion.offer(constant.first);
    if (suggestion.closest().empty()) continue;
    context_.reporter
        .warning(inside.where,
                 fmt::format("'$({})' stays as it is: {} is no constant", inside.text, quote(name)))
        .help(suggestion.help());
  }
  return false;
}

std::optional<std::string> Templates::text_for(const Name& inside, const Scope& scope,
                                               Operands& operands) {
  Lane lane;
  const std::optional<Quantity> result =
      compute(inside, parse(inside.text, Names::may_be_bare), scope, lane, operands);
  if (!result) return std::nullopt;
  if (result->type != Quantity::Type::other) return text_of_result(*result);
  report(
      {{0, static_cast<std::uint32_t>(inside.text.size())},
       fmt::format("{} is {}, which cannot be put into text", quote(inside.text), *result->text),
       *result->text == "a map" ? fmt::format("name one of its keys, as in $({}.key)", inside.text)
                                : ""},
      inside);
  return std::nullopt;
}

std::optional<std::string_view> Templates::fill(const Name& whole, const Scope& scope,
                                                Operands& operands, bool is_value) {
  const std::string_view text = whole.text;
  const std::size_t first = is_value && text.starts_with("$$") ? 1 : 0;
  if (!scope.has_constants) return text.substr(first);
  std::string filled;
  std::size_t done = first;
  std::size_t added = 0;
  bool has_changed = false;
  for (std::size_t at = text.find("$(", first); at != text.npos;
       at = text.find("$(", std::max(at + 2, done))) {
    const std::optional<std::string_view> inside = between_brackets(text, at + 1);
    const Name slot = context_.part_of(whole, at + 2, inside ? inside->size() : 0);
    if (inside ? !is_filled_in(slot, scope) : scope.round == nullptr) continue;
    has_changed = true;
    filled += text.substr(done, at - done);
    // The '$' of a leading `$$` is not the first of another pair.
    if (at > 0 && text[at - 1] == '$' && !(first == 1 && at == 2)) {
      done = at == done ? at : at + 1;
      continue;
    }
    const TextRange opening{static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + 2)};
    if (!inside)
      report({opening, "this '$(' is never closed",
              "add the ')', or for the text itself write '$$('", true},
             whole);
    const std::optional<std::string> part = inside ? text_for(slot, scope, operands) : std::nullopt;
    if (!part) return std::nullopt;
    added += part->size();
    if (added > max_filled_size) {
      report({opening,
              fmt::format("this fills in more than the limit of {} KiB", max_filled_size >> 10U)},
             whole);
      return std::nullopt;
    }
    filled += *part;
    done = at + inside->size() + 3;
  }
  return has_changed ? context_.arena.keep(filled.append(text.substr(done))) : text.substr(first);
}

}  // namespace prefab::toolchain
