// The input is a table, read with each of some sets of flags. The reader of plain lines must agree
// with the general one.

#include <sys/mman.h>
#include <unistd.h>

#include "absl/strings/str_replace.h"
#include "fuzz/fuzz.h"
#include "readers/decompressor.h"
#include "tallymark/files.h"

namespace tallymark::fuzz {
namespace {

struct Job {
  FileReader reader;
  Tally empty;
};

std::vector<Job> Jobs() {
  std::vector<Job> jobs;
  for (const char* flags : {
           "regression --pred p --weight w",
           "regression --pred p --versus w --row-names --decimal comma --encoding shift_jis",
           "binary --score p --metrics f1,log_loss,roc_auc",
           "binary --pred p --positive spam --time t --time-format %d/%m/%Y --window 1d",
           "multiclass --pred p --by k --time t --window 2h --step 1h --metrics f1_macro",
           "multiclass --score p,w --score-kind logit --metrics log_loss",
           "multiclass --score o.p --classes a,b --ignore=-100 --missing=-999,? --metrics log_loss",
           "binary --score o.p[1] --clip --quoting off --by k --metrics log_loss",
           "binary --score p --cluster k --metrics f1",
           "multilabel --score p --label-names a,b --by k --metrics f1_macro",
           "quantiles --pred p,w --levels 0.1,0.9",
           "ranking --score p --by k --cluster k --metrics map",
           "ranking --score p --query k --weight w --time t --window 1d --k 2",
           "ranking --score p --query k --max-gathered 3 --metrics map",
           "regression --no-header --pred 2 --time 3 --window 1d --missing=-999",
       }) {
    const char* truth =
        std::string_view(flags).find("--no-header") != std::string_view::npos ? "1" : "y";
    NamedOptions options =
        ParseCommand(text::Cat("eval - --skip-bad --truth ", truth, " --task ", flags))
            ->arguments.options;
    const TallyOptions layout =
        TallyOptions::From(TakeOptions(options, TallyOptions::Declared())).value();
    const FileReader reader = FileReader::Create(options).value();
    jobs.push_back({reader, Tally::Create(reader.like(), layout).value()});
  }
  return jobs;
}

absl::StatusOr<Tally> Read(std::string_view table, const Job& job) {
  static const int file = memfd_create("table", 0);
  Require(ftruncate(file, 0) == 0 &&
          pwrite(file, table.data(), table.size(), 0) == std::ssize(table));
  Tally tally = job.empty;
  TALLYMARK_RETURN_IF_ERROR(
      job.reader.ReadInto(tally, std::array{text::Cat("/proc/self/fd/", file)}).status());
  return tally;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<Job> jobs = Jobs();
  // The reader of plain lines takes only those that end in LF, so it takes none of these.
  const std::string with_cr =
      absl::StrReplaceAll(std::string(Text(data, size)), {{"\r\n", "\r"}, {"\n", "\r"}});
  const bool is_compressed = readers::Decompressor::For(Text(data, size)) != nullptr;
  for (const Job& job : jobs) {
    const absl::StatusOr<Tally> tally = Read(Text(data, size), job);
    const absl::StatusOr<Tally> general = Read(is_compressed ? Text(data, size) : with_cr, job);
    // A message may give a byte's offset, which moves when CRLF becomes CR.
    Require(with_cr.size() == size ? general.status() == tally.status()
                                   : general.status().code() == tally.status().code());
    if (!tally.ok()) continue;
    Require(general->Serialize() == tally->Serialize());
    Require(Tally::Parse(tally->Serialize()).ok());
    FormatEveryWay(tally->Compute().value());
  }
  return 0;
}

}  // namespace tallymark::fuzz
