// ISA-L inflates a table 2.5 times as fast as zlib, and 1.5 times as fast as zlib-ng. Debian has no
// static library of it, so a static build has zlib.
#include "csv/inflater.h"

#include "base/memory.h"

#ifndef RG_STATIC

#include <isa-l/igzip_lib.h>

// isal_inflate would forget a header that comes in parts, so that is read apart.
struct Inflater {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool has_header;
};

Inflater *inflater_new(void)
{
    Inflater *inflater = NEW(Inflater, 1);
    inflater_start_member(inflater);
    return inflater;
}

void inflater_start_member(Inflater *inflater)
{
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    inflater->header = (struct isal_gzip_header){0};
    inflater->has_header = false;
}

void inflater_free(Inflater *inflater)
{
    free(inflater);
}

InflateResult inflater_run(Inflater *inflater, Text *packed, char *out, size_t most, size_t *got)
{
    struct inflate_state *state = &inflater->state;
    state->next_in = (uint8_t *)packed->bytes;
    state->avail_in = (uint32_t)packed->length;
    state->next_out = (uint8_t *)out;
    state->avail_out = (uint32_t)most;
    int status = inflater->has_header ? 0 : isal_read_gzip_header(state, &inflater->header);
    inflater->has_header = status == ISAL_DECOMP_OK;
    if (inflater->has_header)
        status = isal_inflate(state);
    *packed = text_after(*packed, packed->length - state->avail_in);
    *got = most - state->avail_out;
    if (status != ISAL_DECOMP_OK && status != ISAL_END_INPUT)
        return INFLATE_DAMAGED;
    return state->block_state == ISAL_BLOCK_FINISH ? INFLATE_ENDED_MEMBER : INFLATE_GOES_ON;
}

#else

#include <zlib.h>

struct Inflater {
    z_stream stream;
};

Inflater *inflater_new(void)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS };
    Inflater *inflater = NEW(Inflater, 1);
    if (inflateInit2(&inflater->stream, GZIP_WINDOW) != Z_OK)
        memory_exhausted();
    return inflater;
}

void inflater_start_member(Inflater *inflater)
{
    inflateReset(&inflater->stream);
}

void inflater_free(Inflater *inflater)
{
    inflateEnd(&inflater->stream);
    free(inflater);
}

InflateResult inflater_run(Inflater *inflater, Text *packed, char *out, size_t most, size_t *got)
{
    z_stream *stream = &inflater->stream;
    stream->next_in = (Bytef *)packed->bytes;
    stream->avail_in = (uInt)packed->length;
    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)most;
    int status = inflate(stream, Z_NO_FLUSH);
    *packed = text_after(*packed, packed->length - stream->avail_in);
    *got = most - stream->avail_out;
    if (status == Z_STREAM_END)
        return INFLATE_ENDED_MEMBER;
    return status == Z_OK || status == Z_BUF_ERROR ? INFLATE_GOES_ON : INFLATE_DAMAGED;
}

#endif
