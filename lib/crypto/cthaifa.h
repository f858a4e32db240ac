/* CtHAIFA (Dutta, Jha, Nandi, section 4.1). */
#ifndef QL_CRYPTO_CTHAIFA_H
#define QL_CRYPTO_CTHAIFA_H

#include "crypto/counter.h"

void ql_cthaifa_hash(QlCounter family, QlSpan message, QlBlock *hash);

#endif
