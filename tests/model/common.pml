/* What all models share: the switch that takes a rule out, verdicts, and accepted ids. */

/* -DWITHOUT=RULE takes a rule out. With -DWITHOUT_AT_RUN_TIME, pan takes the rule's number from the
 * environment, so that one compilation serves every rule. */
#if defined(WITHOUT_AT_RUN_TIME)
hidden byte without;
#define start_model() c_code { without = atoi(getenv("WITHOUT")); }
#else
#ifndef WITHOUT
#define WITHOUT 0
#endif
#define without WITHOUT
#define start_model() skip
#endif
#define ON(rule) (without != rule)

#define NONE 255
#define MIN(a, b) ((a) < (b) -> (a) : (b))
#define MAX(a, b) ((a) > (b) -> (a) : (b))
#define BIT(n) (1 << (n))
#define HAS(set, n) (((set) >> (n)) & 1)
#define each(i, count) for (i : 0 .. (count) - 1)
#define when(condition, action) if :: condition -> action :: else fi

/* `hidden` variables are no part of the state. Each is set and read within a single d_step. */
hidden byte i, j, k;

#define INTACT 0
#define INCOMPLETE 1
#define TAMPERED 2
hidden byte verdict;

/* An id is a number above 0 that spells out what the real id hashes. */
#define MOST_IDS 3
int accepted[MOST_IDS];
byte accepted_count;

/* The ids that this audit shows and the auditor has not accepted. */
hidden int shown[MOST_IDS];
hidden byte shown_count;
hidden byte has_finding_without_id, is_shown;
hidden int loss_id;

/* The audit is `intact`, or would be if the auditor accepted what it shows. */
#define can_pass (!has_finding_without_id)
#define can_accept_all (can_pass && shown_count > 0 && accepted_count + shown_count <= MOST_IDS)

inline start_audit()
{
    verdict = INTACT;
    shown_count = 0;
    has_finding_without_id = false
}

inline report(level)
{
    verdict = MAX(verdict, level);
    has_finding_without_id = true
}

/* Sets `is_shown` unless the id is accepted. */
inline report_loss(id)
{
    loss_id = id;
    is_shown = loss_id != accepted[0] && loss_id != accepted[1] && loss_id != accepted[2];
    if
    :: is_shown ->
        verdict = MAX(verdict, INCOMPLETE);
        when(shown_count < MOST_IDS, shown[shown_count] = loss_id);
        shown_count++
    :: else
    fi
}

inline accept_all()
{
    each(i, shown_count) {
        accepted[accepted_count] = shown[i];
        accepted_count++
    }
    shown_count = 0
}

/* pan prints the expression of an assertion that fails, so each property has a name. */
hidden byte sealed_text_is_kept, no_other_text, report_is_current;
hidden byte honest_is_not_tampered, honest_is_intact;

inline require(property, condition)
{
    property = (condition);
    assert(property)
}

inline check_honest_host(has_lost_something)
{
    require(honest_is_not_tampered, verdict != TAMPERED);
    require(honest_is_intact, verdict == INTACT || (has_lost_something))
}
