#include "prove/inline-proofs.h"

#include "prove/signed.h"

struct QlInlineProofs {
    const QlListedChain *chain;
    QlTagFile *tag_file;
    guint64 position; /* of the last mark that was compared */
    guint64 damaged;  /* that of the first one that differs, or 0 */
};

QlInlineProofs *ql_inline_proofs_new(QlWork *work, const QlListedChain *chain)
{
    QlTagFile *tag_file = ql_tag_file_new(work, chain, 0);
    QlInlineProofs *proofs = g_new(QlInlineProofs, 1);
    *proofs = (QlInlineProofs){chain, tag_file, 1, !ql_tag_file_starts_well(tag_file)};
    return proofs;
}

void ql_inline_proofs_free(QlInlineProofs *proofs)
{
    ql_tag_file_free(proofs->tag_file);
    g_free(proofs);
}

/* Passes over the intervals that damage to the log has kept from being compared. */
static void skip_to(QlInlineProofs *proofs, guint64 position)
{
    for (QlTagged tagged = {0};
         proofs->position < position && ql_tag_file_next(proofs->tag_file, &tagged);) {
        if (tagged.is_last || (tagged.has_mark && tagged.mark.pos > position)) {
            ql_tag_file_seek(proofs->tag_file, tagged.offset);
            return;
        }
        if (tagged.has_mark)
            proofs->position = tagged.mark.pos;
    }
}

static GString *spell(const QlMark *mark)
{
    GString *line = g_string_sized_new(QL_MARK_MAX);
    ql_mark_write(mark, line);
    ql_proof_write(&mark->proof, line);
    return line;
}

static bool is_repeated(QlTagFile *tag_file, const QlListedChain *chain, const QlMark *mark)
{
    QlTagged tagged = {0};
    ql_tag_file_next(tag_file, &tagged);
    if (!tagged.has_mark)
        return false;
    g_autoptr(GString) original = spell(mark);
    g_autoptr(GString) copy = spell(&tagged.mark);
    return g_string_equal(original, copy) && (!tagged.is_last || ql_tag_file_ends_well(tag_file)) &&
           (chain->mode != QL_MODE_TAGS || ql_signed_are_tags_committed(mark, tagged.tags));
}

void ql_inline_proofs_compare(QlInlineProofs *proofs, const QlMark *mark)
{
    if (proofs->damaged)
        return;
    skip_to(proofs, mark->since);
    if (is_repeated(proofs->tag_file, proofs->chain, mark))
        proofs->position = mark->pos;
    else
        proofs->damaged = mark->pos;
}

guint64 ql_inline_proofs_offset(QlInlineProofs *proofs, guint64 position)
{
    skip_to(proofs, position);
    return ql_tag_file_offset(proofs->tag_file);
}

guint64 ql_inline_proofs_damage(const QlInlineProofs *proofs)
{
    return proofs ? proofs->damaged : 0;
}
