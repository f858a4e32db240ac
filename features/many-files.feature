@matrix @daemon
Feature: A file for each of many senders
  A collector needs no descriptor for an idle log, and does not touch it. With 10,000 files, which
  scripts/soak uses, it takes at most 200 MB more memory than the daemon's stock driver.

  Scenario: More files than descriptors
    Given a host
    And the setting metronome is 1
    And the daemon may have 1024 descriptors
    When 1200 senders each log twice, to a file of their own
    Then the daemon has taken at most 20 kB more for each file than with its stock driver
    And the daemon comes to hold no file of theirs open
    And while the ledger gains 2 beats, no other file changes
    And each sender's log is intact, with its 2 lines
    When the writer stops
    Then each sender's log is intact, with its 2 lines
