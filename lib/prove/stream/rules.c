#include "prove/stream/rules.h"

void ql_rules_tell(const QlStreamRules *rules, QlStreamEvent event)
{
    if (event.chain)
        event.stream = event.chain->stream;
    if (event.stream) {
        event.stream->facts.is_listed = true;
        event.sender = event.stream->sender;
    }
    if (event.sender)
        event.host = event.sender->host;
    if (rules->observer.tell)
        rules->observer.tell(rules->observer.data, &event);
}
