Feature: The MAC suites and InterMAC agree with models of their papers
  The models, in tests/reference, share no code with the library. Messages have every length
  around the end of a block or a chunk, and around each change of a counter's size.

  Scenario Outline: A suite's tags, from this processor's AES and from OpenSSL's
    Then the tags of <suite> are those of the model

    Examples:
      | suite          |
      | ctmac1-std     |
      | ctmac1-std-opt |
      | ctmac1-var     |
      | ctmac2-std     |
      | ctmac2-std-opt |
      | ctmac2-var     |
      | lrwhm          |
      | rhm            |
      | shm            |

  Scenario: Inverting takes the right tag, and none that differs by a bit or is another message's
    Then lrwhm inverts only the right tag
    And rhm inverts only the right tag

  Scenario: The library offers CtHAIFA on every counter
    Then CtHAIFA is that of the model, for each counter family
    And CtHAIFA refuses a message for which the counter is too short

  Scenario: The counters have the rates of the paper's Table 1
    Then the library's encodings, and the model's, have these rates
      | bytes   | std-8 | std-16 | std  | std-64 | std-opt | var  |
      | 128     | 0.89  | 0.80   | 0.73 | 0.47   | 0.89    | 0.89 |
      | 256     | 0.89  | 0.84   | 0.73 | 0.48   | 0.89    | 0.89 |
      | 512     | 0.91  | 0.86   | 0.74 | 0.49   | 0.91    | 0.89 |
      | 1024    | 0.93  | 0.86   | 0.74 | 0.50   | 0.93    | 0.88 |
      | 2048    | 0.93  | 0.87   | 0.75 | 0.50   | 0.93    | 0.88 |
      | 4096    | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.88 |
      | 8192    | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.88 |
      | 16384   | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.88 |
      | 32768   | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.88 |
      | 65536   | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.86 |
      | 131072  | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.80 |
      | 262144  | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.77 |
      | 524288  | -     | 0.87   | 0.75 | 0.50   | 0.87    | 0.76 |
      | 1048576 | -     | -      | 0.75 | 0.50   | 0.75    | 0.76 |

  Scenario Outline: InterMAC, with the empty message and with messages that end like padding
    Then InterMAC over <cipher> encrypts as the model does, and decrypts what the model made
    And InterMAC over <cipher> refuses a chunk that is changed or out of place

    Examples:
      | cipher            |
      | aes-gcm           |
      | chacha20-poly1305 |
