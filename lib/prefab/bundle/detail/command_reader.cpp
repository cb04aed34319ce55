#include <prefab/bundle/detail/command_reader.hpp>

namespace prefab::detail {
namespace {

Entity entity_numbered(std::uint32_t number) {
  return number == no_entity ? Entity{} : relative_entity(number);
}

class CommandReader {
 public:
  CommandReader(ValueReader& values, std::span<const Buffer> earlier, std::uint32_t version,
                Recording& recording)
      : values_(values),
        stream_(values.stream()),
        earlier_(earlier),
        version_(version),
        recording_(recording) {}

  void read() {
    for (auto left = stream_.take<std::uint64_t>(); left != 0; --left) {
      const auto record = stream_.take<CommandRecord>();
      require_sound(record.operation <= static_cast<std::uint16_t>(Operation::call),
                    "a command has an unknown operation");
      const auto operation = static_cast<Operation>(record.operation);
      if (operation == Operation::argument) {
        const Type& type = values_.type(record.type);
        arguments_.push_back({record.number, &type, take_value(type)});
      } else if (operation == Operation::patch_parameter) {
        patch(record);
      } else {
        require_sound(operation == Operation::call || arguments_.empty(), no_call);
        run(operation, record);
        scratch_.clear();
      }
    }
    require_sound(arguments_.empty(), no_call);
  }

 private:
  /// An argument, kept until the call says whose parameter it is for.
  struct PendingArgument {
    std::uint32_t parameter;
    const Type* type;
    const std::byte* value;
    std::vector<Forward> forwards = {};
  };

  const std::byte* take_value(const Type& type) { return values_.take_values(type, 1, scratch_); }

  void run(Operation operation, const CommandRecord& record) {
    switch (operation) {
      case Operation::reserve: recording_.reserve(record.number); return;
      case Operation::bind: entity_ = entity_numbered(record.number); return;
      case Operation::name: {
        const std::span<const char> letters = stream_.take_all<char>(record.number);
        return recording_.name(entity_, {letters.data(), letters.size()});
      }
      case Operation::destroy: return recording_.destroy(entity_);
      case Operation::set_parent:
        return recording_.set_parent(entity_, entity_numbered(record.number));
      case Operation::call: return call(record);
      default: return run_typed(operation, record, values_.type(record.type));
    }
  }

  void run_typed(Operation operation, const CommandRecord& record, const Type& type) {
    switch (operation) {
      case Operation::add: return recording_.add(entity_, &type, take_value(type), false);
      case Operation::set: return set(type, record.offset, values_.type(record.extra));
      case Operation::remove: return recording_.remove(entity_, &type);
      case Operation::raise: return recording_.raise(entity_, &type, take_value(type));
      case Operation::extension:
        return recording_.extension(entity_, values_.text(record.extra).view(), &type,
                                    take_value(type));
      default: damaged("it has a command that is never stored");
    }
  }

  void set(const Type& type, std::uint32_t offset, const Type& part) {
    const std::byte* value = take_value(part);
    if (const Problem problem = check_ranges_around(type, nullptr, offset, part, value)) {
      values_.refuse_value(type.name + *problem);
    }
    recording_.set(entity_, type, offset, &part, part.size, value);
  }

  void patch(const CommandRecord& record) {
    const std::vector<ParameterInfo>& parameters = recording_.data().parameters;
    // What is forwarded to a call is an argument, never a formula's result.
    require_sound(
        record.number < (arguments_.empty() ? source_count(recording_.data()) : parameters.size()),
        "a patch names a parameter that is not there");
    const Type* part = &values_.type(record.type);
    if (arguments_.empty()) {
      recording_.bind(entity_);
      recording_.patch_source(record.offset, record.number, part, record.extra);
    } else {
      arguments_.back().forwards.push_back(
          {{}, parameters[record.number], part, record.offset, record.extra});
    }
  }

  void call(const CommandRecord& record) {
    require_sound(record.number < earlier_.size(),
                  "it calls a buffer that does not come before it");
    const Buffer& callee = earlier_[record.number];
    Arguments arguments;
    std::vector<Forward> forwards;
    for (const PendingArgument& pending : arguments_) {
      require_sound(pending.parameter < callee.parameters().size() &&
                        callee.parameters()[pending.parameter].type == pending.type,
                    "an argument is for no parameter of its type");
      const ParameterId& parameter = callee.parameters()[pending.parameter];
      arguments.push_back(Argument::one(parameter, pending.value));
      for (const Forward& forward : pending.forwards) forwards.emplace_back(forward).to = parameter;
    }
    arguments_.clear();
    const auto first = stream_.take<std::uint32_t>();
    std::optional<std::uint64_t> seed;
    if (version_ >= 2 && record.offset != 0) seed = stream_.take<std::uint64_t>();
    recording_.call(callee, first, entity_numbered(record.extra), arguments, forwards, seed);
  }

  static constexpr const char* no_call = "an argument is not followed by a call";

  ValueReader& values_;
  StreamReader& stream_;
  std::span<const Buffer> earlier_;
  std::uint32_t version_;
  Recording& recording_;
  Entity entity_;
  Arena scratch_;
  std::vector<PendingArgument> arguments_;
};

}  // namespace

void read_commands(ValueReader& values, std::span<const Buffer> earlier, std::uint32_t version,
                   Recording& recording) {
  CommandReader(values, earlier, version, recording).read();
}

}  // namespace prefab::detail
