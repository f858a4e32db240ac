Feature: quicklog export
  An export is a snapshot and the logs, cut at its heads. It holds no secret, and verifies on
  another machine, long after the host has moved on or gone.

  Background:
    Given a host with the logs auth.log and kern.log
    When 12 lines are logged to kern.log
    And 15 lines are logged
    And the log is rotated to auth.log.1
    And 25 lines are logged

  @matrix
  Scenario: An export stands alone
    When `quicklog export --json --state state --out out` succeeds
    Then its JSON has
      | member | value |
      | logs   | 2     |
      | files  | 3     |
    When 5 lines are logged
    And the writer stops
    And `tar -cf out.tar -C out . && rm -r out state log && mkdir far && tar -xf out.tar -C far` succeeds
    And `quicklog verify --json --key audit.key --evidence far` is run
    Then the verdict is intact
    And 52 entries are verified

  Scenario: The export is what is verified, not the host's files
    When the host exports its evidence
    And `sed -i 1d export-1/logs/$PWD/log/auth.log` succeeds
    And the export is audited
    Then the verdict is tampered
    When the auditor verifies only auth.log
    Then the verdict is tampered

  Scenario: A file that is given as PATH is held against the export's evidence
    When the host exports its evidence
    And `quicklog verify --key audit.key --evidence export-1 log/auth.log` succeeds
    And event 20 is edited
    And `quicklog verify --json --key audit.key --evidence export-1 log/auth.log` is run
    Then the verdict is tampered

  Scenario: An export is as private as the logs
    When `umask 0; quicklog export --state state --out out` succeeds
    Then the mode of out is 700

  Scenario: A challenge proves that a snapshot is fresh
    When `quicklog export --state state --out out --challenge 'audit 7: 100% é'` succeeds
    And `quicklog verify --json --key audit.key --evidence out` succeeds
    Then its JSON has
      | member    | value             |
      | challenge | "audit 7: 100% é" |
    When `sed -i 's/audit%207/audit%208/' out/snapshot` succeeds
    And `quicklog verify --json --key audit.key --evidence out` is run
    Then the verdict is tampered
    And its JSON has
      | member    | value |
      | challenge | null  |

  Scenario: Further directories are searched for rotated files
    When `mkdir old; mv log/auth.log.1 old; echo private > old/notes.txt` succeeds
    And `quicklog export --state state --out out old` succeeds
    And `rm -r old; find out -name notes.txt` succeeds
    Then its output is empty
    When `quicklog verify --json --key audit.key --evidence out` is run
    Then the verdict is intact
    And every line that was logged is verified

  Scenario: An export overwrites nothing
    When `mkdir out; echo mine > out/snapshot` succeeds
    And `quicklog export --state state --out out` is run
    Then it fails with one message, which has "empty"
    When `cat out/*` succeeds
    Then its output is
      """
      mine
      """

  Scenario Outline: Nor does it go where others could plant links: <command>
    When `mkdir out; <command> out` succeeds
    And `quicklog export --state state --out out` is run
    Then it fails with one message, which has "<cause>"
    When `rmdir out` succeeds

    Examples:
      | command    | cause                  |
      | chmod 1777 | written by other users |
      | chmod 770  | written by other users |

    @root
    Examples: Owners
      | command      | cause                   |
      | chown nobody | belongs to another user |

  Scenario: A slot that the daemon's user has forged does not lead out of the directory
    When a copy of the log's slot names it by way of /../..
    And `quicklog export --state state --out far/out` succeeds
    And `ls far` succeeds
    Then its output is
      """
      out
      """

  Scenario: An export that fails halfway leaves its directory empty
    When `seq 100000 | quicklog seal --state state --mode aggregate log/large.log; mkdir -m 755 out` succeeds
    And `trap '' XFSZ; ulimit -f 256; quicklog export --state state --out out` is run
    Then it fails with one message, which has "large.log"
    When `rmdir out` succeeds

  Scenario: Without state there is no export
    When `quicklog export --state nowhere --out out` is run
    Then it fails with one message, which has "nowhere"
    And nothing exists at out
