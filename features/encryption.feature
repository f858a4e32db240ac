Feature: Encrypted logs
  With `encrypt` the host can write a log but not read it. Each entry has a key of its own, and is
  stored as chunks that all look alike. The features tagged @encrypted run for such logs too.

  Background:
    Given a host
    And the settings encrypt=aes-gcm

  @matrix @only.seal
  Scenario Outline: Entries of any length come back as they came in, with <cipher>
    Given the settings encrypt=<cipher> chunk-length=32 checkpoint-every=5
    When lines of 0, 1, 31, 32, 33, 63, 64, 65, 1000 and 0 bytes are logged
    And lines that end like padding, or start like control entries, are logged
    Then the ledger's chains have the cipher <cipher>/32
    And an audit finds every line intact

    Examples:
      | cipher            |
      | aes-gcm           |
      | chacha20-poly1305 |

  @matrix @only.omquicklog @every-variant @only.tags
  Scenario: omquicklog encrypts, under any MAC
    Given the settings chunk-length=16 mac=rhm
    When 5 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    Then the ledger's chains have the cipher aes-gcm/16
    And an audit finds every line intact

  Scenario: An entry may be longer than an interval
    Given the settings chunk-length=16384
    When lines of 9, 2000000 and 9 bytes are logged
    Then an audit finds every line intact

  Scenario: One long entry looks like several short ones
    When `printf '%0700d\n' 0 | quicklog seal --state state --encrypt aes-gcm log/a.log` succeeds
    And `printf 'a\n\nbc\n' | quicklog seal --state state --encrypt aes-gcm log/b.log` succeeds
    Then a.log and b.log have 3 lines of one length, and the same counts in the evidence

  Scenario: The same line never looks the same
    When `yes same | head -500 | quicklog seal --state state --encrypt aes-gcm log/a.log` succeeds
    And `cut -c 1-16 log/a.log | sort -u | wc -l` succeeds
    Then its output starts with "500"

  @matrix @only.seal
  Scenario Outline: A chunk that is <harm> costs its entry, or its interval's entries
    Entries have three chunks here, and an interval has five.

    Given the settings chunk-length=16 checkpoint-every=5
    When lines of 40, 41, 42, 43, 44 and 45 bytes are logged
    And the writer stops
    And chunk <number> is <harm>
    And the host is audited
    Then the verdict is tampered
    And there are 1 findings
    And cat prints the entries <tags> in tags mode, and <aggregate> in aggregate mode

    @only.detached
    Examples: Detached
      | number | harm    | tags          | aggregate |
      | 7      | changed | 1, 2, 4, 5, 6 | 1, 5, 6   |
      | 9      | removed | 1, 2, 4, 5, 6 | 1, 5, 6   |

    @only.inline
    Examples: Inline
      | number | harm    | tags          | aggregate |
      | 8      | changed | 1, 2, 4, 5, 6 | 1, 5, 6   |

  @only.inline
  Scenario: An inline file can be read with the key alone
    When 5 lines are logged
    And the writer stops
    And `quicklog cat --key audit.key log/auth.log` is run
    Then it exits with 3
    And its output has "event 0005 of auth.log"

  Scenario: A key that cannot read still gives the verdict
    When lines of 10, 300 and 10 bytes are logged
    And the host exports its evidence
    And `quicklog key delegate --key audit.key --out checker.key` succeeds
    And `quicklog verify --json --key checker.key --evidence export-1` succeeds
    Then its JSON has
      | member       | value       |
      | verdict      | "intact"    |
      | entries      | 4           |
      | notes.0.kind | "encrypted" |
    When `quicklog cat --key checker.key --evidence export-1` is run
    Then it fails with one message, which has "this key only verifies"
    When `quicklog key delegate --key checker.key --read --out reader.key` is run
    Then it fails with one message, which has "cannot read"
    And checker.key holds no key of the reading tree
    When `sed -i 2d export-1/logs/$PWD/log/auth.log` succeeds
    And `quicklog verify --key checker.key --evidence export-1` is run
    Then it exits with 1

  Scenario: Reading is delegated for a host, or for one chain
    When 2 lines are logged
    And the writer restarts
    And 1 lines are logged
    And the host exports its evidence
    And `quicklog key delegate --key audit.key --read --out reader.key` succeeds
    And `quicklog cat --key reader.key --evidence export-1 | wc -l` succeeds
    Then its output starts with "3"
    When the last chain is delegated from reader.key as chain.key, with --read
    And `quicklog cat --key chain.key --evidence export-1` is run
    Then its output is
      """
      sshd[4003]: event 0003 of auth.log from 192.0.2.7
      """
    When `quicklog key delegate --key chain.key --out blind.key` succeeds
    And the last chain is delegated from reader.key as other.key, with --json
    And `cmp blind.key other.key` succeeds
    And `quicklog cat --key blind.key --evidence export-1` is run
    Then it fails with one message, which has "this key only verifies"

  Scenario: A fleet key reads its hosts' logs
    When `quicklog key new --out fleet.key` succeeds
    And `quicklog key derive --key fleet.key --host db --out db.seed` succeeds
    And `quicklog init --state db --seed db.seed` succeeds
    And `echo private | quicklog seal --state db --encrypt chacha20-poly1305 log/db.log` succeeds
    And `quicklog cat --key fleet.key --evidence db` is run
    Then its output starts with "private"
    When `quicklog cat --key fleet.key --host db --evidence db` is run
    Then its output starts with "private"

  @matrix @only.tags @only.detached
  Scenario: The host keeps none of the text, and its keys open none of it
    When 9 lines are logged
    And the writer is killed
    And the host exports its evidence
    Then no file of the host or the export holds any of the text
    When the host's keys are stolen, and 2 more lines are logged
    Then the stolen keys open the last 2 entries, and no other

  @root
  Scenario Outline: The memory of seal keeps none of the text, with <cipher>
    Given the settings encrypt=<cipher> chunk-length=50
    When 9 lines are logged
    Then the writer's memory holds the log's name, and neither its text nor its keystream

    Examples:
      | cipher            |
      | aes-gcm           |
      | chacha20-poly1305 |

  Scenario: A kill between the chunks of an entry leaves the log intact, without that entry
    When 2 lines are logged
    And the writer is killed while it writes the first chunks of a long line
    And 2 lines are logged
    Then an audit finds every line intact
    And there is a note of kind unfinished

  Scenario: An entry that a rotation interrupts is sealed again, whole
    When 2 lines are logged
    And the log is renamed while the first chunks of a long line are written
    Then an audit finds every line intact
    And there is a note of kind unfinished

  Scenario: An entry that a full disk interrupts is sealed again, whole
    When 2 lines are logged
    And the disk is full for a while after the first chunks of a long line
    Then an audit finds every line intact
    And there is a note of kind unfinished

  Scenario: A sealed line that is no chunk of its chain is not passed over in silence
    When 2 lines are logged
    And an intruder copies the state and the logs
    And the intruder seals a line that it has not encrypted
    And the export is audited
    Then the verdict is incomplete
    And the only finding is of kind unreadable

  Scenario: The cipher cannot be taken out of the evidence
    When 2 lines are logged
    And the host exports its evidence
    And `sed -i s,=aes-gcm/256,=none, export-1/ledger/* export-1/chains/*` succeeds
    And the export is audited
    Then the verdict is tampered

  @matrix @only.tags @only.detached @every-writer
  Scenario: A writer that goes on in the clear warns of that, once
    When `echo private | quicklog seal --state state --encrypt aes-gcm log/auth.log` succeeds
    Given the settings encrypt=none
    When 2 lines are logged
    Then the writer comes to say auth.log was encrypted until now, and goes on in the clear
    When the writer stops
    And `echo open | quicklog seal --state state log/auth.log` succeeds
    Then its standard error is empty

  @only.syslog-ng
  Scenario: Reloads turn encryption off and on
    When 2 lines are logged
    Given the settings encrypt=none
    When the daemon reads its new settings
    And 2 lines are logged
    Given the settings encrypt=chacha20-poly1305
    When the daemon reads its new settings
    And 2 lines are logged
    Then the ledger's chains have the ciphers aes-gcm/256, none, chacha20-poly1305/256
    And an audit finds every line intact

  @only.syslog-ng
  Scenario: A second destination on the same log cannot expose what the first would encrypt
    Given the destination quicklog("/var/log/a" template("open\n")); quicklog("/var/log/a" encrypt(aes-gcm))
    When syslog-ng starts
    And the remote messages top-secret, top-secret arrive
    Then syslog-ng comes to say only one encrypts
    When syslog-ng stops
    And `! grep -r top-secret log state` succeeds
    And `quicklog cat --key audit.key --evidence state | grep -c top-secret` succeeds
    Then its output starts with "2"

  Scenario Outline: What cannot work is refused, with the reason: <settings>
    Given the settings <settings>
    Then the writer refuses them, saying <reason>

    Examples: seal
      | settings                     | reason                       |
      | encrypt=rot13                | aes-gcm or chacha20-poly1305 |
      | chunk-length=15              | from 16 to 16384             |
      | encrypt=none chunk-length=64 | nothing would be encrypted   |

    @only.lmcry @every-writer
    Examples: lmcry_quicklog
      | settings        | reason         |
      | encrypt=aes-gcm | use omquicklog |
