@only.seal
Feature: Rotated files in other folders
  A directory that is given as PATH is searched to any depth, by `verify` on the host and by
  `export` alike. The two audits then say the same about every file.

  Background:
    Given a host with this history:
      """
      Given a host
      When 10 lines are logged
      And the log is rotated to auth.log.1
      And 5 lines are logged
      And the writer stops
      """

  Scenario Outline: A rotated file is found as <path>
    When `mkdir -p $(dirname <path>); mv log/auth.log.1 <path>` succeeds
    Then with <PATH> as PATH, the host and its export are both intact, with 15 entries

    Examples:
      | path                             | PATH              |
      | log/2026-12-29/auth.log          | log               |
      | old/2026/12/29/auth.log          | old               |
      | old/december/auth.log            | old               |
      | old/web1/weekly/auth.log.1       | old               |
      | old/2026-12-29/auth.log.1        | old and old/2026-12-29 |
      | old/auth.log.1                   | .                 |
      | old/2026-12-29/auth.log          | old/2026-12-29    |
      | old/2026-12-29/auth.log          | old and old/2026-12-29 |

  @faketime
  Scenario: logrotate's olddir lies below the PATH
    Given logrotate has "create, olddir archive, createolddir, compress, dateext", and no script
    When 2 times, 10 lines are sealed and logrotate runs
    Then 2 files are named like log/archive/auth.log-*.gz
    And with log as PATH, the host and its export are both intact, with 35 entries

  Scenario: A compressed file may have the log's bare name in a dated folder
    When `mkdir -p old/2026-12-29; gzip < log/auth.log.1 > old/2026-12-29/auth.log; rm log/auth.log.1` succeeds
    Then with old as PATH, the host and its export are both intact, with 15 entries

  Scenario: Links to folders are followed once
    When `mkdir -p old/a far; mv log/auth.log.1 far; ln -s ../../far old/a/far; ln -s .. old/a/up; ln -s ../log old/log` succeeds
    Then with old as PATH, the host and its export are both intact, with 15 entries
    And the export has 2 files of logs

  @root
  Scenario: A link that another user planted leads an export nowhere
    When `mkdir old private; echo classified > private/auth.log.2; ln -s ../private old/x; chown -h 65534 old/x` succeeds
    Then with old as PATH, the host and its export are both intact, with 15 entries
    And the export has 2 files of logs

  Scenario: A search never takes a key for a log's sibling
    When `echo one | quicklog seal --state state log/ledger` succeeds
    Then with . as PATH, the host and its export are both intact, with 16 entries
    And the export has 3 files of logs

  Scenario Outline: Another program's log of the same name is only noted: <files>
    When `mkdir -p log/installer; for f in <files>; do echo other $f > $f; done` succeeds
    Then with . as PATH, the host and its export are both intact, with 15 entries
    And both have 2 notes of kind not-covered

    Examples:
      | files                                              |
      | log/installer/auth.log log/installer/auth.log.1    |
      | auth.log auth.log.1                                |

  Scenario Outline: Other text under a rotation's name is found in any folder: <path>
    When `mkdir -p $(dirname <path>); echo forged > <path>` succeeds
    Then with old as PATH, the host and its export are both incomplete, with 15 entries
    And both have 1 findings of kind unsealed

    Examples:
      | path                    |
      | old/2026-12-29/auth.log |
      | old/weekly/auth.log.2   |
      | old/auth.log.2          |
