#include "cli/server.h"

#include <httplib.h>

#include "absl/strings/numbers.h"
#include "cli/console.h"
#include "tallymark/prometheus.h"
#include "tallymark/text.h"

namespace tallymark::cli {
namespace {

using text::Cat;

httplib::Server::Handler Serving(Server::Page page, const char* type) {
  return [page = std::move(page), type](const httplib::Request&, httplib::Response& response) {
    // A provider's content is sent as it is. Other content is compressed, for a client that accepts
    // Brotli, at a quality that takes seconds.
    const auto body = std::make_shared<const std::string>(page());
    response.set_content_provider(body->size(), type,
                                  [body](size_t offset, size_t length, httplib::DataSink& sink) {
                                    return sink.write(body->data() + offset, length);
                                  });
  };
}

// The library's default, SO_REUSEPORT, would let two watchers share a port unawares.
void ReuseAddressOnly(socket_t socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

}  // namespace

Server::Server() : http_(std::make_unique<httplib::Server>()) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const std::string& address, Page metrics,
                                                      Page state) {
  const size_t colon = address.rfind(':');
  const std::string host =
      colon == std::string::npos || colon == 0 ? "127.0.0.1" : address.substr(0, colon);
  int port = 0;
  if (!absl::SimpleAtoi(address.substr(colon + 1), &port) || port < 0 || port > 65535) {
    return UsageError(Cat("--listen: ", text::Quoted(address), " is not PORT or HOST:PORT"));
  }
  std::unique_ptr<Server> server(new Server());
  httplib::Server& http = *server->http_;
  http.Get("/metrics", Serving(std::move(metrics), kPrometheusContentType));
  http.Get("/state", Serving(std::move(state), "application/octet-stream"));
  http.set_socket_options(ReuseAddressOnly);
  // Refused before any body is read.
  http.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    if (request.method == "GET" || request.method == "HEAD")
      return httplib::Server::HandlerResponse::Unhandled;
    response.status = 405;
    response.set_header("Allow", "GET, HEAD");
    return httplib::Server::HandlerResponse::Handled;
  });
  // An idle connection holds one of a few threads, and delays the exit.
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(2);

  const std::string bare_host =
      host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
  if (port == 0 ? (port = http.bind_to_any_port(bare_host)) < 0
                : !http.bind_to_port(bare_host, port)) {
    return absl::UnavailableError(
        Cat("cannot listen on ", text::Quoted(address),
            ": the port is taken or forbidden, or the host is not this machine"));
  }
  server->thread_ = std::thread([&http] { http.listen_after_bind(); });
  while (!http.is_running()) std::this_thread::yield();  // until then, stop() would do nothing
  Say(Cat("listening on http://", host, ":", port));
  return server;
}

Server::~Server() {
  if (!thread_.joinable()) return;
  http_->stop();
  thread_.join();
}

}  // namespace tallymark::cli
