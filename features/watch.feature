@faketime @only.tags @only.detached
Feature: quicklog watch
  A watch audits again and again, tells each finding once, and keeps going when a look fails. Here
  it pulls with `./pull`, which stands for ssh, and lets each look through when the scenario says.

    auth.log.1   events 1-15, 3 hours ago
    auth.log     events 16-30, now

  Background:
    Given a host with this history:
      """
      Given the host's clock is 3 hours behind
      And a host
      When 15 lines are logged
      And the writer stops
      And the log is rotated to auth.log.1
      And the host's clock is right
      And 15 lines are logged
      And the writer stops
      """

  Scenario: It follows a log that grows and rotates, and pulls only what is recent
    When a watch pulls from the host
    Then its next look is full and intact, with 30 entries
    When 5 lines are logged
    Then its next look is recent and intact, with 20 entries
    And the export that it pulled has no auth.log.1
    When `mv log/auth.log.1 log/auth.log.2; gzip log/auth.log.2` succeeds
    And the log is rotated to auth.log.1
    And 5 lines are logged
    Then its next look is recent and intact, with 25 entries
    And each look had a challenge of its own
    And it has told nothing
    When the watch is ended with SIGTERM while it pulls
    Then tmp comes to be empty

  Scenario: An edit to a recent line is told at the next look, and once
    When a watch pulls from the host, with --exec ./alert
    Then its next look is full and intact, with 30 entries
    When `cp log/auth.log good; sed -i 's/event 0020/event 9999/' log/auth.log` succeeds
    Then its next look is recent and tampered, with 14 entries
    And its next look is full and tampered, with 29 entries
    And its next look is recent and tampered, with 14 entries
    And it has told changed
    And the command has had changed

  Scenario: A finding that has doubled brings on a full look, which tells it again
    When `sed -i 's/event 0020/event 9999/' log/auth.log` succeeds
    And a watch pulls from the host
    Then its next look is full and tampered, with 29 entries
    When `sed -i 's/event 002[1-4]/event 9999/' log/auth.log` succeeds
    Then its next look is recent and tampered, with 10 entries
    And its next look is full and tampered, with 25 entries
    And it has told changed, changed
    When `sed -i 's/event 0025/event 9999/' log/auth.log` succeeds
    Then its next look is recent and tampered, with 9 entries
    And its next look is recent and tampered, with 9 entries
    And it has told changed, changed

  Scenario: Any growth is told by the rescan, and once
    When `sed -i 's/event 000[5-8]/event 9999/' log/auth.log.1` succeeds
    And a watch pulls from the host, with --rescan 1s
    Then its next look is full and tampered, with 26 entries
    When `sed -i 's/event 0009/event 9999/' log/auth.log.1` succeeds
    Then its next full look is tampered
    And its next full look is tampered
    And it has told changed, changed

  Scenario: An edit to an old line is found by the rescan, and a recent look does not clear it
    When a watch pulls from the host, with --rescan 3s
    Then its next look is full and intact, with 30 entries
    When `cp log/auth.log.1 good; sed -i 's/event 0005/event 9999/' log/auth.log.1` succeeds
    Then its next full look is tampered
    And every look up to the next full one is tampered
    And it has told changed
    When `cat good > log/auth.log.1` succeeds
    Then its next full look is intact
    And it has told changed, cleared

  Scenario Outline: A recent look at the live state reads no old rotation, <what>
    When `touch -d '3 days ago' log/auth.log.1` succeeds
    And the host's clock is <hours> hours ahead of ours
    And `quicklog watch --key audit.key --evidence state --count 2 --interval 1s` succeeds
    Then its looks verified 30 entries in full, and then <entries>

    Examples:
      | what                      | hours | entries |
      | only the recent file      | 0     | 15      |
      | and needs no recent entry | 1     | 0       |

  Scenario: Findings that have no id are told apart
    When `seq 999 | xz | head -c 99 > log/auth.log.7.xz` succeeds
    And a watch pulls from the host, with --rescan 1s
    Then its next look is full and incomplete, with 30 entries
    When `mv log/auth.log.7.xz log/auth.log.8.xz; cp log/auth.log.8.xz log/auth.log.9.xz` succeeds
    Then its next full look is incomplete
    And it has told unreadable, unreadable, unreadable, cleared

  Scenario: A host that plays an export again is caught, even with nothing new to hide
    When a watch pulls from the host
    Then its next look is full and intact, with 30 entries
    When the host answers with its last export
    Then its next look is recent and incomplete, with 30 entries
    And it has told challenge

  Scenario: A rollback between two looks is caught with no --anchor
    When the host is copied to early
    And 5 lines are sealed today
    And a watch pulls from the host
    Then its next look is full and intact, with 35 entries
    When the host is put back to early
    Then its next look is recent and tampered, with 15 entries
    And it has told rollback

  Scenario: A host that stops answering is an alarm, once, and the watch goes on
    When a watch pulls from the host, with --exec ./alert --metrics web1.prom
    Then its next look is full and intact, with 30 entries
    When `mv state gone` succeeds
    Then its next look fails, and says "exited with 2"
    And its next look fails, and says "state"
    And the metrics come to have
      | sample                              | value |
      | quicklog_status{watch="web1"}       | 2     |
      | quicklog_errors_total{watch="web1"} | 2     |
    When `mv gone state` succeeds
    Then its next look is recent and intact, with 15 entries
    And the command has had error

  Scenario Outline: A pull that misbehaves is an error: <script>
    When `quicklog watch --key audit.key --count 1 --timeout 1s --max-size 1M --pull "sh -c '<script>'"` is run
    Then it exits with 2
    And its output has "<cause>"

    Examples:
      | script                                               | cause            |
      | sleep 50 & sleep 50                                  | --timeout        |
      | echo Welcome                                         | not a whole tar  |
      | printf \"\\033[2J\" >&2; exit 9                      | it said: \\x1b[2J |
      | truncate -s 2M big; tar -c big                       | more than        |

  Scenario: What an intruder chose reaches the command as data
    Given a log with a name that would be a command in a shell, and a changed line
    When `quicklog watch --key audit.key --evidence state --count 1 --exec ./alert --metrics web1.prom` is run
    Then it exits with 1
    And the command has had that name in its input and its environment, and no arguments
    And the metrics give that log the status 1, and auth.log 0
    And the example's rules use only these metrics
    And nothing exists at pwned

  Scenario: A log whose name looks the same does not hide a tampered one in the metrics
    When `for name in $'log/a\x01' 'log/a\x01'; do seq 3 | quicklog seal --state state "$name"; done` succeeds
    And `sed -i s/2/9/ $'log/a\x01'; echo test >> 'log/a\x01'` succeeds
    And `quicklog watch --key audit.key --evidence state --count 1 --metrics web1.prom` is run
    And `grep '^quicklog_log_status.*x01"} 1$' web1.prom` succeeds

  Scenario: An alert that the command did not take is offered again
    When `sed -i 1d log/auth.log` succeeds
    And `quicklog watch --key audit.key --evidence state --count 3 --interval 1s --exec "sh -c 'echo >> runs; mkdir once && exit 1; true'"` is run
    Then it exits with 1
    And its standard error has "--exec failed"
    When `test $(wc -l < runs) = 2` succeeds

  Scenario: With a public key it may run on the host
    When `quicklog init --public --state s --key-out public.key; seq 5 | quicklog seal --state s signed.log` succeeds
    And `quicklog watch --key public.key --evidence s --count 1` succeeds
    Then its standard error is empty
    And its output has ""verdict":"intact""

  Scenario: With any other key it warns there
    When `quicklog watch --key audit.key --evidence state --count 1` succeeds
    Then its standard error has "live state directory"

  Scenario Outline: A watch that cannot work does not start: <options>
    When `quicklog watch --key audit.key <options>` is run
    Then it fails with one message, which has "<cause>"

    Examples:
      | options                                      | cause        |
      | --pull true --evidence state                 | only one     |
      | --pull 'true \| gzip'                        | no shell     |
      | --pull true --challenge same                 | leave it out |
      | --evidence state --exec ./absent             | ./absent     |
      | --evidence state --metrics absent/web1.prom  | absent       |
      | --evidence state --interval 0s               | --interval   |
      | --evidence state --since soon                | --since      |
      | --evidence -                                 | only once    |
      | --stream                                     | files        |
      | --stream --max-age 5m log                    | --max-age    |
      | --stream --log web1 log                      | --log        |
      | --pull true --expect-hosts hosts             | --stream     |
      | log/auth.log                                 | key alone    |

  Scenario Outline: The monitoring example gives <state> after <command>
    When `<command>` succeeds
    And the example check_quicklog is run, with a stand-in for ssh
    Then it exits with <code>
    And its output starts with "QUICKLOG <state> - "

    Examples:
      | command                | state    | code |
      | true                   | OK       | 0    |
      | rm log/auth.log.1      | WARNING  | 1    |
      | sed -i 1d log/auth.log | CRITICAL | 2    |
      | rm -r state            | UNKNOWN  | 3    |
