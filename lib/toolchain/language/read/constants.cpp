// The checks of constants and of structure that need the whole project.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/read/templates.hpp>
#include <toolchain/syntax/limits.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

/// A depth-first search through the nodes of constants and the names in them. It goes by nodes, so
/// one key of a map may use another.
class ConstantChecker {
 public:
  explicit ConstantChecker(Context& context) : context_(context) {}

  void check() {
    std::vector<Constant*> broken;
    for (auto& [name, constant] : context_.project.constants) {
      if (constant.value == nullptr) continue;
      way_ = {{name, constant.where}};
      base_ = constant.base;
      if (measure(*constant.value).is_broken) broken.push_back(&constant);
    }
    for (Constant* constant : broken) constant->value = nullptr;
  }

 private:
  struct Measure {
    std::uint64_t weight = 1;  // Nodes, with each name replaced by its value.
    std::size_t height = 0;
    bool is_broken = false;
    bool is_finished = true;
  };

  Measure fail(Location where, std::string message, std::string help = {}) {
    context_.reporter.error(where, std::move(message)).help(std::move(help));
    return {.is_broken = true};
  }

  Measure too_deep(Location where) {
    return fail(
        where,
        fmt::format("constants nest, and use one another, deeper than the limit of {} levels",
                    max_constant_depth));
  }

  Measure measure(const Node& node) {
    if (node.style == Style::cell) return {1 + node.size};
    if (node.has_text() && node.text().find('$') == std::string_view::npos && base_ == nullptr)
      return {};
    if (const auto [found, is_new] = measures_.try_emplace(&node, Measure{.is_finished = false});
        !is_new)
      return found->second.is_finished ? found->second : report_cycle();
    Measure whole = ++depth_ > max_constant_depth ? too_deep(node.where) : measure_parts(node);
    --depth_;
    if (!whole.is_broken && ++whole.height > max_constant_depth) whole = too_deep(node.where);
    if (!whole.is_broken &&
        whole.weight >
            std::max<std::uint64_t>(context_.options.read.limits.values / 100, max_table_cells)) {
      whole = fail(node.where, "this constant expands to more values than the limit allows",
                   "--max-values raises the limit");
    }
    return measures_[&node] = whole;
  }

  Measure measure_parts(const Node& node) {
    Measure whole;
    const auto add = [&](const Measure& part, bool is_held) {
      whole.weight += is_held ? part.weight : 0;
      whole.height = std::max(whole.height, part.height);
      whole.is_broken |= part.is_broken;
    };
    for (const Node& item : node.items()) add(measure(item), true);
    for (const Entry& entry : node.entries()) {
      add(measure(entry.value), true);
      for (const Name& name : names_in_slots(entry.key)) add(follow(name), false);
    }
    if (context_.templates->is_known(node, {true})) {
      add(follow(name_of(node)), true);
    } else if (node.has_text()) {
      const Formula& formula = context_.templates->parse(node.text());
      for (const std::string_view name : formula.names) {
        if (context_.project.constants.contains(first_name(name)))
          add(follow(
                  context_.part_of(name_of(node), name.data() - formula.text.data(), name.size())),
              false);
      }
      for (const Name& name : names_in_slots(node)) add(follow(name), false);
    }
    for (const std::string_view word : find_base_words(node.text())) {
      if (base_ != nullptr) add(measure_part(base_->value, base_->outer, word), true);
    }
    return whole;
  }

  /// The constants in each `$(...)`, with their keys.
  std::vector<Name> names_in_slots(const Node& node) const {
    std::vector<Name> found;
    const std::string_view text = node.text();
    for (std::size_t at = text.find("$("); at != text.npos; at = text.find("$(", at + 2)) {
      if (at > 0 && text[at - 1] == '$' && !(at == 2 && text.front() == '$')) continue;
      for (const std::string_view name : names_in(between_brackets(text, at + 1).value_or(""))) {
        const std::size_t start = name.data() - text.data();
        if (context_.project.constants.contains(name))
          found.push_back(
              context_.part_of(name_of(node), start, reference_size(text.substr(start))));
      }
    }
    return found;
  }

  Measure follow(const Name& reference) {
    const std::string_view name = first_name(reference.text);
    const auto found = context_.project.constants.find(name);
    if (found == context_.project.constants.end()) {
      context_.templates->report_unknown(reference, {true});
      return {.is_broken = true};
    }
    context_.use_constant({name, reference.where}, found->second);
    const Node* node = found->second.value;
    if (node == nullptr) return {.is_broken = true};
    way_.push_back(
        {reference.text.substr(reference.text.starts_with('$') ? 1 : 0), reference.where});
    const Measure result = measure_part(*node, found->second.base, reference.text);
    way_.pop_back();
    return result;
  }

  /// What the keys of `name.key` lead to in the value of `name`.
  Measure measure_part(const Node& whole, const Round* base, std::string_view keys) {
    const Node* node = &whole;
    for (take_until(keys, '.'); !keys.empty();) {
      const Node* inner = node->find(take_until(keys, '.'));
      if (inner == nullptr) break;
      node = inner;
    }
    const Temporarily in_sight(base_, base);
    return measure(*node);
  }

  Measure report_cycle() {
    const auto start = std::find_if(way_.begin(), way_.end(), [&](const Name& step) {
      return first_name(step.text) == first_name(way_.back().text);
    });
    std::string path;
    for (auto step = start; step != way_.end(); ++step)
      path.append(path.empty() ? "" : " -> ").append(step->text);
    return fail(way_.back().where, "a cycle of constants: " + path, "a constant cannot use itself");
  }

  Context& context_;
  std::unordered_map<const Node*, Measure> measures_;
  std::vector<Name> way_;        // The names that led to the node at hand.
  const Round* base_ = nullptr;  // Of the constant at hand.
  std::size_t depth_ = 0;
};

}  // namespace

void Templates::check_constants() { ConstantChecker(context_).check(); }

void Templates::check_structure() {
  for (const auto& [where, written] : in_structure_) {
    const auto& [text, round] = written;
    const std::string_view name = first_name(text);
    const DefinitionSyntax* owner = context_.project.owner_of(where);
    const bool has_prefab =
        owner != nullptr && owner->section == Section::prefabs && owner->definition != nullptr;
    const ResolvedEntity* root =
        has_prefab ? static_cast<const ResolvedPrefab*>(owner->definition)->root : nullptr;
    if (const ResolvedParameter* parameter =
            root == nullptr ? nullptr : root->parameters.find(name)) {
      context_.reporter
          .error(where,
                 fmt::format(
                     "{} is a parameter, so it cannot decide what prefabs and children there are",
                     quote(name)))
          .help("'for', 'if' and names are settled when baking: use a constant")
          .note(parameter->declaration->where, "it is declared here");
    } else if (!context_.project.constants.contains(name)) {
      report_unknown({text, where}, {true, round});
    }
  }
}

}  // namespace prefab::toolchain
