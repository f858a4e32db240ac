#include "prove/signed.h"

#include "crypto/salted.h"

#define RECORD_SIZE (1 + sizeof(QlBlock))

static guint32 first_number(const QlMark *mark)
{
    return (guint32)(mark->entries - mark->lines + 1);
}

/* An LF in place of the suffix's space makes the entry without a copy. */
static bool tag_line(const QlListedChain *chain, QlSpan line, guint64 position, const QlBlock *key,
                     QlBlock *tag)
{
    size_t size = ql_line_suffix_size(chain);
    if (size == 0) {
        ql_salted_tag(key, line, tag);
        return true;
    }
    if (line.length <= size)
        return false;
    uint8_t *suffix = (uint8_t *)line.data + line.length - 1 - size;
    uint8_t first = *suffix;
    *suffix = '\n';
    ql_salted_tag(key, ql_span(line.data, line.length - size), tag);
    *suffix = first;
    uint8_t expected[QL_WIDE_SUFFIX_SIZE];
    ql_wide_suffix_write(position, tag, expected);
    return memcmp(expected, suffix, sizeof expected) == 0;
}

QlIntervalResult ql_signed_interval_check(const QlListedChain *chain, const QlMark *mark,
                                          QlSpan text, QlSpan tags)
{
    if (text.length != mark->length)
        return QL_INTERVAL_BAD;
    bool are_tags_right = tags.length == (chain->mode == QL_MODE_TAGS) * mark->lines * RECORD_SIZE;
    QlBlock state = mark->proof.salt;
    QlBlock commit = {0};
    for (guint32 i = 0; i < mark->lines; i++) {
        QlSpan line = ql_first_line(text);
        QlBlock key;
        QlBlock tag;
        ql_salted_next_key(&state, &key);
        if (!ql_ends_line(line) || !tag_line(chain, line, mark->since + 1 + i, &key, &tag))
            return QL_INTERVAL_BAD;
        ql_salted_commit(&commit, mark->chain.bytes, first_number(mark) + i, tag.bytes);
        if (are_tags_right && tags.length > 0)
            are_tags_right = memcmp(tags.data + i * RECORD_SIZE + 1, &tag, sizeof tag) == 0;
        text = ql_span_from(text, line.length);
    }
    if (text.length > 0 || memcmp(&commit, &mark->proof.commit, sizeof commit) != 0)
        return QL_INTERVAL_BAD;
    return are_tags_right ? QL_INTERVAL_GOOD : QL_INTERVAL_BAD_TAGS;
}

bool ql_signed_are_tags_committed(const QlMark *mark, QlSpan tags)
{
    if (tags.length != mark->lines * RECORD_SIZE)
        return false;
    QlBlock commit = {0};
    for (guint32 i = 0; i < mark->lines; i++)
        ql_salted_commit(&commit, mark->chain.bytes, first_number(mark) + i,
                         tags.data + i * RECORD_SIZE + 1);
    return memcmp(&commit, &mark->proof.commit, sizeof commit) == 0;
}

bool ql_signed_line_check(const QlListedChain *chain, QlSpan line, guint64 position,
                          const QlBlock *state, const uint8_t *tag)
{
    QlBlock key;
    QlBlock actual;
    ql_state_derive(state, QL_USE_DATA, &key);
    return tag_line(chain, line, position, &key, &actual) &&
           memcmp(&actual, tag, sizeof actual) == 0;
}
