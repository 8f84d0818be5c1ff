#include <tallymark/regression.h>

#include <iostream>
#include <vector>

int main() {
  tallymark::Regression here;
  here.Add(3.0, 2.5);  // truth, prediction, optional weight

  tallymark::Regression there;
  there.AddBatch(std::vector{1.0, 4.0}, std::vector{2.0, 4.0});
  const std::string bytes = there.Serialize();  // send these anywhere

  const absl::StatusOr<tallymark::Regression> received = tallymark::Regression::Parse(bytes);
  if (!received.ok() || !here.Merge(*received).ok()) return 1;
  std::cout << "rmse " << here.Compute().Get("rmse").value() << '\n';
}
