#ifndef TALLYMARK_PYTHON_SINGLE_ROW_H_
#define TALLYMARK_PYTHON_SINGLE_ROW_H_

#include <nanobind/nanobind.h>

namespace tallymark::python {

// Gives the class of SharedState its method add_row. That is written against CPython itself,
// since nanobind's dispatch takes longer than adding the row.
void DefineAddRow(nanobind::handle type);

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_SINGLE_ROW_H_
