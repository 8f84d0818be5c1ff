#include <tallymark/multiclass.h>

#include <cstdint>
#include <iostream>
#include <vector>

int main() {
  auto pixels = tallymark::Multiclass::Create({.metrics = {"miou"}, .ignore = 255}).value();
  const std::vector<uint8_t> truth = {0, 0, 1, 255};
  const std::vector<int64_t> predicted = {0, 1, 1, 1};
  pixels.AddBatch(truth, predicted);

  std::cout << pixels.Compute().Get("miou").value() << '\n';
}
