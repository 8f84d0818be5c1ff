#include <sqlite3.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <system_error>

#include "fork_guard.h"
#include "store/database.h"

namespace tallymark::store {
namespace {

class SqliteRecord final : public Record {
 public:
  explicit SqliteRecord(sqlite3_stmt* statement) : statement_(statement) {}

  std::optional<int64_t> Integer(int column) const override {
    if (sqlite3_column_type(statement_, column) == SQLITE_NULL) return std::nullopt;
    return sqlite3_column_int64(statement_, column);
  }
  std::string_view Bytes(int column) const override {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3_stmt* statement_;
};

// Binds a value, or one entry of a list. SQLite would take a null pointer for NULL.
struct Binder {
  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, place, value); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, place, text.empty() ? "" : text.data(), text.size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, place, blob.bytes.empty() ? "" : blob.bytes.data(),
                               blob.bytes.size(), SQLITE_STATIC);
  }
  int operator()(std::span<const int64_t> list) const { return (*this)(list[entry]); }
  int operator()(std::span<const std::string_view> list) const {
    return (*this)(Blob{list[entry]});
  }

  sqlite3_stmt* statement;
  int place;
  size_t entry;
};

class Sqlite final : public Database {
 public:
  Sqlite(std::string path, Access access) : path_(std::move(path)), access_(access) {}
  ~Sqlite() override {
    const std::lock_guard lock(in_use_);
    Close();
  }

 private:
  static constexpr int kPatienceMilliseconds = 20'000;

  absl::Status Begin(Access access) override {
    in_use_.lock();
    if (connection_ == nullptr) TALLYMARK_RETURN_IF_ERROR(Open());
    return Outcome(Exec(access == Access::kWrite ? "BEGIN IMMEDIATE" : "BEGIN"));
  }

  absl::Status Execute(Sql sql, Values values, OnRecord on_record) override {
    sqlite3_stmt*& statement = statements_[sql.sqlite];
    if (statement == nullptr) {
      TALLYMARK_RETURN_IF_ERROR(
          Outcome(sqlite3_prepare_v2(connection_, sql.sqlite, -1, &statement, nullptr)));
    }
    size_t runs = 1;
    std::vector<int> places;
    for (const Value& value : values) {
      places.push_back(
          sqlite3_bind_parameter_index(statement, text::Cat("$", places.size() + 1).c_str()));
      if (const auto* blobs = std::get_if<std::span<const std::string_view>>(&value))
        runs = blobs->size();
      if (const auto* integers = std::get_if<std::span<const int64_t>>(&value))
        runs = integers->size();
    }
    for (size_t entry = 0; entry < runs; ++entry) {
      for (auto place = places.begin(); const Value& value : values)
        TALLYMARK_RETURN_IF_ERROR(Outcome(std::visit(Binder{statement, *place++, entry}, value)));
      while (sqlite3_step(statement) == SQLITE_ROW) on_record(SqliteRecord(statement));
      TALLYMARK_RETURN_IF_ERROR(Outcome(sqlite3_reset(statement)));
    }
    return absl::OkStatus();
  }

  void End(bool failed) override {
    if (failed && path_.empty()) Exec("ROLLBACK");
    if (failed && !path_.empty()) Close();
    in_use_.unlock();
  }

  absl::Status Open() {
    const int flags = access_ == Access::kRead ? SQLITE_OPEN_READONLY
                                               : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    TALLYMARK_RETURN_IF_ERROR(Outcome(
        sqlite3_open_v2(path_.empty() ? ":memory:" : path_.c_str(), &connection_, flags, nullptr)));
    sqlite3_busy_timeout(connection_, kPatienceMilliseconds);
    if (access_ == Access::kRead) return absl::OkStatus();
    // With a write-ahead log, readers and the writer do not wait for each other. While several
    // processes switch to one at once, SQLite may fail without waiting.
    constexpr int kPause = 20;
    int code = SQLITE_BUSY;
    for (int tries = 0; code == SQLITE_BUSY && tries < 3 * kPause; ++tries) {
      if (tries > 0) sqlite3_sleep(kPause);
      sqlite3_busy_timeout(connection_, kPause);
      code = Exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    }
    TALLYMARK_RETURN_IF_ERROR(Outcome(code));
    return Outcome(sqlite3_busy_timeout(connection_, kPatienceMilliseconds));
  }

  void Close() {
    for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
    statements_.clear();
    sqlite3_close(std::exchange(connection_, nullptr));
  }

  int Exec(const char* sql) { return sqlite3_exec(connection_, sql, nullptr, nullptr, nullptr); }

  absl::Status Outcome(int code) const {
    if (code == SQLITE_OK) return absl::OkStatus();
    const int cause = code == SQLITE_CANTOPEN ? sqlite3_system_errno(connection_) : 0;
    return absl::UnavailableError(
        text::Cat(text::Printable(sqlite3_errmsg(connection_)),
                  cause != 0 ? ": " + std::generic_category().message(cause) : ""));
  }

  const std::string path_;
  const Access access_;
  std::mutex in_use_;  // for the length of a transaction
  sqlite3* connection_ = nullptr;
  std::map<const char*, sqlite3_stmt*> statements_;
  // A file that is open across a fork leaves SQLite wrong, in the child, about the locks it holds.
  const internal::ForkGuard fork_guard_{{.before =
                                             [this] {
                                               in_use_.lock();
                                               if (!path_.empty()) Close();
                                             },
                                         .in_parent = [this] { in_use_.unlock(); },
                                         .in_child = [this] { in_use_.unlock(); }}};
};

}  // namespace

std::unique_ptr<Database> SqliteAt(std::string path, Access access) {
  // It is opened again after a fork or a failure, when the working directory may be another.
  std::error_code unknown;
  const std::filesystem::path whole = std::filesystem::absolute(path, unknown);
  if (!path.empty() && !unknown) path = whole;
  return std::make_unique<Sqlite>(std::move(path), access);
}

}  // namespace tallymark::store
