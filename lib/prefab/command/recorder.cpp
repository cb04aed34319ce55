#include <prefab/command/recorder.hpp>

namespace prefab {

EntityRange Recorder::call(const Buffer& callee, const CallOptions& options) {
  const EntityRange entities =
      options.entities ? *options.entities : reserve(callee.entity_count());
  if (entities.count == callee.entity_count()) {
    recording_.call(callee, entities.first, options.parent, options.args, options.forwards);
  } else {
    recording_.fail("a call is given " + std::to_string(entities.count) +
                    " entities to fill, not " + std::to_string(callee.entity_count()));
  }
  return entities;
}

EntityRange Recorder::call(Prefab callee, const CallOptions& options) {
  const Result<Buffer> buffer = callee.buffer();
  if (buffer) {
    const bool was_sound = !recording_.has_failed();
    const EntityRange entities = call(*buffer, options);
    if (was_sound && recording_.has_failed()) recording_.blame(callee.name());
    return entities;
  }
  recording_.fail(buffer.error().message, buffer.error().code);
  // Sealing will report that. Until then the caller can go on to use the root.
  return options.entities ? *options.entities : reserve(1);
}

Result<Buffer> Recorder::seal() && {
  const Result<> checked = recording_.finish();
  detail::BufferData data = recording_.take();
  if (!checked) return checked.error();
  return make_buffer(std::move(data));
}

}  // namespace prefab
