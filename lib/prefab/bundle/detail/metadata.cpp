#include <prefab/bundle/detail/metadata.hpp>

#include <cereal/archives/portable_binary.hpp>

#include <algorithm>
#include <cmath>

#include <sstream>

#include <type_traits>
#include <utility>
#include <variant>

#include <prefab/core/detail/bytes.hpp>
#include <prefab/core/detail/sizes.hpp>
#include <prefab/schema/detail/text.hpp>

namespace prefab::detail {
namespace {

/// Gives a record's members to `use` in the file's order, for writing and for reading.
template <class Record, class Use>
void for_members(Record& record, Use& use) {
  using Plain = std::remove_const_t<Record>;
  const auto each = [&](auto&... members) { (use(members), ...); };
  if constexpr (std::is_same_v<Plain, Range>) {
    each(record.min, record.max);
  } else if constexpr (std::is_same_v<Plain, Enumerator>) {
    each(record.name, record.value);
  } else if constexpr (std::is_same_v<Plain, FieldRecord>) {
    each(record.name, record.type, record.offset, record.range);
  } else if constexpr (std::is_same_v<Plain, TypeRecord>) {
    each(record.name, record.kind, record.role, record.storage, record.size, record.integer,
         record.fields, record.enumerators);
  } else if constexpr (std::is_same_v<Plain, ListRecord>) {
    each(record.type, record.count);
  } else if constexpr (std::is_same_v<Plain, ParameterRecord>) {
    each(record.name, record.type, record.range);
  } else if constexpr (std::is_same_v<Plain, ConstraintRecord>) {
    each(record.parameter, record.offset, record.part, record.range, record.owner);
  } else if constexpr (std::is_same_v<Plain, SourceRecord>) {
    each(record.source, record.offset, record.type);
  } else if constexpr (std::is_same_v<Plain, StepRecord>) {
    each(record.operation);
    if (record.operation == FormulaOperation::number) each(record.number);
    if (record.operation == FormulaOperation::source) each(record.part);
    if (record.operation == FormulaOperation::chance) each(record.key, record.later_seed);
  } else if constexpr (std::is_same_v<Plain, FormulaRecord>) {
    each(record.type, record.text, record.steps, record.weights, record.default_of);
  } else if constexpr (std::is_same_v<Plain, OldNames>) {
    each(record.of_prefab, record.of_parameters, record.of_entities);
  } else if constexpr (std::is_same_v<Plain, OldNames::OfParameter>) {
    each(record.name, record.present);
  } else if constexpr (std::is_same_v<Plain, OldNames::OfEntity>) {
    each(record.name, record.entity);
  } else if constexpr (std::is_same_v<Plain, BufferRecord>) {
    each(record.form, record.parameters, record.constraints);
    if (use.version >= 2) each(record.formulas, record.old_names);
  } else if constexpr (std::is_same_v<Plain, PrefabRecord>) {
    each(record.name, record.buffer);
  } else if constexpr (std::is_same_v<Plain, Fingerprint>) {
    each(record.of, record.name, record.value);
  } else if constexpr (std::is_same_v<Plain, SourceFileRecord>) {
    each(record.name, record.is_table, record.size);
  } else {
    each(record.types, record.references, record.texts, record.lists, record.buffers,
         record.prefabs);
    if (use.version >= 2) each(record.layer.needs, record.layer.gives, record.layer.removed);
  }
}

class MetadataWriter {
 public:
  std::uint32_t version = 0;

  std::string take() { return std::move(stream_).str(); }

  template <class T>
  void operator()(const T& value) {
    if constexpr (std::is_class_v<T>) {
      for_members(value, *this);
    } else {
      archive_(value);
    }
  }

  template <class T>
  void operator()(const std::vector<T>& items) {
    archive_(std::uint64_t{items.size()});
    for (const T& item : items) (*this)(item);
  }

  void operator()(const std::string& text) { (*this)(std::string_view(text)); }
  void operator()(std::string_view text) {
    if (!is_utf8(text)) refuse(ErrorCode::invalid_argument, quote(text) + " is not UTF-8");
    archive_(std::uint64_t{text.size()}, cereal::binary_data(text.data(), text.size()));
  }

  void operator()(const std::optional<Number>& bound) {
    archive_(static_cast<std::uint8_t>(bound ? bound->value.index() + 1 : 0));
    if (bound) std::visit([&](auto number) { archive_(number); }, bound->value);
  }

 private:
  std::ostringstream stream_;
  cereal::PortableBinaryOutputArchive archive_{stream_};
};

/// Reads what cereal wrote, in place. Its own containers would allocate whatever a length says.
class MetadataReader {
 public:
  MetadataReader(std::span<const std::byte> bytes, Budget& budget)
      : rest_(bytes), budget_(budget) {}

  std::uint32_t version = 0;

  bool at_end() const { return rest_.empty(); }

  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_class_v<T>) {
      for_members(value, *this);
    } else {
      value = read<T>();
      if constexpr (std::is_enum_v<T>) {
        require_sound(is_known(value),
                      "its metadata has an unknown kind, role, storage, form or step");
      }
    }
  }

  template <class T>
  void operator()(std::vector<T>& items) {
    const std::size_t count = read_length();
    budget_.spend(std::uint64_t{count} * sizeof(T));
    items.reserve(std::min<std::size_t>(count, 1U << 14U));  // The count may still be a lie.
    while (items.size() < count) (*this)(items.emplace_back());
  }

  void operator()(PackedBufferRecord& packed) {
    const std::span<const std::byte> start = rest_;
    BufferRecord record;
    (*this)(record);
    packed.bytes = start.first(start.size() - rest_.size());
  }
  void operator()(std::string& text) {
    std::string_view view;
    (*this)(view);
    text = view;
  }
  void operator()(std::string_view& text) {
    const std::size_t length = read_length();
    text = {objects_at<char>(take(length)), length};
    require_sound(is_utf8(text), "its metadata has text that is not UTF-8");
  }

  void operator()(std::optional<Number>& bound) {
    switch (read<std::uint8_t>()) {
      case 0: return;
      case 1: bound = read<std::int64_t>(); return;
      case 2: bound = read<std::uint64_t>(); return;
      case 3: bound = read<double>(); break;
      default: damaged("its metadata has a bound of an unknown type");
    }
    require_sound(!std::isnan(std::get<double>(bound->value)), "a bound is not a number");
  }

 private:
  static bool is_known(Kind kind) { return kind >= Kind::enumeration && kind <= Kind::variant; }
  static bool is_known(Fingerprint::Of of) { return of <= Fingerprint::Of::oldest_name; }
  static bool is_known(Role role) { return role <= Role::event; }
  static bool is_known(Storage storage) { return storage <= Storage::gapped; }
  static bool is_known(FormulaOperation operation) { return operation <= FormulaOperation::clamp; }
  static bool is_known(BufferForm form) { return form <= BufferForm::flat; }

  const std::byte* take(std::size_t size) {
    require_sound(size <= rest_.size(), "its metadata ends too soon");
    return std::exchange(rest_, rest_.subspan(size)).data();
  }

  template <class T>
  T read() {
    return load<T>(take(sizeof(T)));
  }

  std::size_t read_length() {
    const auto length = read<std::uint64_t>();
    require_sound(length <= rest_.size(), "a length reaches past the end of its metadata");
    return to_size(length);
  }

  std::span<const std::byte> rest_;
  Budget& budget_;
};

template <class Record>
std::string write_record(const Record& record, std::uint32_t version) {
  MetadataWriter writer;
  writer.version = version;
  writer(record);
  return writer.take();
}

template <class Record>
Record read_record(std::span<const std::byte> bytes, std::uint32_t version, Budget& budget) {
  require_sound(!bytes.empty() && bytes[0] == std::byte{1}, "its metadata is not little-endian");
  MetadataReader reader(bytes.subspan(1), budget);
  Record record;
  reader.version = version;
  reader(record);
  require_sound(reader.at_end(), "there are bytes left over after its metadata");
  return record;
}

}  // namespace

BufferRecord PackedBufferRecord::unpack(std::uint32_t version) const {
  Budget spent_already(~std::uint64_t{0});
  MetadataReader reader(bytes, spent_already);
  reader.version = version;
  BufferRecord record;
  reader(record);
  return record;
}

std::string write_metadata(const Metadata& metadata) {
  return write_record(metadata, metadata.version);
}

LoadedMetadata read_metadata(std::span<const std::byte> bytes, std::uint32_t version,
                             Budget& budget) {
  auto metadata = read_record<LoadedMetadata>(bytes, version, budget);
  metadata.version = version;
  return metadata;
}

std::string write_source_files(const std::vector<SourceFileRecord>& files) {
  return write_record(files, 2);
}

std::vector<SourceFileRecord> read_source_files(std::span<const std::byte> bytes, Budget& budget) {
  return read_record<std::vector<SourceFileRecord>>(bytes, 2, budget);
}

}  // namespace prefab::detail
