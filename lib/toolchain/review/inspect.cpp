#include <toolchain/review/inspect.hpp>

#include <fmt/format.h>

#include <prefab/schema/detail/traits.hpp>
#include <toolchain/review/model.hpp>
#include <toolchain/syntax/text.hpp>

namespace prefab::review {
namespace {

std::string_view kind_word(const Type& type) {
  if (type.role == Role::event) return "event";
  if (type.role == Role::component)
    return type.storage == Storage::gapped ? "gapped component" : "component";
  if (type.kind == Kind::variant) return "union";
  return type.kind == Kind::structure ? "struct" : type.kind == Kind::flags ? "flags" : "enum";
}

std::string describe_type(const Type& type) {
  std::string text = fmt::format("  {} {}: {}, aligned to {}\n", kind_word(type), type.name,
                                 counted(type.size, "byte"), type.alignment);
  for (const Field& field : type.fields) {
    text +=
        field.type == nullptr
            ? fmt::format("    {}\n", field.name)
            : fmt::format("    {}: {} at {}{}\n", field.name, field.type->name, field.offset,
                          field.range ? " {" + range_text(field.range, Notation::yaml) + "}" : "");
  }
  for (const Enumerator& one : type.enumerators) {
    text += prefab::detail::is_signed(type.item->kind)
                ? fmt::format("    {} = {}\n", one.name, static_cast<std::int64_t>(one.value))
                : fmt::format("    {} = {}\n", one.name, one.value);
  }
  return text;
}

std::string describe_layer(const prefab::detail::BundleInfo& info) {
  using Of = prefab::detail::Fingerprint::Of;
  std::string text;
  if (info.sources_size != 0)
    text += "\nkept sources: " + counted(info.sources_size, "byte") + "\n";
  const auto list = [&](std::string_view heading, Of of, bool is_there) {
    std::string names;
    for (const auto& needed : info.layer.needs) {
      if (needed.of == of && (needed.value != 0) == is_there)
        names += "  " + printable(needed.name) + "\n";
    }
    if (!names.empty()) text += fmt::format("\n{}:\n{}", heading, names);
  };
  list("builds on the prefabs", Of::prefab, true);
  list("builds on the constants", Of::constant, true);
  list("would patch, if they were there", Of::prefab, false);
  if (!info.layer.removed.empty()) text += "\nremoves:\n";
  for (const std::string& name : info.layer.removed) text += "  " + printable(name) + "\n";
  return text;
}

std::string describe_file(const StandaloneBundle& file) {
  const auto types = file.library.registry().types();
  std::string text = fmt::format(
      "format version: {}\nfile: {}, {}\nbody: {}, of which {} metadata\nprefabs: {}\n\ntypes: "
      "{}\n",
      file.info.version, counted(file.size, "byte"),
      file.info.compressed ? "compressed with zstd" : "not compressed",
      counted(file.info.body_size, "byte"), file.info.metadata_size, file.prefabs().size(),
      types.size());
  if (file.is_save()) text.insert(0, "a saved world\n");
  for (const Type* type : types) text += describe_type(*type);
  text += fmt::format("\nassets: {}\n", file.bundle.assets().size());
  for (const Asset asset : file.bundle.assets()) text += "  " + printable(asset.view()) + "\n";
  return text + describe_layer(file.info);
}

std::string describe_prefab(std::string_view name, const Buffer& buffer) {
  std::string text = fmt::format("\nprefab {}: {}, {}\n", printable(name),
                                 counted(buffer.entity_count(), "entity", "entities"),
                                 buffer.is_flat() ? "flat" : "not flattened");
  const std::string listing = buffer.to_string();
  for (std::string_view rest = listing; !rest.empty();) {
    const std::string_view line = take_until(rest, '\n');
    text += "  " + printable(line) + "\n";
  }
  return text;
}

}  // namespace

Result<> inspect(const StandaloneBundle& file, std::span<const std::string> prefabs,
                 const Sink& sink) {
  const Result<std::vector<Prefab>> chosen = file.select(prefabs);
  if (!chosen) return chosen.error();
  sink(describe_file(file));
  for (const Prefab prefab : *chosen) sink(describe_prefab(prefab.name(), prefab.buffer().value()));
  return {};
}

}  // namespace prefab::review
