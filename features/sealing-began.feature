@only.seal @faketime
Feature: A report claims no time before sealing began
  `--since` is what the auditor asks for. What is proven starts with the log's first chain.

    auth.log   sealed 10 days ago, and today
    kern.log   sealed today

  Background:
    Given a host with this history:
      """
      Given the host's clock is 10 days behind
      And a host
      When 5 lines are sealed 10 days ago
      And 5 lines are sealed today
      And 5 lines are sealed to kern.log
      """

  Scenario Outline: With <options>, the text says "since" of <logs>
    When the auditor verifies with <options>
    Then the verdict is intact
    And sealing began 10 days ago for auth.log, and 0 for kern.log
    And the text report says when sealing began, and "since" of <logs>

    Examples:
      | options      | logs     |
      | --threads 1  | no log   |
      | --since 365d | no log   |
      | --since 3d   | auth.log |

  Scenario: For programs, `since` is still the window
    When the auditor verifies with --since 365d
    Then the window starts at 8760 hours ago

  @chromium
  Scenario Outline: With <options>, the page says "since" of <logs>
    When the auditor opens the report, made with <options>
    Then the page says when sealing began, and "since" of <logs>

    Examples:
      | options      | logs     |
      | --since 365d | no log   |
      | --since 3d   | auth.log |

  Scenario: Once the first chain is pruned, its time is not guessed
    When auth.log is deleted from the host
    And 5 lines are sealed 5 days from now
    And 5 lines are sealed 10 days from now
    And `quicklog prune --state state --before 3d` succeeds
    And `quicklog verify --json --key audit.key --evidence state --since 3d` is run
    Then the verdict is intact
    And its JSON has
      | member       | value |
      | logs.0.began | null  |
