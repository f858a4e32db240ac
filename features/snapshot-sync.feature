Feature: A snapshot syncs what it shows
  So a power loss just after an audit cannot take back what the anchor remembers.

  @matrix @every-writer @signed
  Scenario Outline: The power fails just after <command>
    Given a host
    And the setting fsync-interval is 3600
    And the host's syncs are watched
    When 20 lines are logged
    And the auditor's anchor is made by way of <command>
    And the power fails, and all that was not synced is lost
    And the anchored audit is run
    Then the only finding is of kind power-loss
    And every line that was logged is verified
    When 3 lines are logged
    And the anchored audit is run
    Then the only finding is of kind power-loss
    And every line that was logged is verified

    Examples:
      | command |
      | verify  |
      | export  |

  Scenario: It changes no file, and needs no disk that can sync
    Given a host
    And the host's syncs are watched
    When 20 lines are logged
    And the writer is killed
    And the host's files are noted
    And the host's disk turns read-only, and its state is verified
    Then the verdict is intact
    And the host's state and logs are as noted
