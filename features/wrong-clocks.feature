@matrix @only.seal @faketime
Feature: Wrong clocks and accepted findings, as logs expire
  A clock that was wrong for a while neither lets recent evidence be pruned, nor excuses a loss for
  good.

  Scenario: The clock falls back to before the installation, as after a dead battery
    Given the host's clock is 3 days behind
    And a host
    When 5 lines are sealed 3 days ago
    And 5 lines are sealed 1 days ago
    And 5 lines are sealed 7300 days ago
    And 5 lines are sealed today
    And the host prunes its evidence before 27d
    Then nothing was pruned
    When the auditor verifies with --since 27d
    Then the verdict is intact
    And every line that was logged is verified

  Scenario: Accepting a forward step excuses only what expired after it
    Given the host's clock is 60 days behind
    And a host
    When 5 lines are sealed 60 days ago
    And 5 lines are sealed 3000 days from now
    And 5 lines are sealed 59 days ago
    And auth.log is deleted from the host
    And 3 lines are sealed 1 days ago
    And the auditor verifies with --since 27d
    Then the only finding is of kind clock-step
    When the auditor accepts the findings
    And the auditor verifies against the accepted findings, with --since 27d
    Then the verdict is intact
    And 3 entries are verified
    When auth.log is deleted from the host
    And 1 lines are sealed 7300 days ago
    And 1 lines are sealed today
    And the auditor verifies against the accepted findings, with --since 27d
    Then the verdict is tampered or incomplete

  Scenario: An accepted loss stays accepted while earlier chains of its file expire
    Given the host's clock is 5 days behind
    And a host
    When 1 lines are sealed 5 days ago
    And 1 lines are sealed 3 days ago
    And the host's clock is right
    And 5 lines are logged
    And the writer is killed
    And `rm state/logs/*` succeeds
    And 1 lines are sealed today
    And the auditor verifies with --since 6d
    And the auditor accepts the findings
    And the auditor verifies against the accepted findings, with --since 4d
    Then the verdict is intact

  @only.tags @only.detached
  Scenario: A chain that was opened during a forward step of some hours lives on after it
    Given the host's clock is 60 hours behind
    And a host
    And the setting metronome is 0
    When the host's clock is 50 hours behind
    And 1 lines are logged
    And the host's clock is 59 hours behind
    And 1 lines are logged
    And the host's clock is 30 hours behind
    And 5 lines are logged
    And the writer stops
    And auth.log is deleted from the host
    And 1 lines are sealed today
    And the auditor verifies with --since 32h
    Then the only finding is of kind missing-file
