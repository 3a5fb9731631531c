// The limits on a table, which rg-table(5) states.
#pragma once

enum { LONGEST_RECORD = 16 << 20, MOST_COLUMNS = 16384 };
