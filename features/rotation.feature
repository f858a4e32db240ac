@matrix @daemon @faketime
Feature: logrotate needs no change
  Rotated files are found by their content, however they were renamed, moved or compressed.
  These scenarios run the real logrotate, whose script has the daemon reopen its files.

  Background:
    Given a host

  Scenario Outline: <directives>
    Given logrotate has "<directives>"
    And a daemon under load
    When logrotate runs 3 times
    And the load ends
    And the writer stops
    And logrotate runs
    And the daemon starts, under load
    Then the logs are intact, with every accepted message once
    And 4 files are named like log/auth.log<pattern>

    Examples:
      | directives                                        | pattern |
      | nocreate                                          | .?      |
      | create, dateext                                   | -2*     |
      | create, compress                                  | .?.gz   |
      | compress, compresscmd /usr/bin/xz, compressoptions -1 | .?.xz   |
      | compress, compresscmd /usr/bin/zstd, compressext .zst | .?.zst  |
      | compress, compresscmd /bin/bzip2, dateext         | -2*.bz2 |

  @every-variant @encrypted
  Scenario: An olddir is given as a PATH
    Given logrotate has "olddir HOST/old, createolddir, compress, delaycompress"
    And a daemon under load
    When logrotate runs 3 times
    Then the logs are intact, with every accepted message once, if old is searched too
    And 3 files are named like old/auth.log.*

  @every-variant
  Scenario Outline: The daemon is never told: <directives>
    Given logrotate has "<directives>", and no script
    And a daemon under load
    When logrotate runs 2 times
    Then the logs are intact, with every accepted message once
    And 2 files are named like log/auth.log.*

    Examples:
      | directives                      |
      | nocreate                        |
      | create, compress, delaycompress |

  @every-writer @encrypted
  Scenario: A log is audited while it grows and rotates
    Given logrotate has "create, compress, delaycompress"
    And a daemon under load
    When 6 times, a verify and an export each race with logrotate, and are intact
    Then the logs are intact, with every accepted message once

  Scenario: No run of files can be removed unnoticed
    Given logrotate has "create"
    And a daemon under load
    When logrotate runs 3 times
    And the load ends
    And the writer stops
    Then removing any run of the 4 files is tampered under --since 1d, with the log, entries and times
