// From a request to a place in the project, and from a place to a stretch of text.
#pragma once

#include <optional>

#include <toolchain/review/uses.hpp>
#include <toolchain/server/session.hpp>

namespace prefab::server {

/// The name of the file that a request is about.
std::string file_in(const Json& params);
/// A request's place in one of the project's files. It is nowhere in any other file.
toolchain::Location place_of(const Session& session, const Json& params);
std::optional<review::Named> named_in(const Session& session, const Json& params);

/// The scalar that starts there.
toolchain::TextRange scalar_range(const toolchain::Project& project, toolchain::Location where);
toolchain::TextRange range_of(const toolchain::Project& project, const toolchain::Use& use);
toolchain::TextRange range_of(const toolchain::SourceSpan& span,
                              const toolchain::SourceText& source);

}  // namespace prefab::server
