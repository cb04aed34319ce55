// What a name is, and what a field would hold without its line.
#include <fmt/format.h>

#include <toolchain/server/cursor.hpp>
#include <toolchain/server/features.hpp>
#include <toolchain/server/places.hpp>

namespace prefab::server {
namespace {

using namespace toolchain;
using review::Named;

/// Paragraphs in which the project's text is never markup.
class HoverText {
 public:
  explicit HoverText(bool is_markdown) : is_markdown_(is_markdown) {}

  void add_code(std::string_view line) {
    const std::string shown = printable(shortened(line, longest_line));
    std::string fence = "```";
    while (shown.find(fence) != std::string::npos) fence += '`';
    add(is_markdown_ ? fmt::format("{0}yaml\n{1}\n{0}", fence, shown) : shown);
  }

  void add_prose(std::string_view text) {
    std::string lines;
    for (text = first_characters(trim(text), longest_prose); !text.empty();
         lines += text.empty() ? "" : "\n") {
      for (const char letter : printable(trim(take_until(text, '\n')))) {
        const bool is_punctuation =
            is_visible_ascii(letter) && !is_identifier(std::string{'_', letter});
        lines.append(is_markdown_ && (is_punctuation || letter == '_') ? "\\" : "") += letter;
      }
    }
    add(lines);
  }

  Json finish() const {
    if (text_.empty()) return nullptr;
    return {{"contents", {{"kind", is_markdown_ ? "markdown" : "plaintext"}, {"value", text_}}}};
  }

 private:
  static constexpr std::size_t longest_line = 300;
  static constexpr std::size_t longest_prose = 1000;

  void add(std::string_view paragraph) {
    if (!paragraph.empty()) text_.append(text_.empty() ? "" : "\n\n").append(paragraph);
  }

  bool is_markdown_;
  std::string text_;
};

std::string short_place(const Project& project, Location where) {
  const std::string& name = project.source_of(where).name;
  return fmt::format("{}:{}", name.substr(name.rfind('/') + 1), project.line_of(where));
}

void describe_field(const FieldModel& field, HoverText& text) {
  const std::string range = range_text(field.range, Notation::yaml);
  text.add_code(fmt::format("{}: {}{}{}", field.name,
                            field.type == nullptr ? "null" : field.type->name,
                            range.empty() ? "" : "  # ", range));
  text.add_prose(field.doc);
}

void describe_inherited(const Project& project, const Value& value, HoverText& text) {
  const DefinitionSyntax* owner = value.where ? project.owner_of(value.where) : nullptr;
  const std::string source = owner == nullptr ? ""
                                              : fmt::format(" from {} ({})", owner->name.text,
                                                            short_place(project, value.where));
  text.add_prose((value.is_default ? "The default" : "Inherited") + source + ':');
  // What a path or a `$name` comes to depends on the place, so its line is shown.
  constexpr std::uint32_t most_values = 200;
  const bool shows_line =
      value.is_dynamic || value.weight > most_values || value.type->kind == Kind::opaque;
  if (!shows_line) text.add_code(value_text(value, {}));
  if (shows_line && value.where)
    text.add_code(trim(project.source_of(value.where).span_of(value.where.offset).excerpt));
}

void describe_named(const Project& project, const Named& named, HoverText& text) {
  const Definition& one = named.definition;
  if (named.field != nullptr) {
    describe_field(*named.field, text);
    if (named.field->default_value != nullptr)
      describe_inherited(project, *named.field->default_value, text);
    return;
  }
  std::string line =
      fmt::format("{} {}", review::kind_words[static_cast<std::size_t>(named.kind)], one.name);
  if (named.kind == NameKind::value || named.kind == NameKind::child)
    line += fmt::format(" of {}", named.owner->name.text);
  if (const ResolvedPrefab* prefab =
          named.kind == NameKind::prefab ? project.find_prefab(one.name) : nullptr)
    line = (prefab->is_abstract ? "abstract " : "") + line +
           (prefab->bases.empty() ? "" : " extends " + review::names_of(prefab->bases));
  if (named.kind == NameKind::constant)
    line += fmt::format(": {}", project.source_of(one.where).text(named.owner->body->range));
  text.add_code(line);
  text.add_prose(one.doc);
  text.add_prose("Defined in " + short_place(project, one.where));
}

}  // namespace

Json hover(Session& session, const Json& params) {
  const Project& project = session.project();
  const Location where = place_of(session, params);
  HoverText text(session.client.shows_markdown);
  if (!where) return nullptr;
  const std::optional<Named> named = review::named_at(project, where);
  const bool is_definition = named && named->definition.where.file == where.file &&
                             scalar_range(project, where).begin == named->definition.where.offset;
  const bool may_be_written =
      !is_definition && (!named || named->field != nullptr || named->kind == NameKind::value);
  const Cursor cursor =
      may_be_written ? read_cursor(project, {}, project.source_of(where).text(), where.offset)
                     : Cursor();
  const bool is_that_field = cursor.field != nullptr && named && named->field == cursor.field;
  if (named && !is_that_field) describe_named(project, *named, text);
  if (cursor.field != nullptr && (!named || is_that_field || named->kind == NameKind::value)) {
    describe_field(*cursor.field, text);
    if (cursor.inherited != nullptr && cursor.inherited->form != Form::removed)
      describe_inherited(project, *cursor.inherited, text);
  }
  return text.finish();
}

}  // namespace prefab::server
