// The values that hold no others.
#include <fmt/format.h>

#include <algorithm>

#include <toolchain/language/formula/scalars.hpp>
#include <toolchain/language/read/hints.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::toolchain {
namespace {

Value with_text(Value value, std::string_view text) {
  value.set_text(text);
  return value;
}

/// Whether a path has a character that an escape such as \n or \_ would have made.
bool has_escape_result(std::string_view path, bool quoted) {
  while (!path.empty()) {
    const Character character = first_character(path);
    if (is_control(character.code) || (quoted && character.code == 0xA0)) return true;
    path.remove_prefix(character.size);
  }
  return false;
}

/// A leading slash alone says little: many games start the paths of their own assets with one.
bool is_on_one_machine(std::string_view path) {
  for (const std::string_view start : {"~/", "//", "/home/", "/Users/", "/Volumes/", "/mnt/",
                                       "/opt/", "/root/", "/srv/", "/tmp/", "/usr/", "/var/"}) {
    if (path.starts_with(start)) return true;
  }
  return path.size() > 2 && path.substr(1, 2) == ":/";
}

bool is_in_slot(std::string_view text, std::size_t at) {
  const std::size_t open = text.rfind("$(", at);
  return open != text.npos && open + 2 + between_brackets(text, open + 1).value_or("").size() > at;
}

}  // namespace

ValueReader::Outcome ValueReader::read_number(const Write& write) {
  const TypeModel& type = write.type();
  if (!write.node.is(NodeKind::scalar)) {
    return mismatch(write, type.kind == Kind::boolean ? "true or false"
                                                      : fmt::format("a number ({})", type.name));
  }
  const std::optional<std::string> text = type.kind == Kind::boolean
                                              ? std::string(write.node.text())
                                              : templates_.number_text(write.node);
  if (!text) return std::nullopt;
  Scalar scalar = parse_scalar(*text, type.kind, type.name);
  if (!scalar.error.empty()) {
    if (const std::optional<Outcome> result = try_formula(write)) return *result;
    const std::string hint = write.node.style == Style::cell ? cell_hint(*text) : name_hint(write);
    return fail(write.node.where, std::move(scalar.error), hint.empty() ? scalar.help : hint);
  }
  Value value = blank(write);
  value.bits = scalar.bits;
  value.is_angle = has_unit(*text);
  return value;
}

/// For text that is no value, but would be one with a '$'.
std::string ValueReader::name_hint(const Write& write) const {
  const std::string_view text = write.node.text();
  const bool is_name = !text.empty() && reference_size(text) == text.size() &&
                       templates_.meaning_of(text, write.site.scope) != Templates::Meaning::unknown;
  return is_name ? fmt::format("did you mean '${}'?", text) : "";
}

void ValueReader::warn_of_names_in(const Write& write) {
  const std::string_view text = write.node.text();
  const Scope& scope = write.site.scope;
  for (std::size_t at = text.find('$'); at != text.npos; at = text.find('$', at + 1)) {
    const std::string_view name = text.substr(at + 1, reference_size(text.substr(at + 1)));
    if (name.empty() || (at > 0 && text[at - 1] == '$')) continue;
    const Templates::Meaning meaning = templates_.meaning_of(name, scope);
    const std::string written = quote(fmt::format("${}", first_name(name)));
    if (meaning == Templates::Meaning::parameter) {
      context_.reporter
          .warning(
              write.node.where,
              written +
                  " stays as it is: a parameter cannot be put into text, and only stands alone")
          .help("pass the whole text as a 'string' parameter");
    } else if (meaning != Templates::Meaning::unknown) {
      if (is_in_slot(text, at)) continue;
      context_.reporter
          .warning(write.node.where,
                   written + " stays as it is, since it is only a part of this text")
          .help(fmt::format("to fill it in, write $({})", name));
    } else if (scope.round != nullptr && is_reference(text)) {
      context_.reporter
          .warning(write.node.where,
                   fmt::format("{} stays as it is: {} is no loop variable and no constant",
                               quote(text), written))
          .help(fmt::format("check its spelling, or for the text itself write ${}", text));
    }
  }
}

/// YAML reads each of these without a word, but seldom as it was meant.
void ValueReader::warn_of_text(const Write& write) {
  const Node& node = write.node;
  const std::string_view text = node.text();
  if (node.style != Style::cell) warn_of_names_in(write);
  if (node.style != Style::plain || node.is_alias) return;
  const SourceText& source = context_.project.source_of(node.where);
  const std::string_view after = source.text().substr(node.range.end, 3);
  if (after.size() == 3 && after.starts_with(" #") && is_visible_ascii(after[2]) &&
      after[2] != '#') {
    context_.reporter
        .warning({node.where.file, node.range.end + 1},
                 fmt::format("'#' starts a comment here, so the text is only {}", quote(text)))
        .help("put the whole text in quotes, or for a comment put a space after the '#'");
  }
  // Programs fold long text, and people start it on a line of its own.
  constexpr std::size_t folding_column = 70;
  const std::string_view written = source.text(node.range);
  const std::size_t line_end = written.find_first_of("\r\n");
  if (line_end == written.npos) return;
  const std::string_view before = source.line_before(node.range.begin);
  if (trim(before).empty() || before.size() + line_end >= folding_column) return;
  const auto next = static_cast<std::uint32_t>(written.find_first_not_of(" \t\r\n", line_end));
  context_.reporter
      .warning(
          {node.where.file, node.range.begin + next},
          fmt::format("this indented line joins the text above it, which gives {}", quote(text)))
      .help("fix its indentation, or if the lines are one text, put it in quotes");
}

ValueReader::Outcome ValueReader::read_text(const Write& write) {
  const Kind kind = write.type().kind;
  if (write.node.is_nothing() && kind != Kind::string) return blank(write);
  if (!write.node.is(NodeKind::scalar)) {
    if (kind == Kind::string) {
      return mismatch(write, "a string",
                      "to mean this as text, put it in quotes; \"\" is the empty string");
    }
    return mismatch(write, kind == Kind::prefab ? "a prefab's name or null" : "a path or null");
  }
  if (kind == Kind::string || kind == Kind::asset) warn_of_text(write);
  const bool is_cell = write.node.style == Style::cell;
  if (is_cell && kind != Kind::string && write.node.text() == "null") return blank(write);
  const std::optional<std::string_view> whole =
      is_cell ? write.node.text()
              : templates_.fill(name_of(write.node), write.site.scope, *operands_, true);
  if (!whole) return std::nullopt;
  const std::string_view text = *whole;
  switch (kind) {
    case Kind::asset: return read_asset(write, text);
    case Kind::prefab: return read_prefab(write, text);
    case Kind::entity: return read_path(write, text);
    default: return with_text(blank(write), text);
  }
}

ValueReader::Outcome ValueReader::read_asset(const Write& write, std::string_view text) {
  if (has_escape_result(text,
                        write.node.style != Style::plain && write.node.style != Style::cell)) {
    return fail(
        write.node.where, fmt::format("the asset path {} holds a control character", quote(text)),
        "in double quotes a backslash starts an escape: write '/' instead, or drop the quotes");
  }
  if (text.find('\\') != std::string_view::npos) {
    std::string forward(text);
    std::replace(forward.begin(), forward.end(), '\\', '/');
    text = context_.arena.keep(forward);
  }
  if (is_on_one_machine(text)) {
    context_.reporter
        .warning(write.node.where, fmt::format("the asset path {} is absolute, so it may lead "
                                               "nowhere on another machine",
                                               quote(text)))
        .help("write it from the folder that holds the game's assets");
  }
  if (context_.check_asset && !text.empty()) context_.check_asset({text, write.node.where});
  return with_text(blank(write), text);
}

ValueReader::Outcome ValueReader::read_prefab(const Write& write, std::string_view text) {
  if (context_.options.schemas_only) return with_text(blank(write), text);
  const ResolvedPrefab* prefab = context_.find_prefab({text, write.node.where});
  if (prefab == nullptr) return std::nullopt;
  if (prefab->is_abstract) {
    context_.reporter
        .error(write.node.where, quote(prefab->name) + " is abstract, so it cannot be spawned")
        .help("name a prefab that extends it")
        .note(prefab->where, "it is defined here");
    return std::nullopt;
  }
  return with_text(blank(write), prefab->name);
}

ValueReader::Outcome ValueReader::read_path(const Write& write, std::string_view text) {
  const Site& site = write.site;
  if (site.writer == nullptr) {
    return fail(write.node.where, fmt::format("an entity can only be null in {}", site.closed));
  }
  if (text.empty()) return mismatch(write, "a path or null", "'.' is the entity itself");
  std::vector<std::string_view> target;
  if (!text.starts_with('/')) target.assign(site.path.begin(), site.path.end());
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view name = take_until(rest, '/');
    if (name == ".." && target.empty()) {
      return fail(write.node.where,
                  fmt::format("the path {} leaves the prefab in which it is written", quote(text)),
                  "declare an 'entity' parameter, and pass the entity in from outside");
    }
    if (name == "..") {
      target.pop_back();
    } else if (name != "." && !name.empty()) {
      target.push_back(name);
    }
  }
  if (context_.options.record_uses) {
    context_.written_paths.push_back(
        {site.writer, {site.path.begin(), site.path.end()}, {text, write.node.where}});
  }
  // The shortest way there, so that all spellings of one target are equal values.
  const auto [ours, theirs] =
      std::mismatch(site.path.begin(), site.path.end(), target.begin(), target.end());
  std::string down;
  for (auto name = theirs; name != target.end(); ++name)
    down.append(down.empty() ? "" : "/").append(*name);
  Value value =
      with_text(blank(write), text.ends_with(down) ? text.substr(text.size() - down.size())
                                                   : context_.arena.keep(down));
  value.up = static_cast<std::uint8_t>(site.path.end() - ours);
  value.is_path = value.has_path = value.is_dynamic = true;
  return value;
}

const EnumeratorModel* ValueReader::find_enumerator(const TypeModel& type, const Node& written,
                                                    const Scope& scope) {
  const std::optional<Node> spelt = filled(written, scope);
  if (!spelt) return nullptr;
  const Node& node = *spelt;
  const auto use = [&](const EnumeratorModel& one, bool is_old) {
    context_.use(NameKind::value, name_of(node), one, is_old);
    return &one;
  };
  if (const auto found = type.members.find(node.text()); found != type.members.end()) {
    const EnumeratorModel& one = type.enumerators[found->second];
    return use(one, one.text != node.text());
  }
  if (type.is_incomplete) return nullptr;
  const std::string_view noun = type.kind == Kind::flags ? "flag" : "value";
  const bool is_parameter =
      templates_.meaning_of(node.text(), scope) == Templates::Meaning::parameter &&
      is_reference(node.text());
  if (!node.is(NodeKind::scalar) || is_parameter) {
    context_.mismatch(node, fmt::format("the name of a {} of {}", noun, quote(type.name)),
                      is_parameter ? "a parameter can only stand for the whole set" : "");
    return nullptr;
  }
  const std::string lower = lower_case(node.text());
  std::vector<const EnumeratorModel*> alike;
  for (const EnumeratorModel& other : type.enumerators) {
    if (other.text.size() == lower.size() && lower_case(other.text) == lower)
      alike.push_back(&other);
  }
  if (alike.size() == 1) return use(*alike.front(), false);
  for (const EnumeratorModel& other : type.enumerators) {
    for (const Name& old : other.was) {
      if (alike.empty() && lower_case(old.text) == lower) return use(other, true);
    }
  }
  if (alike.empty()) {
    context_.unknown(name_of(node),
                     fmt::format("{} has no {} {}", quote(type.name), noun, quote(node.text())),
                     [&](Suggestion& suggestion) {
                       for (const EnumeratorModel& other : type.enumerators)
                         suggestion.offer(other.text);
                     });
  } else {
    fail(node.where,
         fmt::format("{} is ambiguous: {} has both {} and {}", quote(node.text()), quote(type.name),
                     quote(alike[0]->text), quote(alike[1]->text)),
         "write it in the same letter case");
  }
  return nullptr;
}

ValueReader::Outcome ValueReader::read_enum(const Write& write) {
  const EnumeratorModel* found = find_enumerator(write.type(), write.node, write.site.scope);
  if (found == nullptr) return std::nullopt;
  Value value = blank(write);
  value.bits = found->value;
  return value;
}

std::optional<std::uint64_t> ValueReader::read_flag_names(const Write& write, const Node* names,
                                                          std::uint64_t allowed) {
  if (names == nullptr) return 0;
  const std::optional<Known> all = templates_.resolve(*names, write.site.scope, *operands_);
  if (!all) return std::nullopt;
  std::uint64_t bits = 0;
  bool valid = true;
  for (const Node& name : all->node->one_or_more()) {
    const std::optional<Known> one = templates_.resolve(name, all->scope, *operands_);
    if (one && is_empty_cell(*one->node)) continue;
    const EnumeratorModel* flag =
        one ? find_enumerator(write.type(), *one->node, one->scope) : nullptr;
    if (flag != nullptr && (flag->value & allowed) != 0) {
      bits |= flag->value;
      continue;
    }
    valid = false;
    if (flag != nullptr) {
      fail(name.where, fmt::format("cannot remove the flag {}: it is not set in what is inherited",
                                   quote(flag->text)));
    }
  }
  return valid ? std::optional(bits) : std::nullopt;
}

ValueReader::Outcome ValueReader::read_flags(const Write& write) {
  constexpr std::uint64_t any = ~std::uint64_t{0};
  const Value& previous = write.previous;
  Value value = blank(write);
  if (!write.node.is(NodeKind::map)) {
    const auto bits = read_flag_names(write, &write.node, any);
    value.bits = bits.value_or(0);
    return bits ? Outcome(value) : std::nullopt;
  }
  const std::optional<EditSyntax> edit = grammar_.lower_edit(write.node, Kind::flags);
  if (!edit) return std::nullopt;
  if (previous.form != Form::literal) {
    context_.reporter
        .error(write.node.where, "cannot edit flags that come from a parameter or a draw")
        .help(
            "an argument is only ever copied: write the whole set, or change the parameter in "
            "'with'")
        .note(previous.where, "they are set here");
    return std::nullopt;
  }
  const bool is_lenient = write.site.is_reapplied || previous.is_tainted;
  const auto removed = read_flag_names(write, edit->remove, is_lenient ? any : previous.bits);
  const auto added = read_flag_names(write, edit->append, any);
  if (!removed || !added) return std::nullopt;
  value.bits = (previous.bits & ~*removed) | *added;
  value.is_tainted = previous.is_tainted;
  return value;
}

}  // namespace prefab::toolchain
