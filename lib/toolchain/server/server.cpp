// One thread handles the messages in order. An edit only changes the open text. The project is
// loaded again once no message is waiting, or when a request needs it, so a burst of edits is
// checked once. Then the layers that have no open file are checked, one between any two messages.
#include <toolchain/server/server.hpp>

#include <algorithm>
#include <new>

#include <prefab/core/detail/files.hpp>
#include <toolchain/server/features.hpp>
#include <toolchain/server/places.hpp>

namespace prefab::server {
namespace {

constexpr std::chrono::milliseconds disk_interval{40};

bool lists(const Json& list, const char* word) {
  return list.is_array() && std::find(list.begin(), list.end(), word) != list.end();
}

class Server {
 public:
  Server(std::FILE* in, std::FILE* out, std::string_view version)
      : transport_(in, out), version_(version) {}

  bool run() {
    for (;;) {
      const bool has_work =
          stage_ == Stage::running && (needs_check_ || session_.has_unchecked_layers());
      const std::optional<Message> message =
          transport_.receive(has_work ? std::chrono::milliseconds(0) : disk_interval);
      if (message && message->method == "exit") return stage_ == Stage::shut_down;
      if (message) {
        handle(*message);
      } else if (stage_ == Stage::running) {
        guarded(std::nullopt, [&] {
          if (!refresh(false) && session_.has_unchecked_layers() && session_.check_next_layer())
            publish();
          return Json();
        });
      }
    }
  }

 private:
  enum class Stage { starting, running, shut_down };

  void notify(const char* method, Json params) {
    transport_.send({{"method", method}, {"params", std::move(params)}});
  }

  /// Sends what `work` gives, or why it failed. A notification has no id, so its failure is logged.
  template <class Work>
  void guarded(const std::optional<Json>& id, const Work& work) {
    Refusal refusal{Refusal::internal_error, {}};
    try {
      Json result = work();
      if (id) transport_.send({{"id", *id}, {"result", std::move(result)}});
      return;
    } catch (const Refusal& thrown) {
      refusal = thrown;
    } catch (const Json::exception& exception) {
      refusal = {Refusal::invalid_params, exception.what()};
    } catch (const std::exception& exception) {
      refusal.message = exception.what();
    }
    if (id)
      return transport_.send(
          {{"id", *id}, {"error", {{"code", refusal.code}, {"message", refusal.message}}}});
    notify("window/logMessage", {{"type", 1}, {"message", refusal.message}});
  }

  void handle(const Message& message) {
    if (message.method.empty() && !message.refusal) return;
    guarded(message.id, [&] {
      if (message.refusal) throw Refusal(*message.refusal);
      if (message.id) return answer(message);
      if (stage_ == Stage::running) take_notice(message.method, message.params);
      return Json();
    });
  }

  Json answer(const Message& request) {
    static const std::map<std::string_view, Json (*)(Session&, const Json&)> features{
        {"textDocument/completion", completion},
        {"textDocument/hover", hover},
        {"textDocument/definition", definition},
        {"textDocument/references", references},
        {"textDocument/prepareRename", prepare_rename},
        {"textDocument/rename", rename_symbol},
        {"textDocument/codeAction", quick_fixes},
        {"textDocument/documentSymbol", file_symbols},
        {"workspace/symbol", workspace_symbols}};
    if (stage_ == Stage::starting && request.method == "initialize")
      return initialize(request.params);
    if (stage_ == Stage::starting)
      throw Refusal{Refusal::not_initialized, "'initialize' must come first"};
    if (stage_ == Stage::shut_down)
      throw Refusal{Refusal::invalid_request, "only 'exit' may follow 'shutdown'"};
    if (request.method == "initialize")
      throw Refusal{Refusal::invalid_request, "'initialize' may come only once"};
    if (request.method == "shutdown") {
      stage_ = Stage::shut_down;
      return nullptr;
    }
    const auto feature = features.find(request.method);
    if (feature == features.end())
      throw Refusal{Refusal::unknown_method, "there is no method '" + request.method + "'"};
    const auto cancels_it = [&](const Message& later) {
      return later.method == "$/cancelRequest" && later.params.is_object() &&
             later.params.value("id", Json()) == *request.id;
    };
    if (transport_.is_waiting(cancels_it))
      throw Refusal{Refusal::cancelled, "the request was cancelled"};
    // Completion reads its own file afresh, so while the typing goes on the last project will do.
    const bool is_overtaken = feature->second == completion && has_loaded_ &&
                              transport_.is_waiting([](const Message& later) {
                                return later.method == "textDocument/didChange";
                              });
    if (!is_overtaken) refresh(true);
    session_.focus(request.params.contains("textDocument") ? file_in(request.params) : "");
    session_.warnings.clear();
    Json result = feature->second(session_, request.params);
    if (!session_.warnings.empty()) show_warnings();
    return result;
  }

  /// As one message, since each is a pop-up in some editors.
  void show_warnings() {
    constexpr std::size_t most_shown = 5;
    const std::vector<std::string>& warnings = session_.warnings;
    std::string text = warnings.front();
    for (std::size_t index = 1; index < std::min(warnings.size(), most_shown); ++index)
      text.append("\n").append(warnings[index]);
    if (warnings.size() > most_shown)
      text.append("\nand ").append(std::to_string(warnings.size() - most_shown)).append(" more");
    notify("window/showMessage", {{"type", 2}, {"message", text}});
  }

  void take_notice(const std::string& method, const Json& params) {
    const auto uri = [&]() -> const Json& { return params.at("textDocument").at("uri"); };
    if (method == "textDocument/didOpen") {
      session_.open(uri(), params.at("textDocument").at("text"));
    } else if (method == "textDocument/didChange") {
      session_.change(Session::name_of(uri()), params.at("contentChanges"));
    } else if (method == "textDocument/didClose") {
      session_.close(Session::name_of(uri()));
    } else if (method == "workspace/didChangeWatchedFiles") {
      session_.mark_stale();
    } else if (method != "initialized") {
      return;
    }
    needs_check_ = true;
  }

  Json initialize(const Json& params) {
    const auto said = [&](const char* path) {
      return params.value(Json::json_pointer(path), Json());
    };
    Json uris = Json::array();
    for (const Json& folder : said("/workspaceFolders")) uris.push_back(folder.at("uri"));
    if (uris.empty() && said("/rootUri").is_string()) uris.push_back(said("/rootUri"));
    if (uris.empty() && said("/rootPath").is_string())
      uris.push_back(uri_of_path(said("/rootPath").get<std::string>()));
    for (const Json& uri : uris) {
      const std::string name = Session::name_of(uri);
      if (!name.empty())
        session_.folders.push_back((prefab::detail::from_utf8(name) / "").parent_path());
    }
    constexpr std::array<const char*, 3> encodings{"utf-8", "utf-16", "utf-32"};
    Abilities& client = session_.client;
    for (const Json& offered : said("/capabilities/general/positionEncodings")) {
      const auto known = std::find(encodings.begin(), encodings.end(), offered);
      if (known == encodings.end()) continue;
      client.units = static_cast<Units>(known - encodings.begin());
      break;
    }
    client.shows_markdown =
        lists(said("/capabilities/textDocument/hover/contentFormat"), "markdown");
    client.shows_notes =
        said("/capabilities/textDocument/publishDiagnostics/relatedInformation") == true;
    client.shows_nested_symbols =
        said("/capabilities/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true;
    const bool prepares = said("/capabilities/textDocument/rename/prepareSupport") == true;
    const bool takes_fixes =
        said("/capabilities/textDocument/codeAction/codeActionLiteralSupport").is_object();
    stage_ = Stage::running;
    return {{"serverInfo", {{"name", "prefabc"}, {"version", version_}}},
            {"capabilities",
             {{"positionEncoding", encodings[static_cast<std::size_t>(client.units)]},
              {"textDocumentSync", {{"openClose", true}, {"change", 2}}},
              {"completionProvider", {{"triggerCharacters", Json::array({"$", "/", "<"})}}},
              {"hoverProvider", true},
              {"definitionProvider", true},
              {"referencesProvider", true},
              {"renameProvider", prepares ? Json{{"prepareProvider", true}} : Json(true)},
              {"codeActionProvider", takes_fixes},
              {"documentSymbolProvider", true},
              {"workspaceSymbolProvider", true}}}};
  }

  /// Loads the project if anything has changed, and returns whether it did.
  bool refresh(bool is_thorough) {
    needs_check_ = false;
    if (!session_.is_stale(is_thorough)) return false;
    session_.load();
    has_loaded_ = true;
    publish();
    return true;
  }

  /// Sends the diagnostics that have changed.
  void publish() {
    std::map<std::string, Json> now = diagnostics_by_file(session_);
    for (const auto& [name, earlier] : published_) now.try_emplace(name, Json::array());
    for (const auto& [name, diagnostics] : now) {
      const auto earlier = published_.find(name);
      // An edit moves an open file's diagnostics along with its text, so those are always sent.
      if (earlier != published_.end() && earlier->second == diagnostics &&
          session_.open_text(name) == nullptr)
        continue;
      if (!name.empty())
        notify("textDocument/publishDiagnostics",
               {{"uri", session_.uri_of(name)}, {"diagnostics", diagnostics}});
      if (name.empty() && !diagnostics.empty())
        notify("window/showMessage", {{"type", 2}, {"message", diagnostics.front()}});
    }
    std::erase_if(now, [](const auto& file) { return file.second.empty(); });
    published_ = std::move(now);
  }

  Transport transport_;
  std::string_view version_;
  Session session_;
  Stage stage_ = Stage::starting;
  bool needs_check_ = false;
  bool has_loaded_ = false;
  std::map<std::string, Json> published_;
};

}  // namespace

bool serve(std::FILE* in, std::FILE* out, std::string_view version) {
  return Server(in, out, version).run();
}

}  // namespace prefab::server
