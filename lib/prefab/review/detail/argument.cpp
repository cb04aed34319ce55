#include <prefab/review/detail/argument.hpp>

#include <bit>

#include <prefab/compiler/detail/emit/encode.hpp>
#include <prefab/compiler/detail/read/types.hpp>
#include <prefab/compiler/detail/read/values.hpp>
#include <prefab/compiler/detail/yaml/parse.hpp>
#include <prefab/schema/detail/layout.hpp>

namespace prefab::review::detail {
namespace {

using namespace compiler::detail;

/// Gives the compiler's reader what a project would: models of a bundle's types and values. They
/// are a parameter's, so they hold no list, map or union.
class ArgumentReader {
 public:
  ArgumentReader(const ParameterInfo& parameter, std::string yaml, const Library& library)
      : parameter_(parameter),
        library_(library),
        context_(project_, options_, reporter_),
        built_ins_(context_) {
    SourceText& source = project_.sources.emplace_back();
    source.name = "--set " + std::string(parameter.name.view());
    source.text = std::move(yaml);
    for (const Prefab loaded : library.prefabs()) {
      ResolvedPrefab& prefab = project_.prefab_storage.emplace_back();
      prefab.name = loaded.name();
      project_.prefabs.push_back(&prefab);
      project_.prefab_names.emplace(prefab.name, &prefab);
    }
  }

  std::vector<std::byte> read(compiler::Report& report) {
    Encoded encoded;
    if (const std::optional<Node> node = parse()) {
      const FieldModel field{
          {parameter_.name.view()}, &model_of(*parameter_.type), parameter_.range};
      const Value* value = ValueReader(context_).merge_field(
          field, *value_of(*parameter_.type, parameter_.default_value.data()), *node,
          {.closed = "an argument"});
      if (!reporter_.failed()) Encoder(library_.registry(), {}).encode(*value, {}, encoded);
    }
    if (reporter_.failed()) {
      report.status = compiler::Status::invalid;
      report.diagnostics = reporter_.diagnostics(project_.sources);
    }
    return encoded.bytes;
  }

 private:
  std::optional<Node> parse() {
    constexpr Location start{1, 0};
    std::string& text = project_.sources.front().text;
    if (const std::optional<SyntaxError> error = clean_text(text)) {
      reporter_.error(start, error->message);
      return std::nullopt;
    }
    const auto roots = parse_yaml(text, {start.file}, context_.arena, reporter_);
    if (!roots) return std::nullopt;
    if (roots->size() > 1) reporter_.error(roots->back().where, "an argument is one YAML document");
    return roots->empty() ? Node{.where = start} : roots->front();
  }

  const TypeModel& model_of(const Type& type) {
    if (const TypeModel* known = project_.schema.find(type.name)) return *known;
    TypeModel& model = project_.schema.storage.emplace_back();
    project_.schema.by_name.emplace(type.name, &model);
    model.name = type.name;
    model.kind = type.kind;
    model.count = type.count;
    if (type.item != nullptr) model.item = &model_of(*type.item);
    for (const Field& field : type.fields) {
      model.members.emplace(field.name, model.fields.size());
      model.fields.push_back({{field.name}, &model_of(*field.type), field.range});
    }
    for (const Enumerator& one : type.enumerators) {
      model.members.emplace(one.name, model.enumerators.size());
      model.enumerators.push_back({{one.name}, one.value});
    }
    return model;
  }

  const Value* value_of(const Type& type, const std::byte* bytes) {
    using prefab::detail::load;
    Value value;
    value.type = &model_of(type);
    if (type.kind == Kind::string || type.kind == Kind::asset || type.kind == Kind::prefab) {
      const std::string_view text =
          type.kind == Kind::prefab ? load<PrefabRef>(bytes).name() : load<Text>(bytes).view();
      value.letters = text.data();
      value.size = static_cast<std::uint32_t>(text.size());
    } else if (type.kind == Kind::f32 || type.kind == Kind::f64) {
      value.bits = std::bit_cast<std::uint64_t>(type.kind == Kind::f32 ? load<float>(bytes)
                                                                       : load<double>(bytes));
    } else if (type.kind == Kind::array || type.kind == Kind::structure ||
               prefab::detail::is_vector(type.kind)) {
      std::vector<const Value*> items;
      prefab::detail::for_each_part(type, bytes,
                                    [&](const Type& part, std::uint32_t offset, const Field*) {
                                      items.push_back(value_of(part, bytes + offset));
                                    });
      value.fixed = context_.arena.copy<const Value*>(items).data();
      value.size = static_cast<std::uint32_t>(items.size());
    } else if (type.kind != Kind::entity) {
      value.bits = type.kind == Kind::boolean ? load<std::uint8_t>(bytes)
                                              : prefab::detail::read_integer(type, bytes);
    }
    const Value* kept = context_.arena.make(value);
    // A bundle has no schema defaults, so an array's items start from the parameter's first one.
    if (value.type->default_value == nullptr) value.type->default_value = kept;
    return kept;
  }

  const ParameterInfo& parameter_;
  const Library& library_;
  Project project_;
  ProjectOptions options_;
  Reporter reporter_;
  Context context_;
  TypeReader built_ins_;
};

}  // namespace

std::vector<std::byte> read_argument(const ParameterInfo& parameter, std::string yaml,
                                     const Library& library, compiler::Report& report) {
  return ArgumentReader(parameter, std::move(yaml), library).read(report);
}

}  // namespace prefab::review::detail
