#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include <prefab/core/result.hpp>

namespace prefab::test {

/// Holds if `result` is an error with this code, whose message contains `words`.
template <class T>
testing::AssertionResult fails_with(const Result<T>& result, ErrorCode code,
                                    std::string_view words = "") {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  if (error.code == code && error.message.find(words) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "error " << static_cast<int>(error.code) << ": " << error.message;
}

}  // namespace prefab::test
