#include <prefab/command/recorder.hpp>

namespace prefab {

EntityRecorder& EntityRecorder::set_enabled(bool is_enabled) {
  recording_->extension(entity_, detail::set_enabled_extension,
                        recording_->data().registry->find("bool").value(),
                        detail::bytes_of(is_enabled));
  return *this;
}

Result<Buffer> Recorder::seal() && {
  const Result<> checked = recording_.finish();
  detail::BufferData data = recording_.take();
  if (!checked) return checked.error();
  return make_buffer(std::move(data));
}

}  // namespace prefab
