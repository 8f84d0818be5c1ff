#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <type_traits>
#include <variant>

#include "cli/commands.h"
#include "cli/console.h"

int main(int argc, char** argv) {
  namespace cli = tallymark::cli;
  // A write past a limit on file size then fails as one to a full disk does, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  // Abseil's hash tables do not survive a std::bad_alloc, so none is thrown.
  std::set_new_handler([] {
    std::fputs("tallymark: out of memory\n", stderr);
    std::_Exit(cli::kBadData);
  });
  try {
    auto parsed = cli::ParseCommandLine(argc, argv);
    auto* command = std::get_if<cli::Command>(&parsed);
    if (command == nullptr) return std::get<cli::ExitStatus>(parsed);
    return cli::Conclude(command->run(std::move(command->arguments)));
  } catch (const std::exception& error) {
    return cli::Conclude(absl::InternalError(error.what()));
  }
}
