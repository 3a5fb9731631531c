#include "sniff/watches.h"

#include "sniff/quotes.h"
#include "sniff/second_table.h"
#include "sniff/totals.h"

RowWatches watches_for(const TableOptions *options)
{
    static const RowWatch *const all[] = {&quotes_watch, &second_table_watch, &totals_watch};
    if (options->design)
        return (RowWatches){0};
    return (RowWatches){all, sizeof all / sizeof(const RowWatch *)};
}
