Feature: The reference verifier
  tests/reference is a second verifier, written in Python from the pages in docs/spec. It takes the
  options of `quicklog verify`, and computes the ids of losses itself. It also runs by itself.

  Every audit of files in these features is held against it: each `quicklog verify` that a step
  runs, or that is a whole shell command. Live state is exported for it, and a tar is unpacked.

    - If either verifier says intact, so must the other. With --json, they must count the same entries.
    - If both say incomplete, and the reference has read everything, they must have the same kinds
      of finding, with the same ids.
    - Where a scenario says that the host or its export "is audited", they must also agree on tampered.

  These audits are not compared:

    - one that quicklog ends with an error, and one inside a pipeline or a longer command;
    - over 128 KiB or 300 files, unless it "is audited"; live state under load, or that cannot be exported;
    - with no --evidence, with a key for one chain or for an installation that is not named, or with
      a key, anchor, accept file or time that is not in its plain form;
    - with a PATH that stands in for a log's own file or directory, or is named as no log's file;
    - one with a declared loss that the reference does not follow, if an id is accepted that it has
      not computed, or a chain has expired. It follows a loss that leaves a proven start of a chain
      or a volume, and nothing proven after it. It does not follow one in a signed chain or a tag
      file, or before pending or carried bytes;
    - one with damage in a ledger volume that is old enough to be pruned.

  Streams are compared only in the last scenario here.

  Scenario: It exits as quicklog verify does
    Given a host
    When 12 lines are logged
    And the host exports its evidence
    And the reference verifier is run
    Then it exits with 0
    And 12 entries are verified
    When event 5 is edited
    And the host exports its evidence
    And the reference verifier is run
    Then it exits with 1

  @matrix @only.seal
  Scenario: It computes the id of a loss, and accepts no other loss for it
    Given a host
    When 12 lines are logged
    And the writer stops
    And a line is added to the end of auth.log
    And the auditor verifies
    Then the reference verifier too said incomplete
    When the auditor accepts the findings
    And the auditor verifies against the accepted findings
    Then the reference verifier too said intact
    When a line is added to the end of auth.log
    And the auditor verifies against the accepted findings
    Then the reference verifier too said incomplete

  @only.seal @faketime
  Scenario Outline: It knows the window, with <options>
    Given the host's clock is 9 days behind
    And a host
    When 5 lines are logged
    And the writer stops
    And `rm log/auth.log` succeeds
    And the host's clock is right
    And 3 lines are logged
    And the host exports its evidence
    And the auditor verifies with <options>
    Then the reference verifier too said <verdict>

    Examples:
      | options                          | verdict    |
      | --since 5d                       | intact     |
      | --since 12d                      | tampered   |
      | --since 12d --since 'auth.*=5d'  | intact     |
      | --since 'kern.*=5d'              | incomplete |
      | --since 5d --max-silence 1d      | incomplete |
      | --since 5d --challenge unasked   | incomplete |

  @only.seal
  Scenario: It holds a host against its anchor
    Given a host
    When 5 lines are logged
    And the writer stops
    And the host is copied to backup
    And 3 lines are logged
    And the writer stops
    And `quicklog verify --key audit.key --evidence state --anchor web1.anchor` is run
    Then the reference verifier too said intact
    When the host is put back to backup
    And the auditor verifies
    Then the reference verifier too said intact
    When `quicklog verify --key audit.key --evidence state --anchor web1.anchor` is run
    Then the reference verifier too said tampered

  @only.seal
  Scenario: A wrong answer from quicklog would fail its scenario
    Given a host
    When 12 lines are logged
    And the writer stops
    And the auditor verifies
    And 1 lines are logged
    And the writer stops
    Then the last report, given again, does not pass the reference
    When the auditor verifies
    And event 5 is edited
    Then the last report, given again, does not pass the reference

  @vectors
  Scenario: Its primitives match values from outside this project
    Then the reference gives the XMAC tags and key updates of the test vectors

  @matrix @only.seal @only.detached @faketime
  Scenario: It checks a collector's file, from docs/spec/format-streams.md
    Given hosts that tag their streams
    And host web1 sends 15 messages
    And host db2 sends a message with structured data and one with no program
    And the hosts' clocks move on by 3 days
    And host web1 sends 2 messages that name printer
    And host web1 stops
    And host db2 stops
    And host relay1 tags the whole file again
    And host relay1 stops
    When the streams are audited
    Then the verdict is intact
    And the reference too finds 19 messages intact
    When in message 5, 'event' becomes 'Event'
    Then the reference finds the streams tampered
