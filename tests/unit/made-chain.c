#include "made-chain.h"

#include "crypto/salted.h"
#include "format/signer.h"

#include <fcntl.h>
#include <sys/mman.h>

static const char open_entry[] =
    QL_CONTROL_PREFIX "open, of which a listed chain knows only the hash and the length\n";

static bool is_signed(const MadeChain *chain)
{
    return chain->listed.scheme.signature != QL_SIGNATURE_NONE;
}

static bool is_inline(const MadeChain *chain)
{
    return chain->listed.layout == QL_LAYOUT_INLINE;
}

static bool has_tag_file(const MadeChain *chain)
{
    return !is_inline(chain) || is_signed(chain);
}

static void append(GString *text, gconstpointer data, size_t length)
{
    g_string_append_len(text, data, (gssize)length);
}

static void free_interval(gpointer data)
{
    MadeInterval *interval = data;
    g_string_free(interval->text, TRUE);
    g_string_free(interval->tags, TRUE);
    g_string_free(interval->line, TRUE);
    g_free(interval);
}

static void begin_interval(MadeChain *chain, guint64 since, guint64 entries, guint64 bytes)
{
    ql_state_advance(&chain->state, 1);
    chain->open = g_new(MadeInterval, 1);
    *chain->open = (MadeInterval){{.chain = chain->listed.id,
                                   .pos = since + 1,
                                   .since = since,
                                   .entries = entries,
                                   .bytes = bytes,
                                   .doubt = QL_NONE,
                                   .cut = QL_NONE,
                                   .why = "stop"},
                                  g_string_new(NULL),
                                  g_string_new(NULL),
                                  g_string_new(NULL),
                                  chain->state,
                                  .offset = chain->log->len,
                                  .tags_offset = chain->tag_file->len};
    chain->aggregate = (QlBlock){0};
    ql_signer_salt(&chain->state, &chain->salt);
}

static void put_control(MadeChain *chain, const char *line)
{
    if (is_inline(chain))
        g_string_append(chain->log, line);
    if (has_tag_file(chain))
        g_string_append(chain->tag_file, line);
}

MadeChain *made_chain_new(QlMode mode, QlLayout layout, QlScheme scheme)
{
    g_assert_nonnull(ql_xmac_select());
    MadeChain *chain = g_new(MadeChain, 1);
    *chain = (MadeChain){{.id = {{7}},
                          .mode = mode,
                          .layout = layout,
                          .scheme = scheme,
                          .seed = {{42}},
                          .entry_length = sizeof open_entry - 1},
                         g_string_new(NULL),
                         g_string_new(NULL),
                         g_ptr_array_new_with_free_func(free_interval),
                         .work = {&chain->evidence, "test", .credit = QL_CREDIT_START},
                         .evidence.path = (char *)"evidence"};
    chain->state = chain->listed.seed;
    ql_sha256(open_entry, sizeof open_entry - 1, &chain->listed.entry_hash);
    if (is_signed(chain)) {
        chain->listed.opens = g_new0(QlKeyList, 1);
        ql_signer_announce((QlSigner){scheme.signature, 0, &chain->state}, chain->listed.opens);
    }
    put_control(chain, open_entry);
    begin_interval(chain, 1, 0, chain->log->len);
    return chain;
}

void made_chain_free(MadeChain *chain)
{
    if (chain->work.error)
        g_error_free(chain->work.error);
    free_interval(chain->open);
    g_ptr_array_unref(chain->intervals);
    g_string_free(chain->log, TRUE);
    g_string_free(chain->tag_file, TRUE);
    g_free(chain->listed.opens);
    g_free(chain);
}

static QlBlock seal_entry(MadeChain *chain, QlSpan entry)
{
    QlScheme scheme = chain->listed.scheme;
    QlBlock tag;
    if (is_signed(chain)) {
        QlBlock key;
        ql_salted_next_key(&chain->salt, &key);
        ql_salted_tag(&key, entry, &tag);
        ql_salted_commit(&chain->aggregate, chain->listed.id.bytes,
                         (guint32)chain->open->mark.entries + 1, tag.bytes);
        return tag;
    }
    if (scheme.mac == QL_MAC_XMAC)
        ql_entry_seal(&chain->state, entry.data, entry.length, &chain->state, &tag);
    else
        ql_suite_seal(scheme.mac, scheme.counter, &chain->state, entry, &chain->state, &tag);
    ql_block_xor(&chain->aggregate, &tag);
    return tag;
}

void made_add(MadeChain *chain, const char *entry)
{
    MadeInterval *open = chain->open;
    size_t length = strlen(entry);
    size_t size = ql_line_suffix_size(&chain->listed);
    QlBlock tag = seal_entry(chain, ql_span(entry, length));
    uint8_t suffix[QL_WIDE_SUFFIX_SIZE];
    (size == QL_SUFFIX_SIZE ? ql_suffix_write : ql_wide_suffix_write)(open->mark.pos, &tag, suffix);
    append(open->text, entry, length - 1);
    append(open->text, suffix, size);
    g_string_append_c(open->text, entry[length - 1]);
    if (chain->listed.mode == QL_MODE_TAGS && has_tag_file(chain)) {
        g_string_append_c(open->tags, QL_TAG_MARKER);
        append(open->tags, &tag, ql_tag_size(chain->listed.scheme));
    }
    open->mark.pos += is_signed(chain) ? 1 : ql_entry_positions(length);
    open->mark.entries++;
    open->mark.lines++;
    open->mark.length += length + size;
    open->mark.bytes += length + size;
}

void made_add_lines(MadeChain *chain, guint count, size_t length)
{
    g_autofree char *entry = g_strnfill(length, 'x');
    entry[length - 1] = '\n';
    for (guint i = 0; i < count; i++)
        made_add(chain, entry);
}

static void seal_mark(MadeChain *chain, QlMark *mark, GString *line)
{
    QlSigner signer = {chain->listed.scheme.signature, ql_mark_serial(mark), &chain->state};
    if (is_signed(chain))
        ql_signer_seal_mark(signer, mark, &chain->aggregate, line);
    else
        ql_mark_seal(mark, &chain->state, &chain->aggregate, line);
    QlSpan text;
    g_assert_true(ql_proof_split(text_span(line), &text, &mark->proof));
    g_string_append_c(line, '\n');
}

MadeInterval *made_end(MadeChain *chain, QlMarkKind kind)
{
    MadeInterval *interval = chain->open;
    QlMark *mark = &interval->mark;
    size_t before = chain->log->len + interval->text->len;
    append(chain->log, interval->text->str, interval->text->len);
    append(chain->tag_file, interval->tags->str, interval->tags->len);
    mark->kind = kind;
    mark->tags = chain->tag_file->len;
    mark->end = chain->log->len;
    seal_mark(chain, mark, interval->line);
    if (kind == QL_MARK_CHECKPOINT) {
        put_control(chain, interval->line->str);
    } else {
        chain->listed.has_end = true;
        chain->listed.end = *mark;
    }
    g_ptr_array_add(chain->intervals, interval);
    begin_interval(chain, mark->pos, mark->entries, mark->bytes + chain->log->len - before);
    interval->after = chain->state;
    return interval;
}

void made_add_intervals(MadeChain *chain, guint count, guint lines, size_t length)
{
    for (guint i = 0; i < count; i++) {
        made_add_lines(chain, lines, length);
        made_end(chain, QL_MARK_CHECKPOINT);
    }
}

MadeInterval *made_interval(const MadeChain *chain, guint index)
{
    g_assert_cmpuint(index, <, chain->intervals->len);
    return chain->intervals->pdata[index];
}

void text_replace(GString *text, size_t from, const char *old, const char *new)
{
    const char *found = memmem(text->str + from, text->len - from, old, strlen(old));
    g_assert_nonnull(found);
    gssize at = found - text->str;
    g_string_erase(text, at, (gssize)strlen(old));
    g_string_insert(text, at, new);
}

QlReader *text_reader(const GString *text, size_t hole)
{
    int fd = memfd_create("text", MFD_CLOEXEC);
    g_assert_cmpint(pwrite(fd, text->str, text->len, (off_t)hole), ==, (gssize)text->len);
    return ql_reader_new(fd);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
QlReader *__wrap_ql_evidence_tags(const QlEvidence *evidence, const QlId *id, GError **error);

QlReader *__wrap_ql_evidence_tags(const QlEvidence *evidence, const QlId *id, GError **error)
{
    const MadeChain *chain = (const void *)((const char *)evidence - offsetof(MadeChain, evidence));
    g_assert_true(ql_id_equal(id, &chain->listed.id));
    if (chain->fails_to_open) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_ACCES, "cannot open");
        return NULL;
    }
    return chain->fails_to_read ? ql_reader_new(open(".", O_RDONLY | O_CLOEXEC))
                                : text_reader(chain->tag_file, 0);
}
/* NOLINTEND(bugprone-reserved-identifier) */
