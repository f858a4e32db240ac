/* The algorithms that a chain can be given. */
#ifndef QUICKLOG_ALGORITHMS_H
#define QUICKLOG_ALGORITHMS_H

typedef enum {
    QL_MAC_XMAC,
    QL_MAC_CTMAC1,
    QL_MAC_CTMAC2,
    QL_MAC_LRWHM,
    QL_MAC_RHM,
    QL_MAC_SHM,
} QlMac;

/* The counter families of Dutta, Jha and Nandi. A chain takes one of the first three. */
typedef enum {
    QL_COUNTER_STD_OPT, /* the least of 8, 16, 32 and 64 bits that the message's length allows */
    QL_COUNTER_VAR,     /* grows through those four sizes along the message */
    QL_COUNTER_STD,     /* 32 bits */
    QL_COUNTER_STD_8,
    QL_COUNTER_STD_16,
    QL_COUNTER_STD_64,
} QlCounter;

typedef enum { QL_CIPHER_NONE, QL_CIPHER_AES_GCM, QL_CIPHER_CHACHA20_POLY1305 } QlCipher;

/* As a setting, NONE leaves it to the installation: Ed25519 if that is public. */
typedef enum { QL_SIGNATURE_NONE, QL_SIGNATURE_ED25519, QL_SIGNATURE_GALINDO_GARCIA } QlSignature;

#endif
