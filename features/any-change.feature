@matrix @only.seal
Feature: No change to sealed bytes is ever intact
  A seeded generator damages one file of an export at a time: a log, a tag file, the ledger or the
  snapshot. It flips a bit, or removes, repeats, inserts or moves bytes or lines, or cuts the file.
  `-D seed=N` and `-D changes=N` give other and longer runs.

  Scenario: Random changes
    Given a host with the logs auth.log and kern.log
    And the setting checkpoint-every is 4
    And auth.log already holds 3 unsealed lines
    When 6 lines are logged to kern.log
    And 9 lines are logged
    And the log is rotated to auth.log.1
    And 6 lines are logged
    And the writer restarts
    And 10 lines are logged
    Then an audit finds every line intact
    And none of 200 random changes to the export is intact for either verifier
    When the export is audited
    Then the verdict is intact
