// What a model says of itself in the keys above its table. rg-model(5) defines each.
#pragma once

#include "fit/fit.h"
#include "infer/inference.h"
#include "model/design.h"
#include "model/document.h"

typedef struct {
    char *header; // of a column of the design
    size_t rows;
} MissingCount;

// A number is NaN, and a string NULL, where the model has none. It owns its strings.
typedef struct {
    double l1, l2, rate;
    size_t lags;
    bool balanced;
    char *separated_by, *fitted_with_levels; // lists of coefficients, for people to read

    double rows, rows_dropped, rows_zero_weight;
    MissingCount *missing;
    size_t missing_count;

    double df_residual, r2, r2_uncentred, pearson, adj_r2, sigma, f_statistic;
    PValue f_p_value;
    double deviance, null_deviance, log_likelihood, aic, bic;

    // The error on rows that the fit has not seen, and the degrees of freedom that go with it:
    // those of ordinary least squares, whose leverages are then in the fit's root or bread.
    double held_out_rmse, held_out_df;
} Facts;

void facts_init(Facts *facts);
void facts_free(Facts *facts);

// Adds the keys, in the file's order. `positive` is the positive class of two, or else empty.
void facts_list(Document *keys, const Facts *facts, const Fit *fit, const Design *design,
                Text positive);

// Just the counts of rows, which partial fits have too.
void facts_list_rows(Document *keys, const Facts *facts);

// A method that is not known here needs nothing special of a reader, or the format would be newer.
FitKind facts_read_kind(const Document *document);

// Also sets what the keys tell of the fit.
void facts_read(Facts *facts, Fit *fit, const Design *design, const Document *document);

const char *fit_kind_name(FitKind kind);

// Such as "hc1" or "hac:20"; empty for classical errors. The caller frees it.
char *errors_name(const Facts *facts, const Fit *fit);

// As a number; but one too small for a double has its first digits and its true exponent.
void put_p_value(Buffer *out, PValue p);
