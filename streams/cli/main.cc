#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <type_traits>
#include <variant>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"

int main(int argc, char** argv) {
  namespace cli = tallymark::cli;
  const auto run = []<class Flags>(const Flags& flags) {
    if constexpr (std::is_same_v<Flags, cli::ExitStatus>) {
      return flags;
    } else {
      return cli::Conclude(cli::Run(flags));
    }
  };
  // A write past a limit on file size then fails as one to a full disk does, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  // Abseil's hash tables do not survive a std::bad_alloc, so none is thrown.
  std::set_new_handler([] {
    std::fputs("tallymark: out of memory\n", stderr);
    std::_Exit(cli::kBadData);
  });
  try {
    return std::visit(run, cli::ParseFlags(argc, argv));
  } catch (const std::exception& error) {
    return cli::Conclude(absl::InternalError(error.what()));
  }
}
