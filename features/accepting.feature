@matrix @only.seal
Feature: Accepting an incomplete finding
  An auditor who has looked into an `incomplete` finding puts its id in a file, kept on their side,
  and gives that to `verify --accept`. That exact finding is then a note. Nothing else changes.

  Background:
    Given a host
    When 12 lines are logged
    And the writer stops
    And a line is added to the end of auth.log
    And the auditor verifies
    Then the verdict is incomplete

  Scenario: The finding stops alarming, from one audit to the next
    When the auditor accepts the findings
    And the auditor verifies against the accepted findings
    Then the verdict is intact
    And there is a note of kind unsealed
    And 12 entries are verified
    When the log is rotated to auth.log.1
    And 3 lines are logged
    And `gzip log/auth.log.1` succeeds
    And the host exports its evidence
    And the auditor verifies against the accepted findings
    Then the verdict is intact

  Scenario: More of the same is another finding
    When the auditor accepts the findings
    And a line is added to the end of auth.log
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete

  Scenario: Other text in the same place is another finding
    When the auditor accepts the findings
    And `sed -i 's/nothing happened/nothing occurred/' log/auth.log` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete

  Scenario: Tampering cannot be accepted
    When event 5 is edited
    And the auditor verifies
    And the auditor accepts the findings
    And the auditor verifies against the accepted findings
    Then the verdict is tampered

  @only.tags @only.detached
  Scenario: The text report shows the id, and the file may have comments
    When `quicklog verify --key audit.key --evidence state | sed -n 's/.*id for --accept: //p' > id` succeeds
    And `printf '# ticket 4711\r\n\r\n%s  # a note by the admin\r\n' "$(cat id)" > accepted` succeeds
    And `quicklog verify --key audit.key --evidence state --accept accepted` succeeds
    Then its output starts with "intact"

  Scenario: Text that keeps the length and the CRC-32 is another finding too
    When the auditor accepts the findings
    And the last line of auth.log is changed in a way that keeps its CRC-32
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete

  @only.tags @only.detached
  Scenario: The report's whole line may be pasted
    When `quicklog verify --key audit.key --evidence state | grep 'id for --accept' > accepted` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is intact

  @only.tags @only.detached
  Scenario: A mistyped id is an error
    When `echo 7be04c19a5d3f2683f9c0a4177d2e6b > accepted` succeeds
    And `quicklog verify --key audit.key --evidence state --accept accepted` is run
    Then it fails with one message, which has "line 1 does not start with"

  Scenario: A log that a power loss left ahead of its pending bytes is one finding to accept
    When `sed -i '$d' log/auth.log` succeeds
    And 5 lines are logged
    And an intruder copies the state and the logs
    And the intruder offers the last 2 lines as pending
    And the intruder declares a power loss in the head
    And the intruder hands over the export
    And the intruder adds an unsealed line
    And the auditor verifies
    Then there are 1 findings
    And the only finding is of kind power-loss

  Scenario: An accepted finding does not cover a later forgery in the same file
    When the auditor accepts the findings
    And 25 lines are logged
    And an intruder copies the state and the logs
    And the writer is killed
    And the intruder closes the chain, and declares doctored lines carried
    And the intruder renames auth.log to auth.log.0
    And the intruder starts the next file with the carried lines
    And the intruder hands over the export
    And the auditor verifies against the accepted findings
    Then the verdict is tampered

  Scenario: Nor does an accepted loss in the very chain that carries the forgery
    When 25 lines are logged
    And an intruder copies the state and the logs
    And the intruder closes the chain, and claims a power loss
    And the intruder hands over the export, to be verified with --threads 1
    And the auditor accepts the findings
    And the intruder starts again from a fresh copy
    And the intruder closes the chain, claims a power loss, and carries 4 doctored lines
    And the intruder renames auth.log to auth.log.0
    And the intruder starts the next file with the carried lines
    And the intruder hands over the export, to be verified with --threads 1
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete
