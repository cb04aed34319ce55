#include <prefab/bundle/detail/refusal.hpp>

namespace prefab::detail {

void refuse(ErrorCode code, std::string_view problem) {
  throw Exception({code, std::string(problem)});
}

void damaged(std::string_view problem) { refuse(ErrorCode::damaged_bundle, problem); }

Error explain_refusal(const Error& error) {
  switch (error.code) {
    case ErrorCode::damaged_bundle: return {error.code, "the bundle is damaged: " + error.message};
    case ErrorCode::stale_bundle:
      return {error.code,
              "the bundle is stale: " + error.message +
                  "; compile it again, or rebuild the game if that has the older schema"};
    default: return error;
  }
}

}  // namespace prefab::detail
