#include <prefab/bundle/detail/bundle_reader.hpp>

#include <fmt/format.h>

#include <mutex>

#include <prefab/bundle/detail/command_reader.hpp>
#include <prefab/bundle/detail/flat_reader.hpp>
#include <prefab/command/detail/constraints.hpp>
#include <prefab/command/detail/draft.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// A flat buffer that takes more of the streams than this is built at once: it is seldom one of
/// thousands, and reading it twice would cost more than keeping it.
constexpr std::size_t largest_deferred = std::size_t{16} << 10U;

/// Reads and checks every buffer. It drops the small ones again, since the pages that they would
/// fill cost more than all their checks, and lives on to read each once more when it is needed.
class BundleReader final : public DeferredBuffers {
 public:
  BundleReader(const Registry& registry, const Body& body, const LoadOptions& options)
      : storage_(body.storage),
        budget_(options.max_bytes),
        metadata_(read_metadata(body.metadata, body.header.version, budget_)),
        stream_(body.streams),
        values_(registry, metadata_, stream_, budget_, options.streamed) {
    metadata_.types = std::vector<TypeRecord>();
    metadata_.texts = std::vector<std::string_view>();
  }

  void allow_changing_the_stream() { values_.allow_changing_the_stream(); }

  /// `self` owns this reader.
  CheckedBundle read(const std::shared_ptr<DeferredBuffers>& self, const LoadOptions& options) {
    read_buffers(options);
    CheckedBundle bundle{.assets = values_.assets()};
    bundle.streamed = values_.streamed();
    bundle.prefabs.reserve(metadata_.prefabs.size());
    std::string_view previous;
    for (const auto& [name, number] : metadata_.prefabs) {
      require_sound(previous < name, "its prefabs' names are empty, not sorted, or not unique");
      require_sound(number < buffers_.size(), "a prefab names a buffer that is not there");
      bundle.prefabs.push_back({values_.registry().prefab(name), is_built(number)
                                                                     ? stored(buffers_[number])
                                                                     : StoredBuffer{self, number}});
      previous = name;
    }
    check_order(metadata_.layer);
    if (!options.detail.ignore_bases) bundle.layer = std::move(metadata_.layer);
    values_.start_rereading();
    return bundle;
  }

  Buffer get(std::uint32_t number) override {
    const std::scoped_lock lock(mutex_);
    if (!is_built(number)) {
      stream_ = starts_[number];
      buffers_[number] =
          seal(read_flat_buffer(metadata_.buffers[number].unpack(metadata_.version)));
    }
    return buffers_[number];
  }

 private:
  bool is_built(std::uint32_t number) const { return owner_of(buffers_[number]) != nullptr; }

  void read_buffers(const LoadOptions& options) {
    const std::vector<PackedBufferRecord>& records = metadata_.buffers;
    std::size_t may_be_called = records.size();
    while (may_be_called != 0 && records[may_be_called - 1].form() == BufferForm::flat)
      --may_be_called;
    buffers_.reserve(records.size());
    starts_.reserve(records.size());
    for (const PackedBufferRecord& packed : records) {
      const BufferRecord record = packed.unpack(metadata_.version);
      within([&] { return "in " + describe_next_buffer(); },
             [&] { add_buffer(record, options, buffers_.size() < may_be_called); });
    }
    require_sound(stream_.left() == 0, "there are bytes left over after its last buffer");
  }

  std::string describe_next_buffer() const {
    for (const PrefabRecord& prefab : metadata_.prefabs) {
      if (prefab.buffer == buffers_.size()) return "the prefab " + quote(prefab.name);
    }
    return fmt::format("sub-buffer {}", buffers_.size());
  }

  void add_buffer(const BufferRecord& record, const LoadOptions& options, bool may_be_called) {
    starts_.push_back(stream_);
    BufferData data = record.form == BufferForm::flat ? read_flat_buffer(record)
                                                      : read_command_buffer(record, options);
    check_limits(data, options);
    // A caller takes these two over from its callees, at the cost of a few bytes in the file.
    budget_.spend(sizeof(BufferData) + data.extensions.size() * sizeof(ExtensionUse));
    for (const Constraint& constraint : data.constraints)
      budget_.spend(sizeof(Constraint) + constraint.owner.size());
    for (const Formula& formula : data.formulas) {
      budget_.spend(weight_of(formula));
      for (const Constraint& constraint : formula.constraints)
        budget_.spend(sizeof(Constraint) + constraint.owner.size());
    }
    const bool is_deferred = !may_be_called && data.old_names.of_prefab.empty() &&
                             starts_.back().left() - stream_.left() <= largest_deferred;
    if (is_deferred) {
      spare_ = std::move(*data.flat);
      buffers_.emplace_back(nullptr);
      return;
    }
    Buffer buffer = seal(std::move(data));
    if (has_sets_in_unions(data_of(buffer))) {
      budget_.spend(data_of(buffer).expanded_size);
      if (const Problem problem = check_sets_in_unions(data_of(buffer)))
        values_.refuse_value(*problem);
    }
    buffers_.push_back(std::move(buffer));
  }

  static void complete(const BufferRecord& record, BufferData& data) {
    for (const std::string& name : record.old_names.of_prefab)
      require_sound(!name.empty(), "an old name is empty");
    for (const OldNames::OfEntity& old : record.old_names.of_entities)
      require_sound(old.entity < data.entity_count,
                    "an old name is of an entity that is not there");
    data.old_names = record.old_names;
    complete_commands(data);
  }

  Buffer seal(BufferData&& data) const {
    if (data.flat) data.storage = storage_;
    if (values_.streamed() != nullptr) data.streamed.push_back(values_.streamed());
    return seal_buffer(std::move(data));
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
    BufferData data{.registry = &values_.registry()};
    if (!record.parameters.empty() || !record.formulas.empty() || !record.constraints.empty()) {
      Recording recording = read_parameters(record);
      finish(recording);
      data = recording.take();
    }
    read_flat(values_, data, std::move(spare_));
    if (const Problem problem = check_defaults(data)) values_.refuse_value(*problem);
    complete(record, data);
    return data;
  }

  BufferData read_command_buffer(const BufferRecord& record, const LoadOptions& options) {
    Recording recording = read_parameters(record);
    read_commands(values_, buffers_, metadata_.version, recording);
    check_limits(recording.data(), options);  // The last checks take memory for each entity.
    finish(recording);
    if (const Result<> relative = require_relative(recording.data()); !relative) {
      damaged(relative.error().message);
    }
    BufferData data = recording.take();
    complete(record, data);
    return data;
  }

  std::shared_ptr<const void> storage_;
  Budget budget_;
  LoadedMetadata metadata_;
  StreamReader stream_;
  ValueReader values_;
  std::vector<Buffer> buffers_;       // Null while one is deferred.
  std::vector<StreamReader> starts_;  // Of each.
  Flat spare_;
  std::mutex mutex_;
};

}  // namespace

CheckedBundle read_bundle(const Registry& registry, const Body& body, const LoadOptions& options,
                          bool is_last_use) {
  const auto reader = std::make_shared<BundleReader>(registry, body, options);
  if (is_last_use && body.header.compression != Compression::none)
    reader->allow_changing_the_stream();
  return reader->read(reader, options);
}

void check_limits(const BufferData& data, const LoadOptions& options) {
  if (data.entity_count > options.max_entities) {
    refuse(ErrorCode::limit, fmt::format("it has {} entities, past the limit of {}",
                                         data.entity_count, options.max_entities));
  }
  if (data.expanded_size > options.max_bytes) past_max_bytes("one instance", options.max_bytes);
}

}  // namespace prefab::detail
