@matrix @only.seal
Feature: Files that look like others
  Files are found by their content. A likeness neither raises an alarm over an honest file, nor lets
  a doctored one pass.

  Scenario: Every file starts with the same header, also one from before sealing
    Given a host
    When `(echo time,user,action; seq 100) > log/auth.log.1` succeeds
    And the lines "time,user,action" and "09:00,bob,login" are sealed
    And the auditor verifies
    Then the verdict is intact
    And there is a note of kind adopted

  @faketime
  Scenario: Two logs start with the same message, and the idle one has the shorter window
    Given the host's clock is 10 days behind
    And a host
    When the lines "kernel: oops" and "kernel: again" are sealed to a.log
    And the lines "kernel: oops" and "kernel: again" are sealed to b.log
    And the host's clock is right
    And the writer starts
    And the writer stops
    And the auditor verifies with --since 27d --since b.log=6d
    Then the verdict is intact
    And 4 entries are verified

  @faketime
  Scenario: A doctored log starts like an expired file
    Given the host's clock is 29 days behind
    And a host
    When 200 lines are sealed 29 days ago
    And auth.log is renamed to auth.log.4
    And 3 lines are sealed today
    And auth.log is renamed to auth.log.x
    And `(head -n 2 log/auth.log.4; echo nothing happened) > log/auth.log` succeeds
    And the auditor verifies with --since 27d
    Then the verdict is tampered or incomplete

  Scenario: A doctored copy is given by its directory, and a second log has the same base name
    Given a host
    When 5 lines are sealed today
    And `mkdir other copy; echo x | quicklog seal --state state other/auth.log` succeeds
    And `echo doctored > copy/auth.log` succeeds
    And the host exports its evidence
    And `quicklog verify --json --key audit.key --evidence export-1 copy` is run
    Then the verdict is tampered or incomplete

  @only.detached
  Scenario: A file given as PATH lies wholly past the snapshot, and the report says so
    Given a host
    When 5 lines are sealed today
    And auth.log is renamed to auth.log.x
    And the writer starts
    And the ledger comes to list 2 chains
    And the host exports its evidence
    And `echo doctored >> log/auth.log` succeeds
    And `quicklog verify --key audit.key --evidence export-1 log/auth.log` succeeds
    Then its output has "log/auth.log:1: note"
