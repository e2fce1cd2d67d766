#include "gate/review/server.h"

#include <httplib.h>

#include <random>
#include <thread>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/system/interruption.h"
#include "gate/review/page.h"

namespace equiv::gate::review {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kHtml = "text/html; charset=utf-8";
constexpr std::size_t kLargestRequest = 64 << 10;

void answer(const Review& review, const Request& request, Response& response) try {
  const std::string answer = request.get_param_value("answer");
  answer == "undo" ? review.undo()
                   : review.decide(request.get_param_value("id"), answer, request.get_param_value("reason"));
  response.set_redirect("./", 303);
} catch (const SetupError& refusal) {
  response.status = 409;
  response.set_content(page(review.standing(), review.reviewer(), refusal.what()), kHtml);
}

void add_routes(httplib::Server& server, const Review& review, const std::string& root) {
  server.Get(root, [&](const Request&, Response& response) {
    response.set_content(page(review.standing(), review.reviewer(), ""), kHtml);
  });
  server.Get(root + "keys.js", [](const Request&, Response& response) {
    response.set_content(std::string(script()), "text/javascript");
  });
  server.Get(root + "decisions.csv", [&](const Request&, Response& response) {
    response.set_content(review.as_csv(), "text/csv; charset=utf-8");
  });
  server.Post(root, [&](const Request& request, Response& response) { answer(review, request, response); });
  server.set_exception_handler([](const Request&, Response& response, const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      response.status = 500;
      response.set_content(error.what(), "text/plain; charset=utf-8");
    }
  });
}

}  // namespace

void serve(const Review& review, unsigned port, const std::function<void(const std::string&)>& announce) {
  std::random_device random;
  const std::string root = fmt::format("/{:08x}{:08x}{:08x}{:08x}/", random(), random(), random(), random());
  httplib::Server server;
  add_routes(server, review, root);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; form-action 'self'; frame-ancestors 'none'"},
       {"Referrer-Policy", "no-referrer"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server.set_payload_max_length(kLargestRequest).set_keep_alive_timeout(1);
  // The library's own options would let another program share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int wanted = static_cast<int>(port);
  const int bound =
      port == 0 ? server.bind_to_any_port(kLoopback) : (server.bind_to_port(kLoopback, wanted) ? wanted : -1);
  if (bound < 0) throw SetupError(fmt::format("cannot listen on port {}; leave out --port to take a free one", port));
  announce(fmt::format("http://{}:{}{}", kLoopback, bound, root));
  const std::jthread watcher([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
      if (was_interrupted() && server.is_running()) return server.stop();
    }
  });
  server.listen_after_bind();
}

}  // namespace equiv::gate::review
