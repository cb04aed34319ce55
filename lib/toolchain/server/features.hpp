// What the server answers. Each of these takes a request's parameters, and gives its result.
#pragma once

#include <map>
#include <string>

#include <toolchain/server/session.hpp>

namespace prefab::server {

Json completion(Session& session, const Json& params);
Json hover(Session& session, const Json& params);
Json definition(Session& session, const Json& params);
Json references(Session& session, const Json& params);
Json prepare_rename(Session& session, const Json& params);
Json rename_symbol(Session& session, const Json& params);
Json quick_fixes(Session& session, const Json& params);
Json file_symbols(Session& session, const Json& params);
Json workspace_symbols(Session& session, const Json& params);

/// By the names of the files that have any. Those of no file are under the empty name, as text.
std::map<std::string, Json> diagnostics_by_file(Session& session);

}  // namespace prefab::server
