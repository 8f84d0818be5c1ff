#include <tallymark/multiclass.h>

#include <array>
#include <iostream>
#include <string>
#include <vector>

int main() {
  tallymark::Multiclass labels;
  labels.Add("cat", "dog");

  const std::vector<std::string> classes = {"dog", "cat", "fish"};  // as the model orders them
  auto scores = tallymark::Multiclass::Create({.classes = classes}).value();
  const tallymark::ScoreOrder order(classes);
  scores.Add(order.Row("cat", std::array{0.25F, 0.5F, 0.25F}));

  std::cout << labels.Compute().Get("accuracy").value() << ' '
            << scores.Compute().Get("log_loss").value() << '\n';
}
