#include <toolchain/syntax/reporter.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include <toolchain/syntax/limits.hpp>

namespace prefab::toolchain {

Problem& Problem::help(std::string text) {
  advice = std::move(text);
  return *this;
}

Problem& Problem::note(Location other, std::string text) {
  if (other && other != where) notes.emplace_back(other, std::move(text));
  return *this;
}

Problem& Reporter::error(Location where, std::string message) {
  return add({Severity::error, where, std::move(message)});
}

Problem& Reporter::warning(Location where, std::string message) {
  return add({Severity::warning, where, std::move(message)});
}

void Reporter::add_all(const Reporter& other) {
  for (const Problem& problem : other.problems_) add(problem);
}

Problem& Reporter::add(Problem problem) {
  if (intercept && !intercept(problem)) return discarded_ = {};
  std::size_t& count = problem.severity == Severity::error ? errors_ : warnings_;
  if (count > max_diagnostics || !seen_.emplace(problem.where, problem.message).second) {
    return discarded_ = {};
  }
  ++count;
  return problems_.emplace_back(std::move(problem));
}

std::vector<Diagnostic> Reporter::diagnostics(
    std::span<const std::shared_ptr<const SourceText>> sources) const {
  const auto span_of = [&](Location where, std::uint32_t size = 0) {
    return where ? sources[where.file - 1]->span_of(where.offset, size) : SourceSpan{};
  };
  std::vector<Diagnostic> result;
  for (const Problem& problem : problems_) {
    Diagnostic diagnostic{problem.severity, span_of(problem.where, problem.size), problem.message,
                          problem.advice};
    for (const auto& [place, text] : problem.notes)
      diagnostic.notes.push_back({span_of(place), text});
    result.push_back(std::move(diagnostic));
  }
  std::sort(result.begin(), result.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.span.file, a.span.line, a.span.column, a.message) <
           std::tie(b.span.file, b.span.line, b.span.column, b.message);
  });
  if (std::max(errors_, warnings_) > max_diagnostics) {
    result.push_back(
        {Severity::warning,
         {},
         fmt::format("there are over {} diagnostics; any more are left out", max_diagnostics)});
  }
  return result;
}

void add_error(Report& report, const Error& error, std::string help) {
  report.status = error.code == ErrorCode::io ? Status::unreadable : Status::invalid;
  report.diagnostics.push_back({.message = error.message, .help = std::move(help)});
}

}  // namespace prefab::toolchain
