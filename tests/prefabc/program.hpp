// Runs the built prefabc as a user would, in a folder of the test's own.
#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include <prefab/core/detail/files.hpp>

namespace prefab::test {

struct Outcome {
  int status;  ///< The exit status, or -1 after a signal.
  std::string out;
  std::string errors;
};

class Program : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = (std::filesystem::temp_directory_path() / "prefabc-XXXXXX").string();
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    scratch_ = std::filesystem::canonical(pattern);
    folder_ = scratch_ / "project";
    write("schemas/types.yaml", "components: {Sprite: {fields: {image: asset}}}\n");
    write("prefabs/lamp.yaml", "prefabs: {Lamp: {components: {Sprite: {image: art/lamp.png}}}}\n");
  }
  void TearDown() override { std::filesystem::remove_all(scratch_); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << text;
  }
  std::string read(const std::string& name) const {
    return detail::read_file(folder_ / name, std::size_t{1} << 26U).value();
  }

  /// `prepare` runs in the new process, just before the program starts.
  Outcome run(std::vector<std::string> arguments, const std::function<void()>& prepare = {}) const {
    arguments.insert(arguments.begin(), PREFABC_PATH);
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      std::filesystem::current_path(folder_);
      dup2(creat("../out", 0600), STDOUT_FILENO);
      dup2(creat("../errors", 0600), STDERR_FILENO);
      if (prepare) prepare();
      execv(words[0], words.data());
      _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../errors")};
  }

  std::filesystem::path scratch_;
  std::filesystem::path folder_;
};

inline testing::AssertionResult exits_with(const Outcome& outcome, int status,
                                           const std::string& words = "") {
  if (outcome.status == status && outcome.errors.find(words) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "it exited with " << outcome.status << ": " << outcome.errors;
}

}  // namespace prefab::test
