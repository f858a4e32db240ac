/* A signed chain keeps one state for a whole interval, but a commit is known by its change of the
 * key. So the cursor's key is that state with the count of lines XORed into its first byte. */
#include "state/slotsign.h"

static QlSigner signer_of(const QlSlotHeader *header, const QlStock *stock, QlBlock *state)
{
    ql_key_store(state, &header->cursor.key);
    state->bytes[0] ^= (uint8_t)header->cursor.at.lines;
    return (QlSigner){(QlSignature)header->signature, ql_slot_serial(header), state, stock};
}

static void forget(QlBlock *state)
{
    ql_secret_wipe(state, sizeof *state);
    ql_secret_scrub();
}

void ql_slot_seal_mark(const QlSlotHeader *header, const QlStock *stock, const QlMark *mark,
                       GString *line)
{
    if (!header->signature) {
        ql_mark_seal(mark, &header->cursor.key, &header->cursor.at.aggregate, line);
        return;
    }
    QlBlock state;
    ql_signer_seal_mark(signer_of(header, stock, &state), mark, &header->cursor.at.aggregate, line);
    forget(&state);
}

/* The stock changes only at a generation's first serial, which does not read it. */
void ql_slot_stage_after_mark(QlSlotFile *file)
{
    QlSlotHeader *header = &file->header;
    QlBlock state;
    if (header->signature)
        ql_signer_restock(signer_of(header, &file->stock, &state), &file->stock);
    ql_state_derive(header->signature ? &state : &header->cursor.key, QL_USE_NEXT,
                    &header->staged.key);
    forget(&state);
}

void ql_slot_salt(const QlSlotHeader *header, QlBlock *salt)
{
    QlBlock state;
    ql_signer_salt(signer_of(header, NULL, &state).state, salt);
    forget(&state);
}

/* The key passes through memory that is wiped, so that it is staged in one store. */
void ql_slot_stage_after_entry(QlSlotHeader *header)
{
    guint64 lines = header->cursor.at.lines;
    QlBlock key;
    ql_key_store(&key, &header->cursor.key);
    key.bytes[0] ^= (uint8_t)(lines ^ (lines + 1));
    ql_key_store(&header->staged.key, &key);
    ql_secret_wipe(&key, sizeof key);
}
