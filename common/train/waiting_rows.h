// With many columns, rows wait in the training's spool to be summed together. A penalised fit's
// wait until it is known whether they outnumber the columns. If they never do, the layout is wide.
#pragma once

#include "train/training.h"

// From the header alone.
bool rows_should_wait(const Training *training);

// After a block's rows have joined the spool.
bool waiting_rows_sum_if_enough(Training *training, bool keeps_rows, Error *error);

// After the last block. This decides whether the layout is wide, even if no rows have waited.
bool waiting_rows_finish(Training *training, bool keeps_rows, Error *error);
