#include <prefab/bundle/detail/bundle_reader.hpp>

#include <fmt/format.h>

#include <prefab/bundle/detail/command_reader.hpp>
#include <prefab/bundle/detail/flat_reader.hpp>
#include <prefab/command/detail/constraints.hpp>
#include <prefab/command/detail/draft.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

class BundleReader {
 public:
  BundleReader(const Registry& registry, const Body& body, const LoadOptions& options)
      : body_(body),
        options_(options),
        budget_(options.max_bytes),
        metadata_(read_metadata(body.metadata, body.header.version, budget_)),
        stream_(body.streams),
        values_(registry, metadata_, stream_, budget_, options.streamed) {}

  CheckedBundle read(bool is_last_use) {
    if (is_last_use && body_.header.compression != Compression::none)
      values_.allow_changing_the_stream();
    buffers_.reserve(metadata_.buffers.size());
    for (const BufferRecord& record : metadata_.buffers) {
      within([&] { return "in " + describe_next_buffer(); }, [&] { add_buffer(record); });
    }
    require_sound(stream_.left() == 0, "there are bytes left over after its last buffer");

    CheckedBundle bundle{.assets = values_.assets()};
    bundle.streamed = values_.streamed();
    bundle.prefabs.reserve(metadata_.prefabs.size());
    std::string_view previous;
    for (const PrefabRecord& prefab : metadata_.prefabs) {
      require_sound(previous < prefab.name,
                    "its prefabs' names are empty, not sorted, or not unique");
      require_sound(prefab.buffer < buffers_.size(), "a prefab names a buffer that is not there");
      bundle.prefabs.push_back({prefab.name, buffers_[prefab.buffer]});
      previous = prefab.name;
    }
    check_order(metadata_.layer);
    if (!options_.detail.ignore_bases) bundle.layer = std::move(metadata_.layer);
    return bundle;
  }

 private:
  std::string describe_next_buffer() const {
    for (const PrefabRecord& prefab : metadata_.prefabs) {
      if (prefab.buffer == buffers_.size()) return "the prefab " + quote(prefab.name);
    }
    return fmt::format("sub-buffer {}", buffers_.size());
  }

  void add_buffer(const BufferRecord& record) {
    BufferData read =
        record.form == BufferForm::flat ? read_flat_buffer(record) : read_command_buffer(record);
    for (const std::string& name : record.old_names.of_prefab)
      require_sound(!name.empty(), "an old name is empty");
    for (const OldNames::OfEntity& old : record.old_names.of_entities)
      require_sound(old.entity < read.entity_count,
                    "an old name is of an entity that is not there");
    read.old_names = record.old_names;
    if (values_.streamed() != nullptr) read.streamed.push_back(values_.streamed());
    Buffer buffer = make_buffer(std::move(read));
    const BufferData& data = data_of(buffer);
    check_limits(data, options_);
    // A caller takes these two over from its callees, at the cost of a few bytes in the file.
    budget_.spend(sizeof(BufferData) + data.extensions.size() * sizeof(ExtensionUse));
    for (const Constraint& constraint : data.constraints)
      budget_.spend(sizeof(Constraint) + constraint.owner.size());
    for (const Formula& formula : data.formulas) {
      budget_.spend(weight_of(formula));
      for (const Constraint& constraint : formula.constraints)
        budget_.spend(sizeof(Constraint) + constraint.owner.size());
    }
    if (has_sets_in_unions(data)) {
      budget_.spend(data.expanded_size);
      if (const Problem problem = check_sets_in_unions(data)) values_.refuse_value(*problem);
    }
    buffers_.push_back(std::move(buffer));
  }

  Recording read_parameters(const BufferRecord& record) {
    Recording recording(values_.registry());
    Arena scratch;
    for (const ParameterRecord& parameter : record.parameters) {
      const Type& type = values_.type(parameter.type);
      recording.declare(parameter.name, type, values_.take_values(type, 1, scratch),
                        parameter.range);
    }
    for (const FormulaRecord& formula : record.formulas) {
      recording.add_formula(read_formula(formula, scratch));
    }
    finish(recording);
    for (const ConstraintRecord& constraint : record.constraints) {
      require_sound(constraint.parameter < source_count(recording.data()),
                    "a range is for a parameter that is not there");
      recording.constrain({constraint.parameter, constraint.offset, &values_.type(constraint.part)},
                          constraint.range, constraint.owner);
    }
    return recording;
  }

  Formula read_formula(const FormulaRecord& record, Arena& scratch) {
    const auto part_of = [&](const SourceRecord& part) {
      return SourcePart{part.source, part.offset, &values_.type(part.type)};
    };
    Formula formula{.type = &values_.type(record.type), .text = values_.text(record.text)};
    formula.steps.reserve(record.steps.size());
    for (const StepRecord& step : record.steps) {
      const bool has_part = step.operation == FormulaOperation::source;
      formula.steps.push_back({step.operation, step.number,
                               has_part ? part_of(step.part) : SourcePart{}, step.key,
                               step.later_seed});
    }
    require_sound(record.default_of.size() <= 1, "a formula is the default of several values");
    if (!record.default_of.empty()) formula.default_of = part_of(record.default_of.front());
    if (record.weights.empty()) return formula;
    require_sound(record.weights.size() <= no_entity, "a pick has too many choices");
    const auto count = static_cast<std::uint32_t>(record.weights.size());
    const std::byte* const choices = values_.take_values(*formula.type, count, scratch);
    formula.choices.assign(choices, choices + std::size_t{count} * formula.type->size);
    formula.weights = record.weights;
    return formula;
  }

  void finish(Recording& recording) const {
    const Result<> finished = recording.finish();
    if (finished) return;
    const Error& error = finished.error();
    if (error.code == ErrorCode::invalid_argument) values_.refuse_value(error.message);
    refuse(error.code == ErrorCode::limit ? error.code : ErrorCode::damaged_bundle, error.message);
  }

  BufferData read_flat_buffer(const BufferRecord& record) {
    Recording recording = read_parameters(record);
    finish(recording);
    BufferData data = recording.take();
    data.storage = body_.storage;
    read_flat(values_, data);
    if (const Problem problem = check_defaults(data)) values_.refuse_value(*problem);
    return data;
  }

  BufferData read_command_buffer(const BufferRecord& record) {
    Recording recording = read_parameters(record);
    read_commands(values_, buffers_, metadata_.version, recording);
    check_limits(recording.data(), options_);  // The last checks take memory for each entity.
    finish(recording);
    if (const Result<> relative = require_relative(recording.data()); !relative) {
      damaged(relative.error().message);
    }
    return recording.take();
  }

  const Body& body_;
  const LoadOptions& options_;
  Budget budget_;
  Metadata metadata_;
  StreamReader stream_;
  ValueReader values_;
  std::vector<Buffer> buffers_;
};

}  // namespace

CheckedBundle read_bundle(const Registry& registry, const Body& body, const LoadOptions& options,
                          bool is_last_use) {
  return BundleReader(registry, body, options).read(is_last_use);
}

void check_limits(const BufferData& data, const LoadOptions& options) {
  if (data.entity_count > options.max_entities) {
    refuse(ErrorCode::limit, fmt::format("it has {} entities, past the limit of {}",
                                         data.entity_count, options.max_entities));
  }
  if (data.expanded_size > options.max_bytes) past_max_bytes("one instance", options.max_bytes);
}

}  // namespace prefab::detail
