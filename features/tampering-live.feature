@matrix @signed
Feature: Tampering under a running writer
  The open chain has no close yet. Its head, made with the one key that the host still has, proves
  where it ends. The intervals below are events 1-10, 11-20 and 21-25.

  Background:
    Given a host
    And the setting checkpoint-every is 10
    And no signature ends an interval early
    When 25 lines are logged

  @rsyslog-schemes
  Scenario: A line after the last checkpoint is edited
    When event 23 is edited
    And the host is audited
    Then the verdict is tampered
    And the damage is located to its line, or in aggregate mode to events 21 to 25
    And all other lines are verified and printed

  Scenario Outline: <change>, and the writer goes on
    Neither further lines nor a restart make the damage look honest.

    When <change>
    And the host is audited
    Then the verdict is tampered
    When 3 lines are logged
    And the writer restarts
    And 3 lines are logged
    And the host is audited
    Then the verdict is tampered

    Examples:
      | change                             |
      | auth.log is cut before event 25    |
      | auth.log is cut before event 21    |
      | events 15 to 15 are deleted        |
      | a line is inserted before event 23 |

  Scenario: An editor replaces the file with a changed copy
    When event 15 is edited in a copy that replaces the file
    And the host is audited
    Then the verdict is tampered
    And the damage is located to its line, or in aggregate mode to events 11 to 20

  Scenario: Another program adds a line
    When a line is added to the end of auth.log
    And the auditor verifies
    Then the verdict is tampered or incomplete
    And cat prints only what was logged
    When 3 lines are logged
    And the auditor verifies
    Then the verdict is tampered or incomplete
    And cat prints only what was logged

  Scenario: The log is emptied, and no copy is kept
    This is what copytruncate does, so the host declares it, and the lost lines are reported.

    When auth.log is emptied on the host
    And 3 lines are logged
    And the auditor verifies
    Then the verdict is incomplete
    And there is a finding of kind copytruncate

  Scenario: The log is deleted, and the writer starts another
    A writer that finds its file gone just after a write puts that batch in the next file, and so
    loses nothing. Here an earlier batch is gone for good.

    When 2 lines are logged
    And auth.log is deleted from the host
    And the writer restarts
    And 3 lines are logged
    And the auditor verifies
    Then the verdict is tampered or incomplete

  Scenario: The writer is killed, and the log is edited before it comes back
    When the writer is killed
    And event 23 is edited
    And 3 lines are logged
    And the host is audited
    Then the verdict is tampered
