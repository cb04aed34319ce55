#pragma once

#include <exception>
#include <new>

#include <prefab/core/result.hpp>

namespace prefab::detail {

/// Calls the game's code, which returns a `Result`, and turns whatever it throws into an error.
template <class Work>
auto guarded(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const Exception& exception) {
    return exception.error();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::exception& exception) {
    return Error{ErrorCode::failed, exception.what()};
  } catch (...) {
    return Error{ErrorCode::failed, "something was thrown that is not a std::exception"};
  }
}

}  // namespace prefab::detail
