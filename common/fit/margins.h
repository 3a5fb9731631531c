// What a step did to the rows' margins. A row has one against each rival class: its log-odds in
// favour of its own. Convergence and separation are both judged from this.
#pragma once

#include "fit/pass.h"

// Sets the effect, the contests and the losers of one chunk's pass. Uses link->spare.
void measure_step(const Problem *problem, const Query *query, const Rows *rows, const Link *link,
                  Pass *part);
