#include "tools/view/server/board.hpp"

#include "core/base/error.hpp"
#include "tools/view/server/files.hpp"

namespace scree::view {
namespace {

Json remark_at(const Location& location, const std::string& message) {
  return {{"message", message},
          {"file", location.file},
          {"path", Files::full_name(location.file)},
          {"line", location.line},
          {"column", location.column}};
}

}  // namespace

std::string event_text(const std::string& event, Json data) {
  data["event"] = event;
  return text_of(data);
}

Json json_of(const Faults& faults) {
  Json list = Json::array();
  for (const Diagnostic& fault : faults) {
    Json& json = list.emplace_back(remark_at(fault.location, fault.message));
    json["hint"] = fault.hint;
    json["is_error"] = fault.severity == Diagnostic::Severity::Error;
    json["notes"] = Json::array();
    for (const auto& [location, message] : fault.notes) json["notes"].push_back(remark_at(location, message));
  }
  return list;
}

Faults faults_of(FunctionRef<void()> work) {
  try {
    work();
    return {};
  } catch (const Canceled&) {
    throw;
  } catch (const GraphError& problem) {
    return problem.diagnostics;
  } catch (const Error& problem) {
    return {{{}, problem.what(), problem.hint()}};
  } catch (const std::bad_alloc&) {
    return {{{}, "there is not enough memory"}};
  } catch (const std::exception& problem) {
    return {{{}, problem.what()}};
  }
}

void Board::post(const std::string& event, Json data) {
  std::string text = event_text(event, std::move(data));
  const std::lock_guard lock(mutex_);
  auto state = std::ranges::find(states_, event, &decltype(states_)::value_type::first);
  if (state == states_.end()) state = states_.insert(state, {event, ""});
  if (state->second == text) return;
  for (const Send* send : tabs_) (*send)(text, false);
  state->second = std::move(text);
}

void Board::announce(const std::string& event, Json data) {
  const std::string text = event_text(event, std::move(data));
  const std::lock_guard lock(mutex_);
  for (const Send* send : tabs_) (*send)(text, false);
}

void Board::join(const Send& send) {
  const std::lock_guard lock(mutex_);
  for (const auto& [event, text] : states_) send(text, false);
  tabs_.push_back(&send);
}

void Board::leave(const Send& send) {
  const std::lock_guard lock(mutex_);
  std::erase(tabs_, &send);
}

}  // namespace scree::view
