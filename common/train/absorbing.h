// What a fit cannot do once it absorbs categories.
#pragma once

#include "train/training.h"

// On the levels met so far, so that the refusal is quick.
bool check_absorbing(const Training *training, Error *error);
