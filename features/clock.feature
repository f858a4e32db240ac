@matrix @daemon @faketime
Feature: A clock that is stepped by years
  The logs stay intact, and the report has a note of the step. While the clock is behind, it takes
  a challenge to show that an export is not an old one.

  Scenario Outline: <years> years <direction>, and right again
    Given the host's clock is right
    And a host
    And a daemon under load
    When the host's clock is stepped <years> years <direction>
    And the load goes on
    Then the host's export is intact
    And there is a note of kind clock-step
    When the writer restarts
    And the load goes on
    And the host's clock is right
    And the load goes on
    Then the logs are intact, with every accepted message once
    And there is a note of kind clock-step

    Examples:
      | years | direction |
      | 20    | forward   |
      | 20    | back      |

  Scenario: Again and again
    Given the host's clock is right
    And a host
    And a daemon under load
    When 6 times, the host's clock is stepped by up to 20 years either way
    Then the logs are intact, with every accepted message once
    And there is a note of kind clock-step
