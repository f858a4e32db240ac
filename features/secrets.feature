@matrix @suites @encrypted @every-writer
Feature: A key is gone once it has been used
  From the audit key the tests derive every key that the host has ever had, in both trees, and
  search for each. The same search must find the current key, or it would prove nothing.

  Background:
    Given a host with the logs auth.log and kern.log
    And the setting checkpoint-every is 10
    And the setting metronome is 0
    When 12 lines are logged to kern.log
    And 15 lines are logged
    And the log is rotated to auth.log.1
    And 25 lines are logged

  Scenario: On disk
    Then the state directory holds the current keys, and no used key
    And an export holds no key and no bare aggregate
    When the writer is killed
    Then the state directory holds the current keys, and no used key
    When 3 lines are logged
    And the writer stops
    Then the state directory holds the current keys, and no used key

  @root
  Scenario: In the writer's memory
    Then the writer's memory holds the current keys, and no used key
    And the current keys are only in memory that is locked and left out of core dumps
    When 1 lines are logged
    Then the writer's memory holds the current keys, and no used key

  @root @faketime @only.tags @only.detached
  Scenario: After a new volume has opened
    When the writer stops
    And the host's clock is right
    And 3 lines are logged
    And the host's clock is 2 days ahead of ours
    And 3 lines are logged
    Then the ledger has 2 volumes
    And the state directory holds the current keys, and no used key
    And the writer's memory holds the current keys, and no used key
