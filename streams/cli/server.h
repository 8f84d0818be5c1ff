#ifndef TALLYMARK_CLI_SERVER_H_
#define TALLYMARK_CLI_SERVER_H_

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"

namespace httplib {
class Server;
}

namespace tallymark::cli {

// Serves GET /metrics and GET /state from threads of its own, until destroyed.
class Server {
 public:
  using Page = std::function<std::string()>;

  // `address` is PORT, :PORT or HOST:PORT; without a host, it is on loopback.
  // Says where it listens, since port 0 is any free port.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const std::string& address, Page metrics,
                                                       Page state);

  ~Server();

 private:
  Server();

  std::unique_ptr<httplib::Server> http_;
  std::thread thread_;
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_SERVER_H_
