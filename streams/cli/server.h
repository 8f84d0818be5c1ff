#ifndef TALLYMARK_CLI_SERVER_H_
#define TALLYMARK_CLI_SERVER_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"

namespace httplib {
class Server;
}

namespace tallymark::cli {

// Answers GET requests from threads of its own, until destroyed.
class Server {
 public:
  using Fields = std::multimap<std::string, std::string>;
  struct Reply {
    std::string body;
    const char* type;
    int status = 200;
    Fields headers = {};
  };
  // By path. Each is given the parameters of the query.
  using Routes = std::map<std::string, std::function<Reply(const Fields&)>>;

  enum class Hosts {
    kAny,
    // On loopback, it answers only to the names of loopback. Otherwise any web site could read its
    // pages, by pointing a name of its own at 127.0.0.1.
    kGuarded,
  };

  // `address` is PORT, :PORT or HOST:PORT; without a host, it is on loopback.
  // Says where it listens, since port 0 is any free port.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const std::string& address,
                                                       const Routes& routes, Hosts hosts);

  ~Server();

 private:
  Server();

  std::unique_ptr<httplib::Server> http_;
  std::thread thread_;
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_SERVER_H_
