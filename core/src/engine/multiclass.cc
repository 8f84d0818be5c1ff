#include "tallymark/multiclass.h"

#include "tallymark/extending/multiclass_metrics.h"
#include "tallymark/internal/boost_features.h"

namespace tallymark {

// The table of multiclass metrics, in the order of reports. The first 16 are the
// default, which never changes. The areas are not among them, because they take a
// histogram for each class.
namespace multiclass {
namespace {

constexpr const internal::Catalog& kCatalog = internal::kCatalogOf<
    16, Accuracy, BalancedAccuracy, Mcc, Kappa, PrecisionMacro, PrecisionMicro, PrecisionWeighted,
    RecallMacro, RecallMicro, RecallWeighted, F1Macro, F1Micro, F1Weighted, LogLoss, Brier,
    TopKAccuracy, RocAucMacro, RocAucMacroLow, RocAucMacroHigh, AveragePrecisionMacro,
    AveragePrecisionMacroLow, AveragePrecisionMacroHigh, MajorityAccuracy, CalibrationError>;

}  // namespace
}  // namespace multiclass

const internal::Catalog& Multiclass::catalog() { return multiclass::kCatalog; }

}  // namespace tallymark
