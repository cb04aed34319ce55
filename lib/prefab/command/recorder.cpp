#include <prefab/command/recorder.hpp>

namespace prefab {

Result<Buffer> Recorder::seal() && {
  const Result<> checked = recording_.finish();
  detail::BufferData data = recording_.take();
  if (!checked) return checked.error();
  return make_buffer(std::move(data));
}

}  // namespace prefab
