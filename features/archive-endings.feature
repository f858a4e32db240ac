@matrix @only.seal
Feature: The host knows an archive by its content
  logrotate's compressext may be anything.

  Scenario Outline: A line that misses the compressor goes to the next file: <archive>
    Given a host
    When the log's writes are watched
    And 5 lines are logged
    And a line is on its way while the log is rotated, and compressed to <archive>
    Then an audit finds every line intact

    Examples:
      | archive           |
      | auth.log.1.gz     |
      | auth.log.1.packed |
      | auth.log.1z       |

  Scenario: An archive with the inode of an open chain's file is not taken for that file
    Given a host
    When 50 lines are logged
    And the writer is killed
    And an archive named auth.log.1.packed takes the inode of the log's file
    Then an audit finds every line intact
    When 5 lines are logged
    Then an audit finds every line intact

  @faketime
  Scenario: A narrowed export finds the text in such archives
    Given the host's clock is 20 days behind
    And a host
    When 5 lines are logged
    And the writer stops
    And `xz < log/auth.log > log/auth.log.2.old; rm log/auth.log` succeeds
    And the host's clock is right
    And 5 lines are logged
    And the writer stops
    And `zstd < log/auth.log > log/auth.log.1.old; rm log/auth.log` succeeds
    And 5 lines are logged
    And `quicklog export --state state --since 1d > web1.tar` succeeds
    Then web1.tar has the logs' files auth.log auth.log.1.old
    When `quicklog verify --json --key audit.key --evidence web1.tar --since 1d` is run
    Then the verdict is intact
    And 10 entries are verified
