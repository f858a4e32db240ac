@faketime
Feature: Extracts
  `quicklog extract` writes chosen lines of a signed log, with a proof that the public key alone can
  check. It shows no other line, even to someone who can guess them.

    auth.log.1   events 1-40     Ed25519, tags mode, in an earlier volume
    auth.log     events 41-640   Galindo-Garcia, aggregate mode; the last 4 have only a head
    kern.log     12 lines

  Background:
    Given a host with this history:
      """
      Given the host's clock is 2 days behind
      And a public host
      And the setting checkpoint-every is 2
      And no signature ends an interval early
      When 40 lines are logged
      And the writer stops
      And the log is rotated to auth.log.1
      And the host's clock is right
      And 12 lines are logged to kern.log
      And the writer stops
      Given the setting signature is galindo-garcia
      And the setting mode is aggregate
      And the setting checkpoint-every is 298
      When 600 lines are logged
      And the writer is killed
      """

  Scenario Outline: <options>
    When the auditor extracts with <options>
    Then it exits with 0
    And with the public key alone, both verifiers find exactly the events <events> in the extract

    Examples:
      | options                                        | events           |
      | --lines auth.log.1:37                          | 37               |
      | --lines log/auth.log:1,298-300 --lines auth.log.1:2 | 2, 41, 338, 339, 340 |
      | --lines auth.log:600                           | 640              |
      | --match '0077 of' --match 'event 0003 of auth' | 3, 77            |
      | --match 'event 0003' --log '*/auth.log'        | 3                |

  Scenario: Checking says where each line is from
    When `quicklog extract --key audit.key --evidence state --match 'event 0003' > proof` succeeds
    And `quicklog extract --key audit.key --check - < proof` succeeds
    Then its output has "event 0003 of auth.log"
    And its standard error has "/kern.log: 1 entry of chain"
    And its standard error has "intact: web1.example.org signed 2 entries"
    When `quicklog extract --key audit.key --check proof --json 2>&1 > lines` succeeds
    Then its JSON has
      | member         | value    |
      | verdict        | "intact" |
      | entries        | 2        |
      | shown.0.entry  | 3        |
      | shown.0.serial | 2        |

  Scenario: An extract holds few of the signatures before it
    When the auditor extracts with --lines auth.log.1:39
    Then the extract has at most 9 statements, though its line has signature 20 of its chain

  Scenario: A guess at a line that is not shown cannot be tested
    When the auditor extracts with --lines auth.log.1:37 --lines auth.log:100
    Then nothing in the extract confirms a right guess at another line, though the evidence does

  Scenario: A log whose opening is on the way to another's is not named
    When `quicklog init --public --state s --key-out k; for log in one two three; do echo $log line | quicklog seal --metronome 0 --state s $log.log; done` succeeds
    And `quicklog extract --key k --evidence s --match three | grep -a -e signed-open -e named | cut -d' ' -f2 | xargs` succeeds
    Then its output has "signed-open signed-open named"
    When `quicklog extract --key k --evidence s --match three | grep -c -e one.log -e two.log` is run
    Then its output is
      """
      0
      """

  Scenario: A name that fits two files is refused, whichever has the line
    When `quicklog init --public --state s --key-out k; mkdir web db; seq 3 | quicklog seal --state s web/a.log; seq 9 | quicklog seal --state s db/a.log` succeeds
    And `quicklog extract --key k --evidence s --lines a.log:5` is run
    Then it fails with one message, which has "give more of its path"

  Scenario: No change to an extract shows what was not logged
    When the auditor extracts with --lines auth.log.1:3,37
    Then of 100 random changes to the extract, none shows another line or divides the verifiers
    When `sed -i s/192.0.2.7/192.0.2.8/ proof && quicklog extract --key audit.key --check proof` is run
    Then it exits with 1
    And its output is empty
    And its standard error has "are not what was signed"

  Scenario: Lines can be extracted beside damage, and the verdict says so
    When event 7 is edited
    And the auditor extracts with --lines auth.log.1:37
    Then it exits with 1
    And its standard error has "auth.log.1:7"
    And with the public key alone, both verifiers find exactly the events 37 in the extract
    When `quicklog extract --key audit.key --evidence state --lines auth.log.1:8` is run
    Then it fails with one message, which has "no line 8 in an interval that verifies"

  Scenario Outline: A mistake is explained: <arguments>
    When `quicklog extract --key audit.key <arguments>` is run
    Then it fails with one message, which has "<words>"

    Examples:
      | arguments                                  | words                      |
      | --evidence state                           | choose entries             |
      | --evidence state --lines 5                 | as in auth.log:7,12-15     |
      | --evidence state --lines auth.log:9-5      | names no lines             |
      | --evidence state --lines auth.log:599-601  | no line 601                |
      | --evidence state --match nowhere           | no entry                   |
      | --evidence state --match e --out audit.key | never overwritten          |
      | --check audit.key                          | not an extract             |
      | --check absent                             | cannot read                |
      | --check audit.key --max-age 1d             | leave out --max-age        |

  Scenario: Only the installation's own public key will do
    When the auditor extracts with --lines auth.log:1
    And `quicklog init --public --state s1 --key-out other.key && quicklog init --state s2 --key-out secret.key` succeeds
    And `quicklog extract --key other.key --check proof` is run
    Then it fails with one message, which has "wrong key"
    When `quicklog extract --key secret.key --evidence s2 --match e` is run
    Then it fails with one message, which has "extracts need a public key"
