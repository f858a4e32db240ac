@only.seal
Feature: A log's disk is absent for a while
  A writer that starts while the disk is not mounted makes a new file below the mount point. Once the
  disk is back that file is hidden, and the writer goes on in the old one. Only what went into the
  hidden file is missing.

  Background:
    Given a host
    When 50 lines are sealed today
    And `mv log disk; mkdir log` succeeds
    And 2 lines are sealed today

  @matrix
  Scenario: For one run
    When `mv log hidden; mv disk log` succeeds
    And 50 lines are sealed today
    And the host is audited
    Then the verdict is tampered
    And the only finding is of kind missing-file
    And it names auth.log, 2 entries and the times on either side
    And 100 entries are verified
    When `mv hidden/auth.log log/auth.log.1` succeeds
    And the host is audited
    Then the verdict is intact
    And every line that was logged is verified

  Scenario: For two runs, and later for another
    When 3 lines are sealed today
    And `mv log hidden; mv disk log` succeeds
    And 50 lines are sealed today
    And `mv log disk; mv hidden log` succeeds
    And 4 lines are sealed today
    And `mv log hidden; mv disk log` succeeds
    And 50 lines are sealed today
    And the host is audited
    Then the verdict is tampered
    And the kinds of finding are missing-file
    And 150 entries are verified
    And the findings count every other line that was logged
    When `mv hidden/auth.log log/auth.log.1` succeeds
    And the host is audited
    Then the verdict is intact
    And every line that was logged is verified

  Scenario: The old file has been rotated and compressed since
    When `mv log hidden; mv disk log` succeeds
    And 50 lines are sealed today
    And `mv log/auth.log log/auth.log.1; gzip log/auth.log.1` succeeds
    And 5 lines are sealed today
    And the host is audited
    Then the only finding is of kind missing-file
    And it names auth.log, 2 entries and the times on either side
    And 105 entries are verified

  @only.tags
  Scenario: Damage after the gap is still found to the line
    When `mv log hidden; mv disk log` succeeds
    And 50 lines are sealed today
    And event 60 is edited
    And the host is audited
    Then the kinds of finding are changed, missing-file
    And 99 entries are verified
