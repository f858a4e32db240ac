@only.inline
Feature: Signed logs with their proofs inline
  The log has the tags and the checkpoints, and the evidence a copy of them. So lines that are lost
  from the log do not take with them the keys that check its later ones.

  Background:
    Given a public host

  @matrix @every-variant
  Scenario: Each writer signs inline, through a rotation and a kill
    Given the setting checkpoint-every is 3
    When 10 lines are logged
    And the log is rotated to auth.log.1
    And the lines "#ql1 checkpoint", "#ql!escaped", "plain" are logged
    And the writer is killed
    And 4 lines are logged
    Then an audit finds every line intact

  Scenario Outline: With <scheme>, the loss of <count> lines and their checkpoints costs no other
    Given the settings signature=<scheme> sign-delay=0
    When 100 lines are logged
    And the writer stops
    And `sed -i '22,+<span>d' log/auth.log` succeeds
    And the host is audited
    Then the verdict is tampered
    And the only finding is of kind missing
    And <verified> entries are verified

    Examples:
      | scheme         | count | span | verified |
      | ed25519        | 30    | 59   | 70       |
      | galindo-garcia | 70    | 139  | 30       |

  @matrix @only.seal
  Scenario Outline: The log proves its lines when the evidence's copy is <harmed>
    Given the settings signature=galindo-garcia sign-delay=0
    When 40 lines are logged
    And the writer stops
    And the host exports its evidence
    And `<command> export-1/chains/*` succeeds
    And the export is audited
    Then the verdict is tampered
    And the only finding is of kind tags
    And 40 entries are verified

    Examples:
      | harmed            | command                                    |
      | gone              | rm                                         |
      | longer            | truncate -s +1                             |
      | changed, at first | sed -i 1s/offset=0/offset=1/               |
      | changed, later    | sed -i '/ pos=9 /s/ first=[^ ]*/ first=00000000/' |

  Scenario Outline: In <mode> mode, a checkpoint that only the log has lost costs <cost> lines
    Given the settings mode=<mode> sign-delay=0
    When 9 lines are logged
    And the writer stops
    And `sed -i '/^#ql1 checkpoint .* pos=7 /d' log/auth.log` succeeds
    And the host is audited
    Then the verdict is tampered
    And <verified> entries are verified

    Examples:
      | mode      | cost | verified |
      | tags      | no   | 9        |
      | aggregate | its  | 8        |

  Scenario: An extract needs the evidence's copy
    When 3 lines are logged
    And the writer stops
    And `sed -i 2,\$d state/chains/*` succeeds
    And the auditor extracts with --lines auth.log:2
    Then it fails with one message, which has "lacks a signature that the extract needs"

  Scenario: A changed tag in the evidence's copy is found
    When 5 lines are logged
    And the writer stops
    And the tag file's copy of the tag of event 3 is changed
    And the host is audited
    Then the only finding is of kind tags
    And 5 entries are verified

  Scenario: An entry that must be pending alone is signed once it is written
    When lines of 9, 65000, 2000000, 9 and 70000 bytes are logged
    Then every entry comes to be signed
    And an audit finds every line intact

  @matrix @only.seal
  Scenario: An extract shows entries as they came in
    When the lines "one", "#ql1 two", "three" are logged
    And the auditor extracts with --lines auth.log:2 --match two
    Then with the public key alone, both verifiers find exactly "one", "#ql1 two" in the extract

  Scenario: A file still cannot be checked without the evidence
    When 3 lines are logged
    And `quicklog verify --json --key audit.key log/auth.log` is run
    Then the verdict is incomplete
    And the only finding is of kind no-evidence
    And its output has "only the ledger leads from a public key"
