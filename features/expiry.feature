@matrix @faketime
Feature: Retention is the auditor's word
  Old logs may be gone only as far as the auditor's `--since` allows, and `quicklog prune` removes
  the evidence of what is gone. An intruder who backdates a close, a volume or a
  recovery, or prunes the ledger, gains nothing.

    auth.log.3   events 1-15    40 days ago   ledger volume 1
    auth.log.2   events 16-30   20 days ago   volume 2
    auth.log.1   events 31-45   3 days ago    volume 3
    auth.log     events 46-70   today         volume 4, by a writer that idled for those 3 days

  Background:
    Given a host with this history:
      """
      Given the host's clock is 40 days behind
      And a host
      And the setting checkpoint-every is 10
      And the setting metronome is 0
      When 15 lines are logged
      And the writer stops
      And the log is rotated to auth.log.3
      And the host's clock is 20 days behind
      And 15 lines are logged
      And the writer stops
      And the log is rotated to auth.log.2
      And the host's clock is 3 days behind
      And 15 lines are logged
      And the host exports its evidence
      And the log is rotated to auth.log.1
      And the host's clock is right
      And 25 lines are logged
      And an intruder copies the state and the logs
      And the writer stops
      """

  Scenario: With everything kept, no --since is needed
    Then an audit finds every line intact

  Scenario Outline: With the two oldest files gone, <options> gives <verdict>
    When auth.log.3 is deleted from the host
    And auth.log.2 is deleted from the host
    And the auditor verifies with <options>
    Then the verdict is <verdict>
    And 40 entries are verified

    Examples:
      | options                           | verdict    |
      | --threads 1                       | incomplete |
      | --since 7d                        | intact     |
      | --since 30d                       | tampered   |
      | --since */auth.log=1w             | intact     |
      | --since */kern.log=1w             | incomplete |
      | --since 90d --since */auth.log=7d | intact     |

  Scenario: A file inside the window may not go
    When auth.log.1 is deleted from the host
    And the auditor verifies with --since 7d
    Then the verdict is tampered
    And there is a finding of kind missing-file

  Scenario: An export older than the window proves nothing about it
    When the auditor verifies the earlier export with --since 1d
    Then the verdict is incomplete
    And there is a finding of kind stale

  Scenario: Pruning keeps what later audits need
    When the host prunes its evidence before 7d
    Then nothing was pruned
    When the auditor verifies with --since 7d
    Then the verdict is intact
    And 70 entries are verified
    When `rm log/auth.log.[23]` succeeds
    And the host prunes its evidence before 7d
    Then 2 volumes were pruned, and status shows the smaller evidence
    When the auditor verifies with --since 7d
    Then the verdict is intact
    And 40 entries are verified
    When the host prunes its evidence before 7d
    Then nothing was pruned
    When 3 lines are logged
    And the host exports its evidence
    And the auditor verifies with --since 7d
    Then the verdict is intact
    And 43 entries are verified

  Scenario Outline: Pruning more than the auditor allows: before <time>, audited with <options>
    When 3 lines are logged
    And the writer stops
    And `rm log/<files>` succeeds
    And the host prunes its evidence before <time>
    And the auditor verifies with <options>
    Then the verdict is tampered or incomplete
    And there is a finding of kind pruned

    Examples:
      | files          | time | options               |
      | auth.log.[23]  | 7d   | --threads 1           |
      | auth.log.[23]  | 7d   | --since 30d           |
      | auth.log.[23]  | 7d   | --since */auth.log=7d |
      | *              | 0s   | --since 7d            |

  Scenario: An intruder's pruning is well formed
    When the intruder prunes the volumes 1 to 2
    And the intruder deletes auth.log.3 and auth.log.2
    And the intruder hands over the export, to be verified with --since 7d
    Then the verdict is intact
    And 40 entries are verified

  Scenario: Old volumes may go in any order, and the text of those that stay is still checked
    When the intruder prunes the volumes 2 to 2
    And the intruder deletes auth.log.2
    And the intruder hands over the export, to be verified with --since 7d
    Then the verdict is intact
    And 55 entries are verified
    When the intruder edits event 7
    And the auditor verifies with --since 7d
    Then the verdict is tampered

  Scenario: An intruder backdates a close
    When the intruder backdates its records by 30 days
    And the intruder closes the chain, and claims a rotation
    And the intruder deletes auth.log.3, auth.log.2, auth.log.1 and auth.log
    And the intruder hands over the export, to be verified with --since 1d
    Then the verdict is tampered

  Scenario Outline: An intruder backdates <what>, and prunes all before it
    When the intruder backdates its records by 30 days
    And the intruder closes the chain
    And the intruder <end>
    And the intruder <next>
    And the intruder prunes the volumes 1 to 4
    And the intruder deletes auth.log.3, auth.log.2 and auth.log.1
    And the intruder replaces auth.log by a doctored copy in a new chain
    And the intruder hands over the export, to be verified with --since 1d
    Then the verdict is tampered or incomplete

    Examples:
      | what       | end             | next                                           |
      | a volume   | ends the volume | opens the next volume                          |
      | a recovery | goes on         | opens the next volume, and declares a recovery |

  Scenario Outline: An intruder prunes the volumes <volumes>, under --since <window>
    When the intruder prunes the volumes <volumes>
    And the intruder deletes <files>
    And the intruder hands over the export, to be verified with --since <window>
    Then the verdict is tampered or incomplete

    Examples: Inside the window, and less than 49 hours before it
      | volumes | window | files                                 |
      | 1 to 3  | 7d     | auth.log.3, auth.log.2 and auth.log.1 |
      | 1 to 3  | 24h    | auth.log.3, auth.log.2 and auth.log.1 |
      | 2 to 2  | 30d    | auth.log.2                            |

  Scenario: An intruder deletes old volumes, with their opening records
    When the intruder prunes the volumes 1 to 2
    And the intruder deletes volume 2
    And the intruder hands over the export, to be verified with --since 7d
    Then the verdict is tampered

  Scenario: The host's clock is set back before the break-in
    Ledger time never goes back, so these lines do not expire early.

    When the log is rotated to auth.log.0
    And the host's clock is 30 days behind
    And 15 lines are logged
    And the writer stops
    And the log is rotated to auth.log.00
    And the host's clock is right
    And 3 lines are logged
    And the writer stops
    And auth.log.00 is deleted from the host
    And the auditor verifies with --since 1d
    Then the verdict is tampered
