#include "tallymark/regression_statistics.h"

#include "statistics/workspace.h"

namespace tallymark::statistics {
namespace {

using internal::Condition;
using internal::Form;
using internal::Series;
using internal::Summand;
using internal::Term;
using internal::Workspace;

Series Magnitudes(const Series& series, Workspace& work, size_t scratch) {
  if (!series.range.any_negative) return series;
  return ComputeTerms(Term::kMagnitude, series.values, series.values, work.rows().size,
                      work.scratch(scratch));
}

void AddSigned(const Summand& summand, Workspace& work, SignedSum& sum) {
  if (summand.a.range.any_negative || summand.b.range.any_negative) {
    work.AddWeighted(summand, sum.total);
    work.AddWeighted({summand.form, Magnitudes(summand.a, work, 0), Magnitudes(summand.b, work, 1)},
                     sum.magnitude);
    return;
  }
  ExactSum both;
  work.AddWeighted(summand, both);
  sum.total.Merge(both);
  sum.magnitude.Merge(both);
}

}  // namespace

void AbsoluteError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kValue, work.distance()}, total);
}

void SquaredError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kSquare, work.distance()}, total);
}

void ZeroTruths::Add(const Block& block) {
  rows += block.workspace().AddWeightWhere(Condition::kZeroTruth, weight);
}

void RelativeError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kValue, work.relative_error()}, total);
}

void SquaredRelativeError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kSquare, work.relative_error()}, total);
}

void OutsideLogDomain::Add(const Block& block) {
  rows += block.workspace().AddWeightWhere(Condition::kOutsideLogDomain, weight);
}

void SquaredLogError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kSquare, work.Terms(Term::kLogDistance)}, total);
}

void SymmetricError::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kValue, work.Terms(Term::kSymmetricError)}, total);
}

void Truth::Add(const Block& block) {
  Workspace& work = block.workspace();
  AddSigned({Form::kValue, work.truth()}, work, *this);
}

void Prediction::Add(const Block& block) {
  Workspace& work = block.workspace();
  AddSigned({Form::kValue, work.prediction()}, work, *this);
}

void SquaredTruth::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kProduct, work.truth(), work.truth()}, total);
}

void SquaredPrediction::Add(const Block& block) {
  Workspace& work = block.workspace();
  work.AddWeighted({Form::kProduct, work.prediction(), work.prediction()}, total);
}

void CrossProduct::Add(const Block& block) {
  Workspace& work = block.workspace();
  AddSigned({Form::kProduct, work.truth(), work.prediction()}, work, *this);
}

}  // namespace tallymark::statistics
