// A small inference service that watches its own quality.
//
//   example_service 8080
//   curl -d '' 'localhost:8080/predict?id=1&model=v1&area=80'
//   curl -d '' 'localhost:8080/feedback?id=1&price=300'
//   curl localhost:8080/metrics

#include <httplib.h>
#include <tallymark/monitor.h>
#include <tallymark/prometheus.h>
#include <tallymark/regression.h>

#include <iostream>
#include <string>

using httplib::Request;
using httplib::Response;

int main(int argc, char** argv) {
  const tallymark::MonitorOptions options = {.window = absl::Hours(1),
                                             .step = absl::Minutes(1),
                                             .by = {"model"},
                                             .wait = absl::Minutes(10),
                                             .alerts = {"mae>25,rows>=100"}};
  const auto page = [](const tallymark::Alert& alert) { std::cerr << alert.message << '\n'; };
  auto quality = tallymark::Monitor::Create(tallymark::Regression(), options, {page}).value();
  const auto collector = tallymark::PrometheusCollector::Create(quality).value();

  httplib::Server server;  // It handles requests on a pool of threads.
  server.Post("/predict", [&](const Request& request, Response& response) {
    const double price = 50 + 3 * std::stod(request.get_param_value("area"));  // the model
    quality.AddPrediction(request.get_param_value("id"), price, {request.get_param_value("model")});
    response.set_content(std::to_string(price), "text/plain");
  });
  server.Post("/feedback", [&](const Request& request, Response& /*response*/) {
    quality.AddLabel(request.get_param_value("id"), std::stod(request.get_param_value("price")));
  });
  server.Get("/metrics", [&](const Request& /*request*/, Response& response) {
    // A provider's page is sent as it is, where set_content may spend seconds on Brotli.
    const std::string text = tallymark::PrometheusText(collector->Collect());
    response.set_content_provider(text.size(), tallymark::kPrometheusContentType,
                                  [text](size_t at, size_t size, httplib::DataSink& sink) {
                                    return sink.write(&text[at], size);
                                  });
  });

  int port = argc > 1 ? std::stoi(argv[1]) : 8080;
  if (port == 0 ? (port = server.bind_to_any_port("127.0.0.1")) < 0
                : !server.bind_to_port("127.0.0.1", port)) {
    std::cerr << "cannot listen on that port\n";
    return 1;
  }
  std::cerr << "listening on http://127.0.0.1:" << port << '\n';
  return server.listen_after_bind() ? 0 : 1;
}
