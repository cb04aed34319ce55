#pragma once

#include <span>
#include <string>
#include <string_view>

#include <prefab/core/result.hpp>

namespace prefab::detail {

struct ProcessOutput {
  int status = 0;  ///< Not zero if the program failed or was killed.
  std::string out;
  std::string errors;
};

/// Runs a program from the PATH and waits for it. No shell is involved: `arguments`, which are
/// UTF-8 and start with the program's name, reach it exactly as they are. Fails only if it cannot
/// be started. It gets this program's environment, without the variables named in `unset`.
Result<ProcessOutput> run_process(std::span<const std::string> arguments,
                                  std::string_view input = {},
                                  std::span<const std::string_view> unset = {});

}  // namespace prefab::detail
