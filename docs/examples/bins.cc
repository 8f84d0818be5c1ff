#include <tallymark/binary.h>
#include <tallymark/fitted_bins.h>

#include <iostream>
#include <vector>

int main() {
  using tallymark::Binary;
  const std::vector labels = {0, 0, 1, 0, 1, 1};
  const std::vector scores = {0.1, 0.3, 0.3, 0.6, 0.7, 0.9};

  Binary validation = *Binary::Create({.bins = tallymark::kExactBins});
  validation.AddBatch(labels, scores);
  Binary live = *Binary::Create({.bins_from = *tallymark::FitBins(validation)});

  live.AddBatch(labels, scores);
  std::cout << *live.Compute().Get("roc_auc") << '\n';
}
