#include <toolchain/language/print.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/language/formula/formula.hpp>
#include <toolchain/language/model/working.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

using prefab::detail::BytesView;
using prefab::detail::Printer;

prefab::detail::Spelling spelling_for(Notation notation) { return {notation, json_string}; }

std::string written_name(const Value& value) {
  if (value.form == Form::parameter) return std::string(value.parameter->name);
  const TypeModel& whole = *value.whole->type;
  return written_name(*value.whole) + (whole.kind == Kind::array
                                           ? fmt::format(".{}", value.part_index())
                                           : step_text(whole.fields[value.part_index()].name));
}

std::string draw_text(const Draw& draw) {
  std::string outcomes;
  const bool has_weights =
      std::ranges::any_of(draw.weights, [&](double weight) { return weight != draw.weights[0]; });
  for (std::size_t index = 0; index < draw.outcomes.size(); ++index) {
    const std::string text = value_text(Bound{draw.outcomes[index]});
    append_item(outcomes,
                has_weights ? text + ": " + prefab::detail::shortest(draw.weights[index]) : text);
  }
  return fmt::format("{{{}: {}{}{}}}", draw.weights.empty() ? "$random" : "$pick",
                     has_weights ? '{' : '[', outcomes, has_weights ? '}' : ']');
}

/// A part of a formula, and how tightly it binds.
struct Infix {
  static constexpr int alone = 10;

  std::string text;
  int precedence = alone;

  std::string within(int outer) const { return precedence < outer ? '(' + text + ')' : text; }
};

Infix infix_of(FormulaOperation operation, std::span<const Infix> operands) {
  const auto& [word, unused, precedence] = syntax_of(operation);
  if (precedence == 0) {
    std::string arguments;
    for (const Infix& operand : operands) append_item(arguments, operand.text);
    return {fmt::format("{}({})", word, arguments)};
  }
  if (operands.size() == 1)
    return {
        fmt::format("{}{}{}", word, is_identifier(word) ? " " : "", operands[0].within(precedence)),
        precedence};
  return {fmt::format("{} {} {}", operands[0].within(precedence), word,
                      operands[1].within(precedence + 1)),
          precedence};
}

std::string computed_text(const Value& computed, const Place& place, Notation notation) {
  const Computation& computation = *computed.computation;
  std::string text = computation.text.empty() ? formula_text(program_of(computed, place).steps)
                                              : std::string(computation.text);
  if (notation == Notation::json) return fmt::format(R"({{"$formula": {}}})", json_string(text));
  return text;
}

/// What `Printer` needs to know of a resolved value; see `BytesView`.
class ResolvedView {
 public:
  ResolvedView(const Value& value, const Place& place, const ValueStyle& style)
      : held_(&value),
        bound_(style.is_as_written ? Bound{&value, &place} : follow(value, place)),
        style_(&style) {}
  ResolvedView(Bound bound, const ValueStyle& style)
      : held_(bound.value), bound_(std::move(bound)), style_(&style) {}

  Kind kind() const { return value().type->kind; }

  std::string stand_in() const {
    if (value().form == Form::computed) {
      const bool is_formula = value().working != nullptr && !value().working->text.empty();
      return is_formula ? std::string(value().working->text)
                        : computed_text(value(), *bound_.place, style_->notation);
    }
    if (value().form != Form::literal) return '$' + written_name(value());
    if (style_->fills_parameters ? depends_on_chance(bound_) : bound_.is_computed)
      return computed_text(*bound_.sampled, *bound_.place, style_->notation);
    if (bound_.open == nullptr || style_->fills_parameters) return {};
    if (style_->notation == Notation::yaml) return '$' + bound_.open_name();
    return fmt::format(R"({{"$param": {}}})", json_string(bound_.open_name()));
  }

  Number number() const { return value().number(); }

  std::string text() const {
    return kind() == Kind::entity ? bound_.target().value_or("") : std::string(value().text());
  }

  std::vector<std::string_view> names() const {
    if (kind() != Kind::variant) return enumerator_names(value());
    if (value().active_case() == nullptr) return {};
    return {value().active_case()->name};
  }

  template <class Visit>
  void for_each_part(const Visit& visit) const {
    if (kind() == Kind::map) {
      for (const auto& [key, item] : value().entries()) visit(key, part(*item));
      return;
    }
    toolchain::for_each_part(value(), [&](const Value& inner, const FieldModel* field) {
      visit(field == nullptr ? std::string_view() : field->name, part(inner));
    });
  }

  std::optional<ResolvedView> find(std::string_view name) const {
    const Value* found = nullptr;
    if (kind() == Kind::map) {
      found = value().find_entry(name);
    } else if (const auto member = value().type->members.find(name);
               member != value().type->members.end()) {
      if (kind() == Kind::structure) found = value().items()[member->second];
      if (kind() == Kind::variant && value().tag() == member->second + 1) found = value().payload;
    }
    return found == nullptr ? std::nullopt : std::optional(part(*found));
  }

  std::optional<ResolvedView> type_default() const {
    const TypeModel* type =
        style_->read_by == nullptr ? nullptr : style_->read_by->find(value().type->name);
    if (type == nullptr || type->default_value == nullptr) return std::nullopt;
    return part(*type->default_value);
  }

  bool can_omit(const std::optional<ResolvedView>& /*base*/) const {
    return style_->is_brief && held_->is_default && held_->overrode == nullptr;
  }

 private:
  const Value& value() const { return *bound_.value; }
  ResolvedView part(const Value& inner) const {
    // A default in a schema has no place, and needs none.
    return inner.form == Form::literal ? ResolvedView({&inner, bound_.place}, *style_)
                                       : ResolvedView(inner, *bound_.place, *style_);
  }

  const Value* held_;  // Before any `$name` is followed.
  Bound bound_;
  const ValueStyle* style_;
};

}  // namespace

std::string value_text(const Value& value, const Place& place, const ValueStyle& style) {
  return Printer<ResolvedView>(spelling_for(style.notation))({value, place, style});
}

std::string value_text(const Bound& bound, const ValueStyle& style) {
  return Printer<ResolvedView>(spelling_for(style.notation))({bound, style});
}

std::string value_text(const Type& type, const std::byte* value, Notation notation,
                       const BytesStyle& style, const std::byte* base) {
  return Printer<BytesView>(spelling_for(notation))(
      {type, value, style},
      base == nullptr ? std::nullopt : std::optional(BytesView(type, base, style)));
}

std::string formula_text(std::span<const Step> steps) {
  std::vector<Infix> stack;
  for (const Step& step : steps) {
    if (step.type == Step::Type::number) {
      stack.push_back({prefab::detail::shortest(step.number)});
    } else if (step.type == Step::Type::argument) {
      stack.push_back({'$' + step.argument.open_name()});
    } else if (step.type == Step::Type::draw) {
      stack.push_back({draw_text(step.computed->computation->draw)});
    } else if (step.type == Step::Type::operation) {
      const std::size_t first = stack.size() - arity(step.operation);
      stack[first] = infix_of(step.operation, std::span(stack).subspan(first));
      stack.resize(first + 1);
    } else if (&step != &steps.back() && prefab::detail::is_integer(step.computed->type->kind)) {
      stack.back() = infix_of(FormulaOperation::round, std::span(stack).last(1));
    }
  }
  return stack.empty() ? "..." : stack.back().text;
}

std::string name_text(std::string_view name, Notation notation) {
  return spelling_for(notation).name(name);
}

std::string range_text(const Range& range, Notation notation) {
  std::string text;
  for (const auto& [key, bound] : {std::pair("min", range.min), std::pair("max", range.max)}) {
    if (bound)
      append_item(text, name_text(key, notation) + ": " + number_text(*bound, Kind::f64, notation));
  }
  return text;
}

std::optional<std::string> type_text(const Type& type) {
  std::string opening;
  std::string closing;
  std::string counts;
  bool is_in_list = false;
  bool is_in_array = false;
  const Type* inner = &type;
  for (; inner->kind >= Kind::array && inner->kind <= Kind::map; inner = inner->item) {
    const bool is_array = inner->kind == Kind::array;
    if (is_array ? is_in_array : inner->kind == Kind::inline_list && is_in_list)
      return std::nullopt;
    opening += inner->name.substr(0, inner->name.find('<') + 1);
    closing += '>';
    if (inner->count != 0)
      counts += fmt::format(", {}: {}", is_array ? "size" : "capacity", inner->count);
    is_in_array = is_in_array || is_array;
    is_in_list = is_in_list || inner->kind == Kind::list || inner->kind == Kind::inline_list;
  }
  return opening + inner->name + closing + counts;
}

std::string step_text(std::string_view name) {
  return is_identifier(name) ? fmt::format(".{}", name) : fmt::format("[{}]", json_string(name));
}

std::vector<std::string_view> enumerator_names(const Value& value) {
  const TypeModel& type = *value.type;
  if (type.kind == Kind::enumeration) return {type.enumerators[type.by_value.at(value.bits)].text};
  std::vector<std::string_view> names;
  for (const EnumeratorModel& flag : type.enumerators) {
    if ((flag.value & value.bits) != 0) names.push_back(flag.text);
  }
  return names;
}

}  // namespace prefab::toolchain
