/* A log's slot, which a snapshot and a writer must read alike. The input is its header and then its
 * pending bytes. */
#include "targets.h"

#include "input.h"
#include "scratch.h"
#include "state/view.h"

#define LOG "/var/log/app.log"

static void put_slot(QlSpan input)
{
    QlSlotFile start = {.path = LOG};
    input_fill(&input, &start.header, sizeof start.header);
    g_autoptr(GString) file = g_string_new_len((const char *)&start, sizeof start);
    g_string_append_len(file, (const char *)input.data, (gssize)input.length);
    g_autofree char *name = g_build_filename(QL_DIR_LOGS, ql_slot_name(LOG).text, NULL);
    g_assert_true(scratch_put(name, span_of_string(file)));
}

/* A slot that passes for sound must give a head that a verifier can read. */
static void check_head(const QlView *view)
{
    const QlCursor *cursor = &view->header->cursor;
    QlMark head = ql_slot_mark(view->header, QL_MARK_HEAD);
    head.pending = g_bytes_get_size(view->pending);
    g_autoptr(GString) line = g_string_new(NULL);
    ql_mark_seal(&head, &cursor->key, &cursor->at.aggregate, line);
    g_assert_true(ql_mark_parse(span_of_string(line), &head));
}

bool fuzz_slot(QlSpan input)
{
    g_autoptr(QlDir) dir = ql_dir_open_bare(scratch_dir(), NULL);
    put_slot(input);
    g_autoptr(QlView) view = ql_view_new(dir, ql_slot_name(LOG).text, true);
    g_assert_true(view || errno == EBADMSG);

    bool was_damaged = false;
    g_autoptr(QlSlot) slot = ql_slot_open(dir, LOG, &was_damaged, NULL);
    g_assert_nonnull(slot);
    if (!view) {
        g_assert_false(ql_slot_is_open(&slot->file->header));
        return false;
    }
    g_assert_false(was_damaged);
    g_assert_cmpmem(view->header, sizeof(QlSlotHeader), &slot->file->header, sizeof(QlSlotHeader));
    if (ql_slot_is_open(view->header)) {
        assert_same(ql_span_of_bytes(view->pending), ql_slot_pending(slot));
        check_head(view);
    }
    return true;
}
