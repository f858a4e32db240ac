@matrix
Feature: Honest logs are intact
  Whatever a message holds, its log verifies, and `quicklog cat` returns it byte for byte.

  Background:
    Given a host
    And the setting checkpoint-every is 10

  Scenario: A log verifies while it is written, and afterwards
    When 25 lines are logged
    Then the logs are intact and complete
    When the writer restarts
    And 7 lines are logged
    And the writer stops
    Then the logs are intact and complete
