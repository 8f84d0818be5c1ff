#ifndef TALLYMARK_CLI_URLS_H_
#define TALLYMARK_CLI_URLS_H_

// Keeps the passwords of a command line out of all messages.

#include <map>
#include <string>

#include "absl/status/status.h"

namespace tallymark::cli {

// Nothing that may repeat an argument gets to see a password, wherever its URL was put.
class Passwords {
 public:
  // The argument without the password of any URL in it.
  std::string Hide(const std::string& argument);
  // Puts it back, for a URL that goes to the store, whose own messages have none.
  void Restore(std::string& url) const;

 private:
  std::map<std::string, std::string> urls_;  // by what is left of them
};

// Fails, without repeating a password, if what should be a path is meant for a database.
absl::Status CheckIsPath(const std::string& path);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_URLS_H_
