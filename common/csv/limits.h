// The limits on a table, which rg-table(5) states.
#pragma once

enum { LONGEST_RECORD = 16 << 20, MOST_COLUMNS = 131072 };
#define MOST_COLUMNS_TEXT "131,072"
