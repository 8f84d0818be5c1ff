// A program that takes its task, metrics, slices and windows from a config file.

#include <tallymark/files.h>
#include <tallymark/render.h>
#include <tallymark/tally.h>

#include <iostream>
#include <string>
#include <vector>

namespace {

absl::Status Run(const std::string& table) {
  // Any parser of YAML, TOML or flags can fill this map.
  const tallymark::NamedOptions config = {
      {"task", "regression"}, {"metrics", "mae, rmse"}, {"by", "region"}, {"window", "1d"}};
  TALLYMARK_ASSIGN_OR_RETURN(tally, tallymark::Tally::Create(config));

  const absl::Time noon = absl::FromUnixSeconds(1'714'564'800);
  tally.Add({3.0, 2.0}, {.key = "eu", .time = noon});  // the truth, then the prediction

  const std::vector<double> truths = {5, 8};
  const std::vector<double> predictions = {5, 4};
  const std::vector<std::string> regions = {"eu", "us"};
  const std::vector<int64_t> times(2, absl::ToUnixMicros(noon));
  const tallymark::Events batch = {{truths, predictions}, {}, {regions}, times};
  TALLYMARK_RETURN_IF_ERROR(tally.AddBatch(batch).status());

  TALLYMARK_ASSIGN_OR_RETURN(result, tally.Compute());
  std::cout << tallymark::Render(result, {.format = tallymark::Format::kCsv});
  for (const std::string& warning : tallymark::Warnings(result)) std::cerr << warning << '\n';

  const tallymark::NamedOptions columns = {
      {"task", "regression"}, {"truth", "progression"}, {"pred", "predicted"}};
  TALLYMARK_ASSIGN_OR_RETURN(reader, tallymark::FileReader::Create(columns));
  tallymark::Tally from_file(reader.like());
  TALLYMARK_RETURN_IF_ERROR(reader.ReadInto(from_file, std::vector{table}).status());
  std::cout << from_file.rows() << " rows\n";
  return absl::OkStatus();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = Run(argc > 1 ? argv[1] : "-");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
