#ifndef TALLYMARK_STORE_DATABASE_H_
#define TALLYMARK_STORE_DATABASE_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tallymark/errors.h"

namespace tallymark::store {

struct Blob {
  std::string_view bytes;
};
// A value to bind. The last two are lists, of integers and of blobs.
using Value = std::variant<int64_t, std::string_view, Blob, std::span<const int64_t>,
                           std::span<const std::string_view>>;
using Values = std::initializer_list<Value>;

// A row of a result. It is good only during the call that gets it.
class Record {
 public:
  virtual ~Record() = default;
  virtual std::optional<int64_t> Integer(int column) const = 0;
  virtual std::string_view Bytes(int column) const = 0;
};

// A statement, whose parameters are $1, $2 and so on. If some are lists, SQLite runs it for each of
// their entries in turn, while PostgreSQL gets them as arrays, and so needs a text of its own.
struct Sql {
  Sql(const char* both) : sqlite(both), postgres(both) {}
  Sql(const char* for_sqlite, const char* for_postgres)
      : sqlite(for_sqlite), postgres(for_postgres) {}

  const char* sqlite;
  const char* postgres;
};

enum class Access { kRead, kWrite };

// A connection, which is made when it is needed, and again after any failure. As in a Decoder, the
// first failure is kept and later statements do nothing, so callers go straight through.
// Thread-compatible.
class Database {
 public:
  using OnRecord = absl::FunctionRef<void(const Record&)>;

  // It only reads the URL. With kRead, the database is never made or changed.
  static absl::StatusOr<std::unique_ptr<Database>> At(const std::string& url, Access access);
  virtual ~Database() = default;

  // Runs `work` in a transaction, which is committed unless something fails. One that reads sees
  // the data as of one moment. After a failure it is unknown whether the commit was made.
  absl::Status Transact(Access access, absl::FunctionRef<void()> work);

  // These are for `work`. on_record must not run a statement.
  void Run(Sql sql, Values values = {});
  void Run(Sql sql, Values values, OnRecord on_record);
  // The first column of the last row, if there is one and it is not null.
  std::optional<int64_t> Integer(Sql sql, Values values = {});

  // Keeps a failure, if it is one and the first, and returns whether all is still well.
  bool Check(const absl::Status& status) {
    status_.Update(status);
    return ok();
  }
  bool ok() const { return status_.ok(); }

 protected:
  // Connects if need be.
  virtual absl::Status Begin(Access access) = 0;
  virtual absl::Status Execute(Sql sql, Values values, OnRecord on_record) = 0;
  // It follows every Begin. After a failure it abandons the transaction.
  virtual void End(bool failed) = 0;

 private:
  std::string shown_url_;
  absl::Status status_;
};

// An empty path is a database in memory.
std::unique_ptr<Database> SqliteAt(std::string path, Access access);
absl::StatusOr<std::unique_ptr<Database>> PostgresAt(std::string url);

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_DATABASE_H_
