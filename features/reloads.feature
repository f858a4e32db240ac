@matrix @daemon @every-writer
Feature: Reloads and restarts raise no alarm and lose nothing
  Under load, four connections to each log send numbered messages without end. A message counts as
  accepted if the daemon has read its connection to the end, or if it is in the witness: a file of
  the daemon's stock driver, which gets each message after QuickLog.

  scripts/soak repeats these events a thousand times each.

  Background:
    Given a host with the logs auth.log and kern.log
    And a daemon under load

  Scenario Outline: The daemon <event>
    When 8 times, the daemon <event>
    Then the logs are intact, with every accepted message once
    And no connection was broken
    And each log is still in its first chain

    Examples:
      | event                         |
      | reloads                       |
      | reopens its files             |
      | has its configuration checked |

  @rereads
  Scenario: The daemon fails to reload
    When 8 times, the daemon fails to reload
    Then the logs are intact, with every accepted message once
    And each log is still in its first chain

  Scenario: The daemon restarts
    When 5 times, the daemon restarts
    Then the logs are intact, with every accepted message once
