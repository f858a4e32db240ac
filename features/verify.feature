Feature: quicklog verify and quicklog cat
  The exit code is the verdict: 0 intact, 1 tampered, 2 error, 3 incomplete.

  Background:
    Given a host with this history:
      """
      Given a host with the logs auth.log and kern.log
      And the setting checkpoint-every is 10
      When 12 lines are logged to kern.log
      And 15 lines are logged
      And the log is rotated to auth.log.2
      And 15 lines are logged
      And the log is rotated to auth.log.1
      And 25 lines are logged
      And the writer stops
      """

  Scenario: The verdict comes first, with the time up to which it holds
    When `quicklog verify --key audit.key --evidence state` succeeds
    Then its output starts with "intact: 67 entries verified, up to the snapshot of 2"

  Scenario: A finding names the file and the line, as a compiler would
    When event 35 is edited
    And `quicklog verify --key audit.key --evidence state` is run
    Then it exits with 1
    And its output starts with "tampered"
    And its output has "/log/auth.log:5: tampered (changed)"

  Scenario: --json prints one object
    When event 35 is edited
    And `quicklog verify --json --key audit.key --evidence state` is run
    Then it exits with 1
    And its JSON has
      | member               | value              |
      | verdict              | "tampered"         |
      | entries              | 66                 |
      | host                 | "web1.example.org" |
      | findings.0.kind      | "changed"          |
      | findings.0.line      | 5                  |
      | findings.0.last_line | 5                  |
      | notes                | []                 |
      | logs.0.verdict       | "tampered"         |
      | logs.1.verdict       | "intact"           |

  @matrix @only.seal
  Scenario Outline: The path <path> selects <what>
    When `quicklog verify --json --key audit.key --evidence state <path>` is run
    Then the verdict is intact
    And <entries> entries are verified

    Examples:
      | path                      | what                        | entries |
      | log/kern.log              | its log                     | 12      |
      | log/auth.log              | its log, with its rotations | 55      |
      | log/auth.log.1            | the log that it came from   | 55      |
      | log/auth.log log/kern.log | both logs                   | 67      |
      | log                       | every log                   | 67      |

  Scenario: Damage to one log does not count against another
    When event 35 is edited
    And the auditor verifies only kern.log
    Then the verdict is intact

  Scenario: A file that no log accounts for is not intact
    When `echo text > log/other.txt` succeeds
    And the auditor verifies only other.txt
    Then the verdict is incomplete

  Scenario: A directory is also searched for rotated files
    When `mkdir old; mv log/auth.log.1 old` succeeds
    And the auditor verifies
    Then the verdict is tampered
    When `quicklog verify --json --key audit.key --evidence state old` is run
    Then the verdict is intact
    And every line that was logged is verified

  @matrix @only.seal
  Scenario: Rotated files are found by content, also compressed or twice
    When `cd log; xz auth.log.2; mv auth.log.1 auth.log-20240131; gzip -k auth.log-20240131` succeeds
    Then an audit finds every line intact
    And there is a note of kind copy

  Scenario: An archive that lacks only the end of its checksum is a copy still
    When `gzip <log/auth.log.1 | head -c -3 >log/auth.log.1.gz` succeeds
    Then an audit finds every line intact

  @matrix @only.seal
  Scenario: Damage is found inside a compressed file
    When event 20 is edited
    And `gzip log/auth.log.1` succeeds
    And the host is audited
    Then the verdict is tampered
    And a finding of kind changed is about auth.log.1.gz

  Scenario: Text after an archive is judged, also if the archive ends with a whole block
    When `seq -f %063g 2048 | quicklog seal --state state log/full.log` succeeds
    And `zstd -q --rm log/full.log -o log/full.log.1.zst` succeeds
    And `quicklog verify --key audit.key --evidence state` succeeds
    And `echo forged line >>log/full.log.1.zst; quicklog verify --json --key audit.key --evidence state` is run
    Then the verdict is incomplete
    And a finding of kind unreadable is about full.log.1.zst

  @matrix @only.seal
  Scenario: With the key alone, a file is at best incomplete
    When `quicklog verify --json --key audit.key log/auth.log` is run
    Then the verdict is incomplete
    And there is a finding of kind no-evidence

  @only.inline
  Scenario: An inline file names its own key, so an edit shows without evidence
    When event 35 is edited
    And `quicklog verify --json --key audit.key log/auth.log` is run
    Then the verdict is tampered
    And the damage is located to its line, or in aggregate mode to events 31 to 40

  @matrix @only.seal
  Scenario: The number of threads does not change the report
    When event 35 is edited
    And events 20 to 21 are deleted
    And the host exports its evidence
    Then the report is the same with 1, 2 and 16 threads

  Scenario Outline: TIME may be <time>
    When the auditor verifies with --since <time>
    Then the verdict is intact
    And every line that was logged is verified

    Examples:
      | time                      |
      | 2024-01-31                |
      | 2024-01-31T12:00:00+01:00 |
      | 28d                       |
      | */auth.log=12h            |

  Scenario Outline: <arguments> is an error, and no verdict
    When `quicklog verify <arguments>` is run
    Then it fails with one message, which has "<cause>"
    When `quicklog verify --json <arguments>` is run
    Then the verdict is error

    Examples:
      | arguments                                          | cause      |
      | --evidence state                                   | --key      |
      | --key audit.key --evidence nowhere                 | nowhere    |
      | --key audit.key --evidence log                     | log        |
      | --key audit.key --evidence state log/typo.txt      | typo.txt   |
      | --key audit.key --evidence state --since yesterday | yesterday  |
      | --key audit.key --evidence state --threads 0       | --threads  |
      | --key audit.key --evidence state --accept nowhere  | nowhere    |
      | --key audit.key --evidence state --fast            | --fast     |
      | --key audit.key state                              | --evidence |

  Scenario: cat puts entries on standard output, and findings on standard error
    When event 35 is edited
    And `quicklog cat --key audit.key --evidence state log/auth.log > printed` is run
    Then it exits with 1
    And its standard error has "auth.log:5: tampered (changed)"
    When `wc -l < printed` succeeds
    Then its output is
      """
      54
      """

  Scenario: Output that cannot be written is an error
    When `quicklog cat --key audit.key --evidence state > /dev/full` is run
    Then it exits with 2

  @matrix @only.seal
  Scenario Outline: Reading never writes, also after <event>
    When 3 lines are logged
    And <event>
    And event 35 is edited
    And the host's files are noted
    And verify, cat, status and tree read the state
    Then the host's files are as noted
    When the host exports its evidence
    And the host's files are noted
    And verify, cat, status and tree read the export
    Then the host's files are as noted

    Examples:
      | event                |
      | the writer stops     |
      | the writer is killed |

  Scenario: The portable AES back end verifies what a fast one sealed
    When `QUICKLOG_BACKEND=evp quicklog verify --key audit.key --evidence state` succeeds
    Then its output starts with "intact: 67 entries"
    When `QUICKLOG_BACKEND=rot13 quicklog verify --key audit.key --evidence state` is run
    Then it fails with one message, which has "rot13"
