#include "bulk_insert.h"

#include <libpq-fe.h>
#include <sqlite3.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "absl/time/clock.h"

namespace tallymark::bench {
namespace {

using Chunk = std::span<const JoinEvent>;

std::string NewTable(bool by_id) {
  return std::string(
             "DROP TABLE IF EXISTS bulk; CREATE TABLE bulk"
             " (id BYTEA, is_label BIGINT, time BIGINT, value DOUBLE PRECISION") +
         (by_id ? ", PRIMARY KEY (id, is_label))" : ")");
}

template <class Insert>
double TimeChunks(Chunk events, Insert insert) {
  constexpr size_t kChunk = 50'000;
  const absl::Time start = absl::Now();
  for (size_t at = 0; at < events.size(); at += kChunk)
    insert(events.subspan(at, std::min(kChunk, events.size() - at)));
  return absl::ToDoubleSeconds(absl::Now() - start);
}

// One prepared statement, with the journal and the durability of a store, and a cache for it all.
double IntoSqlite(const std::string& path, Chunk events, bool by_id) {
  sqlite3* opened = nullptr;
  sqlite3_open(path.c_str(), &opened);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database(opened, sqlite3_close);
  const auto require = [&](bool holds) {
    if (!holds) throw std::runtime_error(sqlite3_errmsg(opened));
  };
  const auto run = [&](const std::string& sql) {
    require(sqlite3_exec(opened, sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK);
  };
  run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -200000");
  run(NewTable(by_id) + (by_id ? " WITHOUT ROWID" : ""));
  sqlite3_stmt* insert = nullptr;
  sqlite3_prepare_v2(opened, "INSERT INTO bulk VALUES (?, ?, ?, ?)", -1, &insert, nullptr);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(insert, sqlite3_finalize);
  return TimeChunks(events, [&](Chunk chunk) {
    run("BEGIN");
    for (const JoinEvent& event : chunk) {
      sqlite3_bind_blob64(insert, 1, event.id.data(), event.id.size(), SQLITE_STATIC);
      sqlite3_bind_int(insert, 2, event.is_label ? 1 : 0);
      sqlite3_bind_int64(insert, 3, event.time);
      sqlite3_bind_double(insert, 4, event.value);
      require(sqlite3_step(insert) == SQLITE_DONE);
      sqlite3_reset(insert);
    }
    run("COMMIT");
  });
}

std::string InCopyFormat(Chunk chunk) {
  std::string bytes("PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0", 19);
  const auto append = [&](uint64_t number, size_t size) {
    while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  };
  for (const JoinEvent& event : chunk) {
    append(4, 2);
    append(event.id.size(), 4);
    bytes += event.id;
    for (const uint64_t field : {uint64_t{event.is_label}, static_cast<uint64_t>(event.time),
                                 std::bit_cast<uint64_t>(event.value)}) {
      append(8, 4);
      append(field, 8);
    }
  }
  append(0xffff, 2);
  return bytes;
}

// A binary COPY.
double IntoPostgres(const std::string& url, Chunk events, bool by_id) {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> server(PQconnectdb(url.c_str()), PQfinish);
  const auto expect = [&](ExecStatusType wanted, PGresult* result) {
    const ExecStatusType status = PQresultStatus(result);
    PQclear(result);
    if (status != wanted) throw std::runtime_error(PQerrorMessage(server.get()));
  };
  const std::string setup = "SET client_min_messages = warning;" + NewTable(by_id);
  expect(PGRES_COMMAND_OK, PQexec(server.get(), setup.c_str()));
  return TimeChunks(events, [&](Chunk chunk) {
    expect(PGRES_COPY_IN, PQexec(server.get(), "COPY bulk FROM STDIN (FORMAT binary)"));
    const std::string bytes = InCopyFormat(chunk);
    PQputCopyData(server.get(), bytes.data(), static_cast<int>(bytes.size()));
    PQputCopyEnd(server.get(), nullptr);
    expect(PGRES_COMMAND_OK, PQgetResult(server.get()));
  });
}

}  // namespace

double BulkInsert(const std::string& url, std::span<const JoinEvent> events, bool by_id) {
  constexpr std::string_view kSqlite = "sqlite:///";
  return url.starts_with(kSqlite) ? IntoSqlite(url.substr(kSqlite.size()), events, by_id)
                                  : IntoPostgres(url, events, by_id);
}

}  // namespace tallymark::bench
