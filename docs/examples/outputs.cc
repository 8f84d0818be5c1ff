#include <tallymark/multilabel.h>
#include <tallymark/multioutput.h>
#include <tallymark/quantiles.h>

#include <array>
#include <iostream>

int main() {
  auto tags = tallymark::Multilabel::Create({.label_names = {"cat", "dog"}}).value();
  tags.Add(std::array{1, 1}, std::array{0.9, 0.2});  // truths, scores
  const double recall = tags.Compute().Get("recall[cat]").value();

  auto demand = tallymark::Quantiles::Create({.levels = {0.1, 0.5, 0.9}}).value();
  demand.Add(7, std::array{4, 6, 9});  // truth, quantiles
  const double width = demand.Compute().Get("interval_width").value();

  auto sizes = tallymark::MultioutputRegression::Create({.outputs = {"width", "height"}}).value();
  sizes.Add(std::array{3.0, 5.0}, std::array{2.5, 7.0});  // truths, predictions
  const double error = sizes.Compute().Get("mae[height]").value();

  std::cout << recall << ' ' << width << ' ' << error << '\n';
}
