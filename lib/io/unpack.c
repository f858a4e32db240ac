/* Each layer has a libarchive reader of its own. Left to stack its filters, libarchive would drop
 * the text that follows an inner archive, and unpack a log whose first line looks like one. */
#include "io/unpack.h"

#include "io/archive-padding.h"

#include <archive.h>
#define ZLIB_CONST
#include <zlib.h>

/* logrotate adds four characters or more to the name with each layer. */
#define MOST_LAYERS 64
#define HEAD_SIZE 1024
#define ALL_FILTERS G_MAXUINT
#define CHUNK 65536
#define GZIP_WINDOW (16 + MAX_WBITS)
#define LZ4_MAGIC_SIZE 4
/* An inner archive can take any amount of input and give no text, so its size has a bound. */
#define INNER_ALLOWANCE ((guint64)16 << 20)
#define INNER_RATIO 1000

typedef struct {
    int code;
    int (*support)(struct archive *);
} Filter;

static const Filter filters[] = {
    {ARCHIVE_FILTER_GZIP, archive_read_support_filter_gzip},
    {ARCHIVE_FILTER_ZSTD, archive_read_support_filter_zstd},
    {ARCHIVE_FILTER_XZ, archive_read_support_filter_xz},
    {ARCHIVE_FILTER_BZIP2, archive_read_support_filter_bzip2},
    {ARCHIVE_FILTER_LZ4, archive_read_support_filter_lz4},
    {ARCHIVE_FILTER_LZIP, archive_read_support_filter_lzip},
    {ARCHIVE_FILTER_LZMA, archive_read_support_filter_lzma},
    {ARCHIVE_FILTER_COMPRESS, archive_read_support_filter_compress},
};

/* One layer. Without an archive, or after its end, it passes its input on. */
struct QlUnpack {
    QlUnpack *outer; /* gives the input; with NULL, the file does */
    int fd, error;
    guint64 taken, most_taken;
    GByteArray
        *input; /* the last bytes taken, from before the first that the archive has not used */
    size_t unoffered; /* how many of them libarchive has yet to see */
    bool is_input_over;

    struct archive *archive;
    int filter;
    QlPadding padding;
    bool passes_input;
    char *broken;
    QlSpan block; /* text that has not been read yet */
};

static void set_break(QlUnpack *layer, const char *cause)
{
    if (!layer->broken)
        layer->broken = g_strdup(cause);
}

static ssize_t take(QlUnpack *layer, uint8_t *out, size_t size)
{
    ssize_t count = layer->outer ? ql_unpack_read(layer->outer, out, size)
                                 : ql_file_read_at(layer->fd, out, size, layer->taken);
    if (count < 0)
        layer->error = errno;
    else
        layer->taken += (guint64)count;
    layer->is_input_over = count <= 0;
    return count;
}

static void take_input(QlUnpack *layer, size_t size)
{
    guint held = layer->input->len;
    g_byte_array_set_size(layer->input, held + (guint)size);
    ssize_t count = take(layer, layer->input->data + held, size);
    g_byte_array_set_size(layer->input, held + (guint)MAX(count, 0));
    layer->unoffered += layer->input->len - held;
}

/* How many of the held bytes the archive has used, not counting the last `spared`. */
static guint used_input(const QlUnpack *layer, guint spared)
{
    la_int64_t used = archive_filter_bytes(layer->archive, -1) - spared;
    la_int64_t first = (la_int64_t)(layer->taken - layer->input->len);
    return (guint)CLAMP(used - first, 0, (la_int64_t)layer->input->len);
}

static void watch_padding(QlUnpack *layer, QlSpan bytes)
{
    if (layer->filter == ARCHIVE_FILTER_GZIP)
        ql_padding_watch_gzip(&layer->padding, bytes);
    else if (layer->filter == ARCHIVE_FILTER_ZSTD || layer->filter == ARCHIVE_FILTER_LZ4)
        ql_padding_watch_frames(&layer->padding, bytes);
    if (layer->padding.has_text)
        set_break(layer, "the archive carries other text beside what is packed in it");
}

static la_ssize_t supply(struct archive *archive, void *data, const void **bytes)
{
    (void)archive;
    QlUnpack *layer = data;
    if (layer->outer && layer->taken > layer->most_taken) {
        set_break(layer, "an archive inside it is too large for a file of its size");
        return -1;
    }
    if (layer->unoffered == 0) {
        g_byte_array_remove_range(layer->input, 0, used_input(layer, LZ4_MAGIC_SIZE));
        take_input(layer, CHUNK);
    }
    size_t count = layer->unoffered;
    layer->unoffered = 0;
    *bytes = layer->input->data + layer->input->len - count;
    watch_padding(layer, ql_span(*bytes, count));
    return layer->error ? -1 : (la_ssize_t)count;
}

static void pass_input(QlUnpack *layer, guint from)
{
    layer->passes_input = true;
    layer->block = ql_span_from(ql_span(layer->input->data, layer->input->len), from);
}

/* Takes the result of the call that gave no more text. */
static void end_archive(QlUnpack *layer, int result)
{
    const char *cause = archive_error_string(layer->archive);
    bool hides_rest = layer->broken || layer->error;
    if (result != ARCHIVE_EOF || cause)
        set_break(layer, cause ? cause : "damaged archive");
    /* zgrep shows what follows an archive as more text, so it must be judged as that. zstd and xz
     * take it for a break. What a broken gzip leaves over may be just part of its checksum. */
    hides_rest |= layer->broken && layer->filter == ARCHIVE_FILTER_GZIP;
    /* The lz4 filter uses up the bytes in which it looks for a further frame. */
    bool has_looked = layer->filter == ARCHIVE_FILTER_LZ4 && !layer->is_input_over;
    if (!hides_rest)
        pass_input(layer, used_input(layer, has_looked ? LZ4_MAGIC_SIZE : 0));
    archive_read_free(g_steal_pointer(&layer->archive));
}

static bool support_any_content(struct archive *archive)
{
    return archive_read_support_format_raw(archive) == ARCHIVE_OK &&
           archive_read_support_format_empty(archive) == ARCHIVE_OK;
}

/* A set of indices in `filters`. Anything but ARCHIVE_OK from a support function would mean running
 * an outside program, and that call cannot be undone. */
static gpointer find_built_in(G_GNUC_UNUSED gpointer unused)
{
    unsigned set = 0;
    struct archive *probe = archive_read_new();
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        set |= (unsigned)(filters[i].support(probe) == ARCHIVE_OK) << i;
    archive_read_free(probe);
    return GUINT_TO_POINTER(set);
}

static void support_filters(struct archive *archive, unsigned set)
{
    static GOnce built_in = G_ONCE_INIT;
    set &= GPOINTER_TO_UINT(g_once(&built_in, find_built_in, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        if (set >> i & 1)
            filters[i].support(archive);
}

void ql_unpack_support(struct archive *archive)
{
    support_filters(archive, ALL_FILTERS);
}

/* A filter that takes the head may fail for want of the rest. */
static bool any_recognises(unsigned set, const GByteArray *head)
{
    struct archive *probe = archive_read_new();
    support_filters(probe, set);
    bool is_taken = support_any_content(probe) &&
                    (archive_read_open_memory(probe, head->data, head->len) != ARCHIVE_OK ||
                     archive_filter_count(probe) > 1);
    archive_read_free(probe);
    return is_taken;
}

/* After a failure libarchive does not say which filter it chose, so each is then asked alone. */
static const Filter *find_filter(QlUnpack *layer)
{
    while (layer->input->len < HEAD_SIZE && !layer->is_input_over)
        take_input(layer, HEAD_SIZE - layer->input->len);
    if (layer->input->len == 0 || !any_recognises(ALL_FILTERS, layer->input))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        if (any_recognises(1U << i, layer->input))
            return &filters[i];
    return NULL;
}

/* libarchive 3.6 crashes if the filter for .Z is appended. That format has no end for text to
 * follow, so it does no harm that a .Z in a .Z becomes one layer. */
static int set_filter(struct archive *archive, const Filter *filter)
{
    return filter->code == ARCHIVE_FILTER_COMPRESS
               ? filter->support(archive)
               : archive_read_append_filter(archive, filter->code);
}

/* Of the whole gzip archive of no text with which the bytes start, or -1. */
static gssize empty_gzip_length(QlSpan bytes)
{
    uint8_t text;
    z_stream stream = {
        .next_in = bytes.data, .avail_in = (uInt)bytes.length, .next_out = &text, .avail_out = 1};
    bool is_whole =
        inflateInit2(&stream, GZIP_WINDOW) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return is_whole && stream.total_out == 0 ? (gssize)stream.total_in : -1;
}

static void open_archive(QlUnpack *layer, const Filter *filter)
{
    struct archive *archive = layer->archive = archive_read_new();
    layer->filter = filter->code;
    layer->is_input_over = false;
    gssize empty_length = empty_gzip_length(ql_span(layer->input->data, layer->input->len));
    struct archive_entry *entry;
    /* A file whose first block is broken opens as empty, with only an error text to show for it. */
    bool is_open = set_filter(archive, filter) == ARCHIVE_OK && support_any_content(archive) &&
                   archive_read_open(archive, layer, NULL, supply, NULL) == ARCHIVE_OK &&
                   !archive_error_string(archive);
    int result = is_open ? archive_read_next_header(archive, &entry) : ARCHIVE_FATAL;
    /* A gzip archive that lacks its checksum has not even that. */
    if (result == ARCHIVE_EOF && filter->code == ARCHIVE_FILTER_GZIP &&
        archive_filter_bytes(archive, -1) != empty_length)
        result = ARCHIVE_FATAL;
    if (result != ARCHIVE_OK)
        end_archive(layer, result);
}

static QlUnpack *new_layer(int fd, QlUnpack *outer)
{
    QlUnpack *layer = g_new(QlUnpack, 1);
    *layer = (QlUnpack){.outer = outer, .fd = fd, .input = g_byte_array_sized_new(HEAD_SIZE)};
    struct stat status;
    if (outer && fstat(fd, &status) == 0)
        layer->most_taken =
            INNER_ALLOWANCE + INNER_RATIO * MIN((guint64)status.st_size, 1ULL << 50);
    return layer;
}

QlUnpack *ql_unpack_new(int fd, unsigned most_layers, unsigned *layers)
{
    QlUnpack *unpack = NULL;
    for (*layers = 0; *layers < most_layers; ++*layers) {
        unpack = new_layer(fd, unpack);
        const Filter *filter = find_filter(unpack);
        if (filter && *layers == MOST_LAYERS)
            set_break(unpack, "it is compressed more than " G_STRINGIFY(MOST_LAYERS) " times");
        if (!filter || unpack->broken) {
            pass_input(unpack, 0);
            break;
        }
        open_archive(unpack, filter);
    }
    if (*layers == 0)
        g_clear_pointer(&unpack, ql_unpack_free);
    return unpack;
}

static void next_block(QlUnpack *layer)
{
    const void *data = NULL;
    size_t length = 0;
    la_int64_t offset;
    int result = archive_read_data_block(layer->archive, &data, &length, &offset);
    if (result == ARCHIVE_OK)
        layer->block = ql_span(data, length);
    else
        end_archive(layer, result);
}

ssize_t ql_unpack_read(QlUnpack *unpack, uint8_t *out, size_t size)
{
    /* archive_read_data() would discard the good text of a call that ends at a break. */
    while (unpack->block.length == 0 && unpack->archive)
        next_block(unpack);
    if (unpack->block.length == 0 && unpack->passes_input && !unpack->error)
        return take(unpack, out, size);
    if (unpack->block.length == 0) {
        errno = unpack->error;
        return unpack->error ? -1 : 0;
    }
    size = MIN(size, unpack->block.length);
    memcpy(out, unpack->block.data, size);
    unpack->block = ql_span_from(unpack->block, size);
    return (ssize_t)size;
}

const char *ql_unpack_break(const QlUnpack *unpack)
{
    /* A break in an outer layer is the cause of those inside it. */
    const char *cause = NULL;
    for (; unpack; unpack = unpack->outer)
        cause = unpack->broken ? unpack->broken : cause;
    return cause;
}

void ql_unpack_free(QlUnpack *unpack)
{
    while (unpack) {
        QlUnpack *outer = unpack->outer;
        archive_read_free(unpack->archive);
        g_byte_array_unref(unpack->input);
        g_free(unpack->broken);
        g_free(unpack);
        unpack = outer;
    }
}
