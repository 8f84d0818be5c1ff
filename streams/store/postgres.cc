#include <libpq-fe.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "absl/strings/ascii.h"
#include "store/database.h"

namespace tallymark::store {
namespace {

// Values travel in PostgreSQL's binary format, whose numbers are big-endian.
class PostgresRecord final : public Record {
 public:
  explicit PostgresRecord(const PGresult* result) : result_(result) {}

  std::optional<int64_t> Integer(int column) const override {
    if (PQgetisnull(result_, 0, column) != 0) return std::nullopt;
    uint64_t value = 0;
    for (const char byte : Bytes(column)) value = value << 8 | static_cast<uint8_t>(byte);
    return static_cast<int64_t>(value);
  }
  std::string_view Bytes(int column) const override {
    return {PQgetvalue(result_, 0, column), static_cast<size_t>(PQgetlength(result_, 0, column))};
  }

 private:
  const PGresult* result_;
};

// Appends a value to `bytes`, and returns its type.
struct Packer {
  static constexpr Oid kBlob = 17, kInteger = 20, kText = 25, kBlobs = 1001, kIntegers = 1016;

  Oid operator()(int64_t value) const {
    Append(static_cast<uint64_t>(value), sizeof value);
    return kInteger;
  }
  Oid operator()(std::string_view text) const {
    bytes += text;
    return kText;
  }
  Oid operator()(Blob blob) const {
    bytes += blob.bytes;
    return kBlob;
  }
  Oid operator()(std::span<const int64_t> list) const {
    StartArray(kInteger, list.size());
    for (const int64_t value : list) {
      Append(sizeof value);
      (*this)(value);
    }
    return kIntegers;
  }
  Oid operator()(std::span<const std::string_view> list) const {
    StartArray(kBlob, list.size());
    for (const std::string_view blob : list) {
      Append(blob.size());
      bytes += blob;
    }
    return kBlobs;
  }

  // It has one dimension and no nulls, and counts from 1.
  void StartArray(Oid of, size_t size) const {
    for (const size_t field : std::array<size_t, 5>{1, 0, of, size, 1}) Append(field);
  }
  void Append(uint64_t number, size_t size = 4) const {
    while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  }

  std::string& bytes;
};

class Postgres final : public Database {
 public:
  explicit Postgres(std::string url) : url_(std::move(url)) {}
  ~Postgres() override { Close(); }

 private:
  static constexpr int kPatienceSeconds = 30;

  absl::Status Begin(Access access) override {
    if (owner_ != getpid()) Close();
    // A connection that was idle may have been cut, as by a restart of the server.
    if (connection_ != nullptr && Start(access).ok()) return absl::OkStatus();
    Close();
    TALLYMARK_RETURN_IF_ERROR(Connect());
    return Start(access);
  }

  // Writers take turns, so the server must not let one that hangs keep the others waiting.
  absl::Status Start(Access access) {
    const char* sql = access == Access::kRead
                          ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
                          : "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '20s';"
                            "SET LOCAL idle_in_transaction_session_timeout = '15s'";
    return Receive(PQsendQuery(connection_, sql), [](const Record&) {});
  }

  absl::Status Execute(Sql sql, Values values, OnRecord on_record) override {
    std::vector<std::string> packed(values.size());
    std::vector<const char*> data;
    std::vector<Oid> types;
    std::vector<int> sizes;
    for (const Value& value : values) {
      std::string& bytes = packed[types.size()];
      types.push_back(std::visit(Packer{bytes}, value));
      data.push_back(bytes.data());
      sizes.push_back(static_cast<int>(bytes.size()));
    }
    const std::vector<int> binary(values.size(), 1);
    return Receive(PQsendQueryParams(connection_, sql.postgres, static_cast<int>(values.size()),
                                     types.data(), data.data(), sizes.data(), binary.data(), 1),
                   on_record);
  }

  void End(bool failed) override {
    if (failed) Close();
  }

  absl::Status Connect() {
    // The URL comes last, so that its own settings win.
    const std::array<const char*, 5> keys = {"connect_timeout", "fallback_application_name",
                                             "client_encoding", "dbname", nullptr};
    const std::array<const char*, 5> values = {"5", "tallymark", "UTF8", url_.c_str(), nullptr};
    owner_ = getpid();
    connection_ = PQconnectdbParams(keys.data(), values.data(), 1);
    if (PQstatus(connection_) != CONNECTION_OK || PQsetnonblocking(connection_, 1) != 0)
      return Failure(PQerrorMessage(connection_));
    PQsetNoticeProcessor(
        connection_, [](void*, const char*) {}, nullptr);
    return absl::OkStatus();
  }

  // A child that is forked must not say goodbye on its parent's connection.
  void Close() {
    if (connection_ != nullptr && owner_ == getpid()) PQfinish(connection_);
    connection_ = nullptr;
  }

  // Rows come one by one, so that a year of them takes no more memory than one.
  absl::Status Receive(int was_sent, OnRecord on_record) {
    if (was_sent == 0) return Failure(PQerrorMessage(connection_));
    PQsetSingleRowMode(connection_);
    while (true) {
      TALLYMARK_RETURN_IF_ERROR(AwaitResult());
      const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQgetResult(connection_), PQclear);
      if (result == nullptr) return absl::OkStatus();
      const ExecStatusType status = PQresultStatus(result.get());
      if (status == PGRES_SINGLE_TUPLE) {
        on_record(PostgresRecord(result.get()));
      } else if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) {
        return Failure(PQresultErrorMessage(result.get()));
      }
    }
  }

  // libpq itself would wait for ever for a server that has stopped.
  absl::Status AwaitResult() {
    while (PQisBusy(connection_) != 0) {
      const int unsent = PQflush(connection_);
      if (unsent < 0) return Failure(PQerrorMessage(connection_));
      if (PQisBusy(connection_) == 0) break;
      pollfd socket = {PQsocket(connection_), POLLIN, 0};
      if (unsent > 0) socket.events |= POLLOUT;
      if (poll(&socket, 1, kPatienceSeconds * 1000) == 0)
        return Failure(text::Cat("the server gave no answer for ", kPatienceSeconds, " seconds"));
      if (PQconsumeInput(connection_) == 0) return Failure(PQerrorMessage(connection_));
    }
    return absl::OkStatus();
  }

  // The lines after the first may quote the rows.
  static absl::Status Failure(std::string_view message) {
    std::string line(message.substr(0, message.find('\n')));
    absl::RemoveExtraAsciiWhitespace(&line);
    return absl::UnavailableError(text::Printable(line));
  }

  const std::string url_;
  PGconn* connection_ = nullptr;
  pid_t owner_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> PostgresAt(std::string url) {
  // libpq would take a part of such a password for the host, and quote it in its messages. Its
  // message about a URL that it cannot read quotes the URL.
  const size_t at = url.rfind('@');
  const bool is_unescaped =
      at != std::string::npos && url.find_first_of("@/?", url.find("//") + 2) != at;
  PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
  const bool is_valid = parsed != nullptr && !is_unescaped;
  PQconninfoFree(parsed);
  if (is_valid) return std::make_unique<Postgres>(std::move(url));
  return absl::InvalidArgumentError(
      "the store's URL is not postgresql://user:password@host:port/database, or has an unknown "
      "parameter; within a password, write @ as %40, / as %2F, ? as %3F and % as %25");
}

}  // namespace tallymark::store
