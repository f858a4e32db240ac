/* Data entries as they are stored: suffixes, escapes, tag records and fingerprints. */
#ifndef QL_FORMAT_ENTRY_H
#define QL_FORMAT_ENTRY_H

#include "format/bounds.h"
#include "format/scheme.h"

#define QL_TAG_SIZE 8
#define QL_TAG_MARKER 0x01
#define QL_TAG_RECORD_SIZE ((size_t)1 + QL_TAG_SIZE)
#define QL_SUFFIX_SIZE ((size_t)17)
/* With a whole tag. */
#define QL_WIDE_SUFFIX_SIZE ((size_t)28)
#define QL_RESERVED_PREFIX "#ql"
#define QL_ESCAPE "#ql!"
#define QL_ESCAPE_SIZE (sizeof QL_ESCAPE - 1)
/* The longest line in a log. */
#define QL_STORED_MAX (QL_ENTRY_MAX + QL_ESCAPE_SIZE + QL_WIDE_SUFFIX_SIZE)
#define QL_FINGERPRINT_SPAN ((size_t)1024)

/* How much of a tag is kept in tags mode. */
static inline size_t ql_tag_size(QlScheme scheme)
{
    return ql_scheme_inverts(scheme) || scheme.signature ? sizeof(QlBlock) : QL_TAG_SIZE;
}

static inline size_t ql_tag_record_size(QlScheme scheme)
{
    return 1 + ql_tag_size(scheme);
}

static inline size_t ql_scheme_suffix_size(QlScheme scheme, QlMode mode, QlLayout layout)
{
    if (mode != QL_MODE_TAGS || layout != QL_LAYOUT_INLINE)
        return 0;
    return ql_tag_size(scheme) == QL_TAG_SIZE ? QL_SUFFIX_SIZE : QL_WIDE_SUFFIX_SIZE;
}

void ql_suffix_write(guint64 position, const QlBlock *tag, uint8_t out[static QL_SUFFIX_SIZE]);
void ql_wide_suffix_write(guint64 position, const QlBlock *tag,
                          uint8_t out[static QL_WIDE_SUFFIX_SIZE]);
/* Takes any bytes. Only writing the suffix again shows that they were one. */
void ql_wide_suffix_read(const uint8_t suffix[static QL_WIDE_SUFFIX_SIZE], QlBlock *tag);
/* The position that a stored line's suffix of this size claims, or 0. */
guint64 ql_suffix_position(QlSpan line, size_t size);

/* Of the first line of `text`. */
guint32 ql_fingerprint(QlSpan text);

/* The first line of `text` with its LF, or all of it if it has none. */
static inline QlSpan ql_first_line(QlSpan text)
{
    const uint8_t *end = text.length ? memchr(text.data, '\n', text.length) : NULL;
    return end ? ql_span(text.data, (size_t)(end - text.data) + 1) : text;
}

static inline bool ql_ends_line(QlSpan text)
{
    return text.length > 0 && text.data[text.length - 1] == '\n';
}

/* Finds up to `most` whole lines at the start of `text`, and returns how many. */
size_t ql_lines_split(QlSpan text, QlSpan *lines, size_t most);
guint64 ql_lines_count(QlSpan text);
/* The offset of the first line that starts with the control prefix, from `from` on, or -1. */
gssize ql_control_find(QlSpan text, size_t from);

/* Whether the format allows these as pending or carried bytes. */
static inline bool ql_pending_is_allowed(QlSpan bytes)
{
    return bytes.length <= QL_PENDING_MAX || ql_first_line(bytes).length == bytes.length;
}

#endif
