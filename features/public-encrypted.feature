Feature: Signed logs that are encrypted
  `quicklog init --public --reading-key-out` also writes a secret that reads. The public key checks
  an encrypted log without reading it, and neither key can forge.

  The reading key is audit.key here, and the public key audit.pub.

  Background:
    Given a public host that encrypts with aes-gcm
    And the settings chunk-length=16 checkpoint-every=4

  Scenario: The reading key is a secret
    Then its output has "Move the reading key off this host"
    And the mode of audit.key is 600
    And the mode of audit.pub is 644
    When `quicklog key show --key audit.key --json` succeeds
    Then its JSON has
      | member | value           |
      | kind   | "public-reader" |
      | reads  | true            |

  @matrix @every-writer @only.seal @only.syslog-ng @only.omquicklog @only.tags @only.detached
  Scenario: The public key checks what only the reading key reads
    Given the settings signature=galindo-garcia encrypt=chacha20-poly1305
    When 5 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    And the writer is killed
    And 2 lines are logged
    Then an audit finds every line intact
    When `! grep -rq event log state` succeeds
    And `quicklog verify --json --key audit.pub --evidence state` is run
    Then the verdict is intact
    And 48 entries are verified
    When `quicklog cat --key audit.pub --evidence state` is run
    Then it fails with one message, which has "give the reading key"
    When `sed -i 2d log/auth.log.1; quicklog verify --json --key audit.pub --evidence state` is run
    Then the verdict is tampered

  Scenario: The reading key gives no key that signs
    When 5 lines are logged
    Then the reading key's seed gives the ledger's reading keys, and not its sealing keys

  @matrix @only.seal @only.tags
  Scenario: An extract opens the chosen entries, and no other
    The second and the third have chunks in two intervals.

    Given no signature ends an interval early
    When the lines "one", "the second has a chunk more than the sum of all before it", "#ql1 the third, with the length of four chunks too", "", "five" are logged
    And the auditor extracts with --match third --match five
    Then with the public key alone, both verifiers find exactly "#ql1 the third, with the length of four chunks too", "five" in the extract
    And of 40 random changes to the extract, none shows another line or divides the verifiers
    When `sed '/^#ql1 message/d' proof | quicklog extract --key audit.pub --check -` is run
    Then it exits with 1
    And its standard error has "no key in the extract decrypts this line"
    When `quicklog extract --key audit.pub --evidence state --match five` is run
    Then it fails with one message, which has "give the reading key"

  @root @only.seal
  Scenario: An entry's key does not outlast its key checks
    Given the setting chunk-length is 32
    When 5 lines are logged
    Then the state and the writer hold no key of an encrypted entry

  @only.seal
  Scenario: No other key makes an extract show another text
    Whoever has the reading key knows the key of the next entry, and anyone can send a message.

    Given the setting chunk-length is 32
    When the lines "one" are logged
    And the reading key's holder sends a line that another key decrypts to "alice took root:"
    And the auditor extracts with --lines auth.log:2
    And that key is put in the extract
    Then the AEAD alone would take the extract's chunk for the other text
    And both verifiers refuse the extract

  Scenario Outline: A reading key is written with its state or not at all: <place>
    When `quicklog init --public --state new --key-out new.pub --reading-key-out <place>` is run
    Then it fails with one message, which has "<reason>"
    And nothing exists at new
    And nothing exists at new.pub

    Examples:
      | place     | reason                                |
      | audit.key | never overwritten                     |
      | new.pub   | never overwritten                     |
      | new/key   | must not be kept in the state directory |

  Scenario: The reading key is not divided
    When `quicklog key delegate --key audit.key --read --out new` is run
    Then it fails with one message, which has "hand out its public key"
