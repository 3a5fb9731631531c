// The watch for two stray quotes, which make one field of all the rows between them.
#pragma once

#include "csv/run.h"

extern const RowWatch quotes_watch;
