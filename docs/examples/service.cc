// A small inference service that watches its own quality.
//
//   example_service 8080
//   curl -d '' 'localhost:8080/predict?id=1&model=v1&area=80'
//   curl -d '' 'localhost:8080/feedback?id=1&price=300'
//   curl localhost:8080/metrics

#include <httplib.h>
#include <tallymark/label_join.h>
#include <tallymark/prometheus.h>
#include <tallymark/recorder.h>
#include <tallymark/regression.h>
#include <tallymark/sliced.h>
#include <tallymark/windowed.h>

#include <iostream>
#include <string>

#include "absl/strings/numbers.h"

namespace {

// The model: a flat's price from its floor area.
double Predict(const std::string& model, double area) {
  return model == "v1" ? 50 + 3 * area : 20 + 3.5 * area;
}

// Answers 400 unless the request has an id and this number.
bool Read(const httplib::Request& request, const std::string& name, double& number,
          httplib::Response& response) {
  if (request.has_param("id") && absl::SimpleAtod(request.get_param_value(name), &number))
    return true;
  response.status = 400;
  response.set_content("give an id, and " + name + " as a number\n", "text/plain");
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  int port = 8080;
  if (argc > 1 && !absl::SimpleAtoi(argv[1], &port)) {
    std::cerr << "usage: example_service [PORT]\n";
    return 2;
  }

  using Slices = tallymark::Sliced<tallymark::Regression>;
  const Slices by_model = Slices::Create({.keys = {"model"}, .max_slices = 20}).value();
  const absl::Duration wait = absl::Minutes(10);
  const tallymark::WindowOptions hour = {
      .window = absl::Hours(1), .step = absl::Minutes(1), .lateness = wait};
  tallymark::Recorder quality(tallymark::Windowed<Slices>::Create(hour, by_model).value());

  const auto record = [&](const tallymark::Prediction& prediction, double truth) {
    quality.Add(prediction.time, prediction.key, truth, prediction.value);
  };
  tallymark::LabelJoin join = tallymark::LabelJoin::Create({.wait = wait}, record).value();

  const tallymark::CollectorOptions shown = {.spans = {absl::Minutes(15), absl::Hours(1)},
                                             .join = &join};
  const auto collector = tallymark::PrometheusCollector::Create(quality, shown).value();

  httplib::Server server;  // handles requests on a pool of threads
  server.Post("/predict", [&](const httplib::Request& request, httplib::Response& response) {
    double area = 0;
    if (!Read(request, "area", area, response)) return;
    const std::string model = request.get_param_value("model");
    const double price = Predict(model, area);
    join.AddPrediction(request.get_param_value("id"), {absl::Now(), price, {model}});
    response.set_content(std::to_string(price) + '\n', "text/plain");
  });
  server.Post("/feedback", [&](const httplib::Request& request, httplib::Response& response) {
    double price = 0;
    if (!Read(request, "price", price, response)) return;
    join.AddLabel(request.get_param_value("id"), absl::Now(), price);
  });
  server.Get("/metrics", [&](const httplib::Request&, httplib::Response& response) {
    response.set_content(tallymark::PrometheusText(collector->Collect()),
                         tallymark::kPrometheusContentType);
  });

  if (port == 0 ? (port = server.bind_to_any_port("127.0.0.1")) < 0
                : !server.bind_to_port("127.0.0.1", port)) {
    std::cerr << "cannot listen on that port\n";
    return 1;
  }
  std::cerr << "listening on http://127.0.0.1:" << port << '\n';
  return server.listen_after_bind() ? 0 : 1;
}
