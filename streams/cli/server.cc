#include "cli/server.h"

#include <arpa/inet.h>
#include <httplib.h>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "cli/console.h"
#include "tallymark/text.h"

namespace tallymark::cli {
namespace {

using text::Cat;

httplib::Server::Handler Serving(Server::Routes::mapped_type page) {
  return [page = std::move(page)](const httplib::Request& request, httplib::Response& response) {
    Server::Reply reply = page(request.params);
    response.status = reply.status;
    response.headers.insert(reply.headers.begin(), reply.headers.end());
    if (reply.body.empty()) return response.set_content("", reply.type);
    // A provider's content is sent as it is. Other content is compressed, for a client that accepts
    // Brotli, at a quality that takes seconds.
    const auto body = std::make_shared<const std::string>(std::move(reply.body));
    response.set_content_provider(body->size(), reply.type,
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

std::string WithoutBrackets(const std::string& host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

bool IsLoopback(const std::string& host) {
  const std::string name = absl::AsciiStrToLower(WithoutBrackets(host));
  in_addr v4 = {};
  in6_addr v6 = {};
  return name == "localhost" || name.ends_with(".localhost") ||
         (inet_pton(AF_INET, name.c_str(), &v4) == 1 && ntohl(v4.s_addr) >> 24 == 127) ||
         (inet_pton(AF_INET6, name.c_str(), &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6));
}

// A browser always names the host.
bool IsForLoopback(const httplib::Request& request) {
  const std::string host = request.get_header_value("Host");
  return host.empty() || IsLoopback(host) || IsLoopback(host.substr(0, host.rfind(':')));
}

}  // namespace

Server::Server() : http_(std::make_unique<httplib::Server>()) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const std::string& address,
                                                      const Routes& routes, Hosts hosts) {
  const size_t colon = address.rfind(':');
  const std::string host =
      colon == std::string::npos || colon == 0 ? "127.0.0.1" : address.substr(0, colon);
  int port = 0;
  if (!absl::SimpleAtoi(address.substr(colon + 1), &port) || port < 0 || port > 65535) {
    return UsageError(Cat("--listen: ", text::Quoted(address), " is not PORT or HOST:PORT"));
  }
  std::unique_ptr<Server> server(new Server());
  httplib::Server& http = *server->http_;
  for (const auto& [path, page] : routes) http.Get(path, Serving(page));
  http.set_socket_options(ReuseAddressOnly);
  // Refused before any body is read.
  const bool is_guarded = hosts == Hosts::kGuarded && IsLoopback(host);
  http.set_pre_routing_handler(
      [is_guarded](const httplib::Request& request, httplib::Response& response) {
        if (is_guarded && !IsForLoopback(request)) {
          response.status = 403;
          response.set_content(
              "This server listens on loopback, and answers only to its names, such as localhost "
              "and 127.0.0.1.\n",
              "text/plain");
          return httplib::Server::HandlerResponse::Handled;
        }
        if (request.method == "GET" || request.method == "HEAD")
          return httplib::Server::HandlerResponse::Unhandled;
        response.status = 405;
        response.set_header("Allow", "GET, HEAD");
        return httplib::Server::HandlerResponse::Handled;
      });
  // An idle connection holds one of a few threads, and delays the exit.
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(2);

  const std::string bare_host = WithoutBrackets(host);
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
