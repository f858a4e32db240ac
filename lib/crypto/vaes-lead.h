/* For vaes.c: a chain, which is run ahead so that no line waits for its key. Step t has S(t+1) in
 * the low lane and the key of position t in the high one, so Update's path crosses no lane. */
#ifndef QL_CRYPTO_VAES_LEAD_H
#define QL_CRYPTO_VAES_LEAD_H

#define LEAD 2
typedef struct {
    Vector newest;
    Vector *step; /* that of the positions taken. The LEAD after it are made. */
} Lead;

KERNEL Lead lead_at(Vector *step)
{
    return (Lead){step[LEAD], step};
}

KERNEL Vector lead_key(const Lead *lead)
{
    return vector_load((const QlBlock *)(lead->step + 1) + 1);
}

/* The next step is π(input) ⊕ `mask`. */
KERNEL Vector lead_input(const Lead *lead, Vector *mask)
{
    Vector before = vector_load(lead->step + LEAD - 1);

    *mask = _mm256_blend_epi32(lead->newest, before, 0xf0);
    return _mm256_blend_epi32(lead->newest, vector_xor(before, pair_of_numbers(0, QL_USE_DATA)),
                              0xf0);
}

KERNEL void lead_push(Lead *lead, Vector step)
{
    lead->step++;
    lead->step[LEAD] = lead->newest = step;
}

KERNEL void lead_advance(Lead *lead)
{
    Vector mask;
    Vector input = lead_input(lead, &mask);

    lead_push(lead, permute_xor(input, mask));
}

/* How many steps a lead needs room for. */
#define STEPS_FOR(positions) ((positions) + 2 * LEAD + 1)

KERNEL Vector *lead_start(Vector state, Vector *steps)
{
    Lead lead = {permute_xor(state, state), steps};

    steps[LEAD - 1] = state;
    steps[LEAD] = lead.newest;
    for (size_t i = 0; i < LEAD; i++)
        lead_advance(&lead);
    return lead.step;
}

#endif
