#include <toolchain/review/argument.hpp>

#include <toolchain/emit/encode.hpp>
#include <toolchain/language/read/types.hpp>
#include <toolchain/language/read/values.hpp>
#include <toolchain/review/value_model.hpp>
#include <toolchain/syntax/document.hpp>

namespace prefab::review {
namespace {

/// Gives the compiler's reader what a project would: models of a bundle's types and values. They
/// are a parameter's, so they hold no list, map or union.
class ArgumentReader {
 public:
  ArgumentReader(const ParameterInfo& parameter, std::string yaml, const Library& library)
      : parameter_(parameter),
        library_(library),
        context_(project_, options_, reporter_),
        built_ins_(context_),
        models_(project_.schema, context_.arena) {
    project_.sources.push_back(std::make_shared<SourceText>(
        "--set " + std::string(parameter.name.view()), std::move(yaml)));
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
          {parameter_.name.view()}, &models_.model_of(*parameter_.type), parameter_.range};
      const Value* value = ValueReader(context_).merge_field(
          field, *models_.value_of(*parameter_.type, parameter_.default_value.data()), *node,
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
    const Document& document =
        *project_.documents.emplace_back(std::make_shared<Document>(project_.sources.front()));
    reporter_.add_all(document.problems());
    if (reporter_.failed()) return std::nullopt;
    const std::span<const Node> roots = document.roots();
    if (roots.size() > 1) reporter_.error(roots.back().where, "an argument is one YAML document");
    return roots.empty() ? Node{.where = {1, 0}} : roots.front();
  }

  const ParameterInfo& parameter_;
  const Library& library_;
  Project project_;
  ProjectOptions options_;
  Reporter reporter_;
  Context context_;
  TypeReader built_ins_;
  ValueModeller models_;
};

}  // namespace

std::vector<std::byte> read_argument(const ParameterInfo& parameter, std::string yaml,
                                     const Library& library, compiler::Report& report) {
  return ArgumentReader(parameter, std::move(yaml), library).read(report);
}

}  // namespace prefab::review
