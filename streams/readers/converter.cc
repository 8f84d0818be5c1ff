#include "readers/converter.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

int AwaitExit(pid_t process) {
  int status = -1;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

bool IsParquet(const std::string& path) {
  std::error_code absent;
  if (path == "-" || !std::filesystem::is_regular_file(path, absent)) return false;
  std::string start(5, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  // A CSV file's first column may be called PAR1.
  return start.starts_with("PAR1") && start.back() != '\t' &&
         !absl::ascii_isprint(static_cast<unsigned char>(start.back()));
}

absl::StatusOr<std::unique_ptr<Converter>> Converter::Start(std::vector<std::string> command,
                                                            const std::string& path,
                                                            std::span<const Wanted> columns,
                                                            int& output) {
  constexpr std::array kKinds = {"text:", "number:", "time:", "scores:"};
  command.push_back(path);
  for (const Wanted& column : columns)
    command.push_back(kKinds[static_cast<size_t>(column.holds)] + column.name);
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  const std::string failure = text::Cat("cannot start ", text::Printable(command.front()));
  std::unique_ptr<Converter> converter(new Converter);
  std::array<int, 2> ends = {};
  if (converter->errors_ == nullptr || pipe2(ends.data(), O_CLOEXEC) != 0)
    return absl::ErrnoToStatus(errno, failure);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(converter->errors_), STDERR_FILENO);
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    return absl::ErrnoToStatus(error, failure);
  }
  converter->process_ = process;
  output = ends[0];
  return converter;
}

Converter::~Converter() {
  if (process_ != 0) {
    kill(process_, SIGKILL);
    AwaitExit(process_);
  }
  if (errors_ != nullptr) std::fclose(errors_);
}

absl::Status Converter::Finish() {
  if (process_ == 0 || AwaitExit(std::exchange(process_, 0)) == 0) return absl::OkStatus();
  std::string why(4096, '\0');
  std::rewind(errors_);
  why.resize(std::fread(why.data(), 1, why.size(), errors_));
  absl::StripTrailingAsciiWhitespace(&why);
  return absl::InvalidArgumentError(why.empty() ? "the program that reads it was stopped"
                                                : text::Printable(why));
}

}  // namespace tallymark::readers
