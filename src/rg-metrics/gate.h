// The tests of --require.
#pragma once

#include "score/metrics.h"

// Before any input is read: whether each is a test.
bool gate_parse(Strings requirements, Error *error);

// Fails with STATUS_NOT_MET unless each holds in every group, and on enough of its rows.
bool gate_check(Strings requirements, const Tally *tally, const Metrics *metrics, Error *error);
