@matrix @encrypted @every-writer
Feature: copytruncate
  logrotate copies the log and then empties it, and what is written in between is lost. An audit is
  intact if nothing was, and otherwise incomplete by exactly those lines. In aggregate mode the
  rest of a damaged interval cannot be proven either.

  Background:
    Given a host
    And the setting checkpoint-every is 10

  @faketime
  Scenario: Nothing is written in between
    Given logrotate has "copytruncate, compress", and no script
    When 25 lines are logged
    And logrotate runs
    Then an audit finds every line intact
    When 7 lines are logged
    Then an audit finds every line intact
    When logrotate runs
    And the writer stops
    Then an audit finds every line intact

  @faketime
  Scenario Outline: The log is emptied after <end>
    Given logrotate has "copytruncate", and no script
    When 25 lines are logged
    And <end>
    And logrotate runs
    Then an audit finds every line intact
    When 7 lines are logged
    Then an audit finds every line intact

    Examples:
      | end                  |
      | the writer stops     |
      | the writer is killed |

  Scenario: Seven lines are written in between
    When 25 lines are logged
    And auth.log is copied over auth.log.1
    And 7 lines are logged
    And auth.log is emptied on the host
    And 3 lines are logged
    And the auditor verifies
    Then the verdict is incomplete
    And the only finding is of kind copytruncate
    And 28 entries are verified in tags mode, and 23 in aggregate mode
    And the findings count every other line that was logged
    And cat prints only what was logged

  @daemon @faketime
  Scenario: Under load
    Given logrotate has "copytruncate", and no script
    And a daemon under load
    When logrotate runs 8 times
    And the load ends
    Then the audit lacks exactly the lines that logrotate lost
