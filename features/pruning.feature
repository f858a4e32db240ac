@faketime @only.seal
Feature: Pruning keeps the evidence of text that is still on the disk
  An audit checks all text that is present, however old. So `quicklog prune` keeps what proves it,
  and prunes the old volumes around that. A narrowed export has the tags of all text in it.

    idle.log       5 lines        50 days ago   ledger volume 1
    auth.log.4     events 1-5     50 days ago   volume 1
    auth.log.3     events 6-10    40 days ago   volume 2
    auth.log.2     events 11-15   30 days ago   volume 3
    auth.log.1     events 16-20   20 days ago   volume 4
    auth.log       events 21-25   10 days ago   volume 5
                   events 26-30   today         volume 6

  Background:
    Given a host with this history:
      """
      Given the host's clock is 50 days behind
      And a host
      And the setting checkpoint-every is 2
      When `seq 5 | quicklog seal --state state log/idle.log` succeeds
      And 5 lines are logged
      And the writer stops
      And the log is rotated to auth.log.4
      And the host's clock is 40 days behind
      And 5 lines are logged
      And the writer stops
      And the log is rotated to auth.log.3
      And the host's clock is 30 days behind
      And 5 lines are logged
      And the writer stops
      And the log is rotated to auth.log.2
      And the host's clock is 20 days behind
      And 5 lines are logged
      And the writer stops
      And the log is rotated to auth.log.1
      And the host's clock is 10 days behind
      And 5 lines are logged
      And the writer stops
      And the host's clock is right
      And 5 lines are logged
      And the writer stops
      """

  @matrix @signed
  Scenario Outline: With <what>, the volumes <volumes> go
    When `cd log; <command>` succeeds
    And the host prunes its evidence before 5d
    Then the pruned volumes are <volumes>
    And under --since 5d, the state and its exports are intact with <entries> entries

    Examples:
      | what                     | command                                     | volumes | entries |
      | every file there         | true                                        | none    | 30      |
      | the oldest files gone    | rm auth.log.[34]                            | 2       | 20      |
      | every rotation gone      | rm auth.log.?                               | 2 3 4   | 10      |
      | the idle log gone too    | rm auth.log.? idle.log                      | 1 2 3 4 | 10      |
      | one file left, in layers | rm auth.log.[134]; gzip auth.log.2; xz *.gz | 2 4     | 15      |

  @only.detached
  Scenario: A volume that stays for one log loses the tag files of another
    When `rm log/auth.log.?; quicklog prune --state state --before 5d` succeeds
    Then its output has "Pruned 3 ledger volumes and the evidence of 4 chains"
    And its output has "Kept 2 old volumes"
    And the state has 3 tag files
    When `quicklog prune --state state --before 5d` succeeds
    Then its output starts with "Kept 2 old volumes"
    When the auditor verifies
    Then the verdict is incomplete
    And there is a finding of kind pruned

  Scenario Outline: Files in a further directory count if it is given: <path>
    When `mkdir -p old/2026; mv log/auth.log.3 old/2026; rm log/auth.log.?` succeeds
    And `quicklog prune --state state --before 5d <path>` succeeds
    Then the pruned volumes are <volumes>
    When `quicklog verify --json --key audit.key --evidence state --since 5d old` is run
    Then the verdict is <verdict>

    Examples:
      | path   | volumes | verdict    |
      | old    | 3 4     | intact     |
      | --json | 2 3 4   | incomplete |

  Scenario: A mistyped directory prunes nothing
    When `rm log/auth.log.?; quicklog prune --state state --before 5d odl` is run
    Then it fails with one message, which has "odl is not a directory"
    And the pruned volumes are none

  Scenario: A file that cannot be recognised keeps all that it may hold
    When `rm log/auth.log.[14]; sed -i 1d log/auth.log.2` succeeds
    And the host prunes its evidence before 5d
    Then the pruned volumes are none
    When the auditor verifies with --since 5d
    Then a finding of kind unsealed is about auth.log.2

  Scenario: Such a file keeps nothing that is younger than itself
    When `rm log/auth.log.?; seq 9 > log/auth.log.9; touch -d @$(date -d -35days +%s) log/*.9` succeeds
    And the host prunes its evidence before 5d
    Then the pruned volumes are 3 4

  Scenario Outline: A log that is no longer sealed stays in the audit: <how>
    When `cd log; rm auth.log.?; <command>` succeeds
    And the host prunes its evidence before 5d
    And the auditor verifies with --since 5d
    Then the verdict is incomplete
    And a finding of kind unsealed is about idle.log

    Examples:
      | how             | command                                                          |
      | it has grown    | echo more >> idle.log                                            |
      | it was replaced | rm idle.log; echo more > idle.log                                |

  Scenario: An idle log that wakes goes on from its last chain
    When `rm log/auth.log.?; : > log/idle.log` succeeds
    And the host prunes its evidence before 5d
    And `seq 3 | quicklog seal --state state log/idle.log` succeeds
    Then each chain but the first of idle.log names the one before
    And under --since 5d, the state and its exports are intact with 13 entries

  Scenario: A narrowed export has the expired chains of each file in it, and no other old file
    When `quicklog export --state state --since 5d > web1.tar` succeeds
    Then web1.tar has the logs' files auth.log idle.log
    When `quicklog verify --json --key audit.key --evidence web1.tar --since 5d` is run
    Then the verdict is intact
    And 10 entries are verified

  Scenario Outline: A narrowed export hides no <what>
    When `cd log; <command>` succeeds
    And `quicklog export --state state --since 5d > web1.tar` succeeds
    And `quicklog verify --json --key audit.key --evidence web1.tar --since 5d` is run
    Then the verdict is <verdict>

    Examples:
      | what                           | command                            | verdict    |
      | change to a file's older part  | sed -i s/0023/0099/ auth.log       | tampered   |
      | other text under the log's name | seq 9 > auth.log.0                | incomplete |
