@faketime
Feature: Pruning follows text and records wherever they lie

  Background:
    Given the host's clock is 40 days behind
    And a host

  @only.seal
  Scenario Outline: Adopted files keep their records, until they leave
    Given the old rotations auth.log.2.gz and auth.log.1
    When 5 lines are logged
    And the writer stops
    And the host's clock is right
    And `rm log/auth.log <gone>` succeeds
    And 5 lines are logged
    And the host prunes its evidence before 5d
    Then the pruned volumes are <volumes>
    And under --since 5d, the state and its exports are intact with 5 entries
    When `quicklog export --state state --since 5d > web1.tar` succeeds
    Then web1.tar has the logs' files auth.log

    Examples:
      | gone           | volumes |
      | log/auth.log.1 | none    |
      | log/auth.log.* | 1       |

  @only.seal
  Scenario: A narrowed export has the adopted files while the first chain has not expired
    Given the old rotations auth.log.2.gz and auth.log.1
    When 5 lines are logged
    And the host's clock is right
    And `quicklog export --state state --since 50d > web1.tar` succeeds
    Then web1.tar has the logs' files auth.log auth.log.1 auth.log.2.gz

  @only.seal
  Scenario: A file that starts with adopted text is recognised, also in an archive
    When `seq 500 > log/a; seq 5 | quicklog seal --state state log/a; gzip log/a` succeeds
    And the host's clock is 30 days behind
    And `seq 3 6 | quicklog seal --state state log/a; rm log/a` succeeds
    And the host's clock is right
    And `seq 7 9 | quicklog seal --state state log/a` succeeds
    And the host prunes its evidence before 5d
    Then the pruned volumes are 2
    And under --since 5d, the state and its exports are intact with 8 entries

  @only.seal
  Scenario: Files that all start with one header are told apart
    When `seq 5 | quicklog seal --state state log/a; mv log/a log/a.2; gzip log/a.2` succeeds
    And the host's clock is 30 days behind
    And `seq 6 | quicklog seal --state state log/a; rm log/a` succeeds
    And the host's clock is right
    And `seq 7 | quicklog seal --state state log/a` succeeds
    And the host prunes its evidence before 5d
    Then the pruned volumes are 2
    And under --since 5d, the state and its exports are intact with 12 entries

  @only.seal
  Scenario Outline: A close in a later volume stays as long as <what>
    When `seq 5 | quicklog seal --state state log/idle.log` succeeds
    And 5 lines are logged
    And the writer is killed
    And the host's clock is 30 days behind
    And `seq 5 | quicklog seal --state state log/other.log; rm log/other.log <gone>` succeeds
    And the host's clock is right
    And `seq 3 | quicklog seal --state state log/new.log` succeeds
    And the host prunes its evidence before 5d
    And `seq 3 | quicklog seal --state state log/new.log` succeeds
    Then its standard error is empty
    And the pruned volumes are <volumes>
    And under --since 5d, the state and its exports are intact with 6 entries
    When `quicklog status --json --state state` succeeds
    Then its JSON has
      | member      | value |
      | open_chains | 0     |

    Examples:
      | what                       | gone         | volumes |
      | its file does              | -f           | none    |
      | that, and it then goes too | log/auth.log | 2       |

  @only.syslog-ng
  Scenario: Pruning does not forget that a daemon has stopped
    When 5 lines are logged
    And the writer stops
    And the host's clock is right
    And `rm log/auth.log; seq 3 | quicklog seal --state state log/new.log` succeeds
    And the host prunes its evidence before 5d
    And the auditor verifies with --since 5d
    Then the only finding is of kind stopped

  @only.seal
  Scenario: Evidence stops growing beside an idle log
    When `seq 5 | quicklog seal --state state log/idle.log` succeeds
    Then a log that is rotated and pruned each day for 30 days keeps at most 8 volumes
