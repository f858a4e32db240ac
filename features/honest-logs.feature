@matrix @every-writer
Feature: Honest logs are intact
  Whatever a message holds, its log verifies, and `quicklog cat` returns it byte for byte.

  An audit, here and in the other features, verifies the live state, exports it, and has the
  export verified both by `quicklog verify` and by the reference verifier. All must agree.

  Background:
    Given a host
    And the setting checkpoint-every is 10

  Scenario: A log verifies while it is written, and afterwards
    When 25 lines are logged
    Then an audit finds every line intact
    When the writer restarts
    And 7 lines are logged
    And the log is rotated to auth.log.1
    And 10 lines are logged
    Then an audit finds every line intact
    When the writer is killed
    Then an audit finds every line intact
    When 3 lines are logged
    And the writer stops
    Then an audit finds every line intact

  Scenario: A message can hold any bytes
    When these kinds of message are logged:
      | kind                      |
      | CRLF and bare CR          |
      | NUL                       |
      | invalid UTF-8             |
      | every byte value          |
      | empty                     |
      | multi-line                |
      | all the same              |
      | every length to 300 bytes |
    Then an audit finds every line intact
    When the writer stops
    Then an audit finds every line intact

  Scenario: A line can be longer than one key may sign
    When these kinds of message are logged:
      | kind                       |
      | around the limit of one key |
      | 9 MB                       |
    And 3 lines are logged
    Then an audit finds every line intact

  Scenario: No message can pose as a tag or a control entry
    When 25 lines are logged
    And these kinds of message are logged:
      | kind                       |
      | imitated control entries   |
      | imitated tags              |
      | imitated escapes           |
    And the host's own log, tags, ledger and snapshot are logged as messages
    Then an audit finds every line intact
    When the writer stops
    Then an audit finds every line intact

  Scenario: A file that already had content is adopted
    The old text is protected from then on, but is neither counted nor printed as verified.

    Given auth.log already holds 7 unsealed lines
    When 12 lines are logged
    And the writer stops
    Then an audit finds every line intact
    And there is a note of kind adopted
    When the first byte of auth.log is changed
    And the host is audited
    Then the verdict is tampered

  Scenario: Adopted text need not end in a newline
    Given auth.log already holds half a line
    When 12 lines are logged after it
    Then an audit finds every line intact

  @only.seal
  Scenario Outline: A log may start like a damaged copy or an archive
    When a first message that starts with <start> is logged
    And 3 lines are logged
    And the log is rotated to auth.log.1
    Then an audit finds every line intact

    Examples:
      | start              |
      | a byte order mark  |
      | a whole gzip file  |
      | the magic of bzip2 |
      | the magic of xz    |
      | the magic of zstd  |

  @only.seal
  Scenario: Rotated files may have the same content
    When the same 12 lines are logged to three files in turn
    Then an audit finds every line intact
    When auth.log.1 is deleted from the host
    And the host is audited
    Then the verdict is tampered or incomplete

  @only.seal
  Scenario: Older rotations that were never sealed are adopted
    Given auth.log.1 already holds 7 unsealed lines
    When 12 lines are logged
    Then an audit finds every line intact
    And there is a note of kind adopted

  @only.detached
  Scenario: The detached layout leaves the log as it was sent
    When these kinds of message are logged:
      | kind                     |
      | every byte value         |
      | imitated control entries |
    And the writer stops
    Then auth.log holds exactly what was logged

  @samples
  Scenario: Real logs
    When the sample logs are logged
    Then an audit finds every line intact
