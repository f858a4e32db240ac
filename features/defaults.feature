@faketime
Feature: An audit with no options is safe
  `quicklog verify --key audit.key --evidence web1.tar` is intact only for a recent export of a host
  that seals. None of the findings below has an id, since each could stand for any loss. An auditor
  who means to check a filed export, or expects a silence, says so with an option.

  Scenario Outline: An export that is <age> old is stale
    Given the host's clock is <age> behind
    And a host
    When 5 lines are logged
    And the host exports its evidence
    And the export is audited
    Then the verdict is incomplete
    And the only finding is of kind stale
    And no finding has an id
    And 5 entries are verified

    Examples:
      | age      |
      | 40 days  |
      | 25 hours |

  Scenario Outline: An export from a clock that is <offset> is intact with <options>
    Given the host's clock is <offset>
    And a host
    When 5 lines are logged
    And `quicklog export --state state --challenge filed > web1.tar` succeeds
    And the host's clock is right
    And `quicklog verify --json --key audit.key --evidence web1.tar <options>` is run
    Then the verdict is intact

    Examples:
      | offset                 | options           |
      | 23 hours behind        | --threads 1       |
      | 30 hours ahead of ours | --threads 1       |
      | 40 days behind         | --max-age 60d     |
      | 40 days behind         | --challenge filed |

  Scenario: A wide window does not make an old export fresh, and cat says so too
    Given the host's clock is 40 days behind
    And a host
    When 5 lines are logged
    And the host exports its evidence
    And the host's clock is right
    And the auditor verifies with --since 90d
    Then the only finding is of kind stale
    When `quicklog cat --key audit.key --evidence export-1` is run
    Then it exits with 3
    And its output is events 1 to 5
    And its standard error has "incomplete (stale)"

  @matrix @daemon @only.tags @only.detached @every-writer
  Scenario Outline: 20 days ago <end>
    Given the host's clock is 20 days behind
    And a host
    When 5 lines are logged
    And <end>
    And the host's clock is right
    And the host is audited
    Then the verdict is incomplete
    And the only finding is of kind stopped
    And no finding has an id
    When the auditor verifies with --max-silence 30d
    Then the verdict is intact
    When 1 lines are logged
    Then an audit finds every line intact

    Examples:
      | end                  |
      | the writer stops     |
      | the writer is killed |

  @daemon
  Scenario: A job that runs seal does not stand in for the daemon
    Given the host's clock is 20 days behind
    And a host
    When 5 lines are logged
    And the writer stops
    And the host's clock is right
    And `echo done | quicklog seal --state state log/jobs.log` succeeds
    And the host is audited
    Then the only finding is of kind stopped
    When the auditor verifies with --since 7d
    Then the only finding is of kind stopped

  Scenario Outline: Nothing is expected of <writer>
    Given the host's clock is <age> behind
    And a host
    And the setting metronome is <seconds>
    When 5 lines are logged
    And the writer stops
    And the host's clock is right
    Then an audit finds every line intact

    @only.seal
    Examples: seal
      | writer              | age     | seconds |
      | a seal that is done | 20 days | 900     |

    @daemon
    Examples: A daemon
      | writer                            | age      | seconds |
      | a daemon that has no metronome    | 20 days  | 0       |
      | a daemon that stopped hours ago   | 23 hours | 900     |

  Scenario: A host that seals nothing
    Given a host
    When `echo plain > log/auth.log` succeeds
    And the host is audited
    Then the verdict is incomplete
    And the only finding is of kind no-logs
    And no finding has an id
    When the auditor's machine is set up to audit web1
    And the unit for web1 runs
    Then it exits with 3
    And its output has "incomplete (no-logs)"

  Scenario Outline: A window in which every log has expired proves nothing: <command>, <options>
    Given the host's clock is 3 hours behind
    And a host with the logs auth.log and kern.log
    When each log gets 5 lines
    And the writer stops
    And the host's clock is right
    And `<command>` succeeds
    And the host is audited with <options>
    Then the verdict is incomplete
    And the only finding is of kind no-logs
    And no finding has an id

    Examples:
      | command                                            | options                    |
      | rm log/*                                           | --since 12m                |
      | true                                               | --since 12m                |
      | rm log/*                                           | --since *.log=12m          |
      | echo one \| quicklog seal --state state log/new.log | --since 12m --log auth.log |
