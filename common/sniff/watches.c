#include "sniff/watches.h"

#include "sniff/totals.h"

RowWatches watches_for(const TableOptions *options)
{
    static const RowWatch *const all[] = {&totals_watch};
    if (options->design)
        return (RowWatches){0};
    return (RowWatches){all, sizeof all / sizeof(const RowWatch *)};
}
