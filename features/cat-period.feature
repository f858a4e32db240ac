@faketime
Feature: quicklog cat for a period
  Times are proven for each checkpoint interval, so an interval that reaches into the period is
  printed whole. An interval is shorter than the metronome, which is therefore off here. Whatever is
  left out, other than by the period, is told on standard error.

    auth.log.2.gz   events 1-10    50 hours ago
    auth.log.1      events 11-20   20 hours ago
    auth.log        events 21-30   12 hours ago, in one chain with
                    events 31-35   9 hours ago
                    events 36-40   6 hours ago, in one interval with the five before
                    events 41-45   2 hours ago, which only a head proves

  Background:
    Given a host with this history:
      """
      Given the host's clock is 50 hours behind
      And a host
      And the setting checkpoint-every is 10
      And the setting metronome is 0
      When 10 lines are logged
      And the writer stops
      And the log is rotated to auth.log.2
      And the host's clock is 20 hours behind
      And 10 lines are logged
      And the writer stops
      And the log is rotated to auth.log.1
      And the host's clock is 12 hours behind
      And 10 lines are logged
      And the host's clock is 9 hours behind
      And 5 lines are logged
      And the host's clock is 6 hours behind
      And 5 lines are logged
      And the host's clock is 2 hours behind
      And 5 lines are logged
      And the host's clock is right
      And an intruder copies the state and the logs
      And the writer stops
      And `gzip log/auth.log.2` succeeds
      And the host exports its evidence
      """

  @matrix @only.seal
  Scenario Outline: <period> gives events <first> to <last>
    When `quicklog cat --key audit.key --evidence export-1 <period>` succeeds
    Then its output is events <first> to <last>
    And its standard error is empty

    Examples:
      | period                  | first | last |
      | --until 15h             | 1     | 20   |
      | --since 30h --until 10h | 11    | 30   |
      | --since auth.log=10h    | 31    | 45   |

  Scenario Outline: An interval at the edge is printed whole, with a note: <period>
    When `quicklog cat --key audit.key --evidence export-1 <period>` succeeds
    Then its output is events 31 to <last>
    And its standard error has "10 entries at the edges"

    Examples:
      | period                 | last |
      | --since 7h             | 45   |
      | --since 10h --until 8h | 40   |

  Scenario: --since is still the window, so older files may be gone
    When `rm export-1/logs/$PWD/log/auth.log.2.gz` succeeds
    And `quicklog cat --key audit.key --evidence export-1 --since 30h` succeeds
    Then its output is events 11 to 45
    When `quicklog cat --key audit.key --evidence export-1 --until 15h` is run
    Then it exits with 3
    And its output is events 11 to 20
    And its standard error has "oldest-missing"

  Scenario: A changed line is left out, and both standard error and the exit code say so
    When `sed -i 's/event 0021/event 9999/' export-1/logs/$PWD/log/auth.log` succeeds
    And `quicklog cat --key audit.key --evidence export-1 --since 15h --until 10h` is run
    Then it exits with 1
    And its output is events 22 to 30
    And its standard error has "auth.log:1"
    When `quicklog cat --key audit.key --evidence export-1 --since 4h` is run
    Then it exits with 1
    And its output is events 41 to 45

  Scenario: Text from before sealing is left out, which counts only if it may lie in a period
    When `echo before > log/old.log; echo after | quicklog seal --state state log/old.log` succeeds
    And `quicklog export --state state | quicklog cat --key audit.key --evidence - --since 1h --log old.log` is run
    Then it exits with 3
    And its output is
      """
      after
      """
    And its standard error has "incomplete (left-out)"
    When `quicklog cat --key audit.key --evidence state --log old.log` succeeds
    Then its standard error has "note: left out"
    When `quicklog verify --key audit.key --evidence state --since 1h` succeeds

  Scenario: So does a file beside the log that was never sealed
    When `echo unsealed > log/auth.log.old; touch -d '5 hours ago' log/auth.log.old` succeeds
    And `quicklog export --state state | quicklog cat --key audit.key --evidence - --since 4h` succeeds
    Then its standard error has "note: left out"
    When `quicklog export --state state | quicklog cat --key audit.key --evidence - --since 10h` is run
    Then it exits with 3
    And its output is events 31 to 45
    And its standard error has "auth.log.old: incomplete (left-out)"

  Scenario: And so does a rotation from before sealing
    When `echo before > log/old.log.1; echo after | quicklog seal --state state log/old.log` succeeds
    And `quicklog cat --key audit.key --evidence state --log old.log` succeeds
    Then its standard error has "note: left out of"
    And its standard error has "old.log.1"
    When `quicklog cat --key audit.key --evidence state --since 1h --log old.log` is run
    Then it exits with 3
    And its standard error has "old.log.1: incomplete (left-out)"

  Scenario: Unsealed text under a rotation's name is a finding in any period
    When `echo unsealed > log/auth.log.7; touch -d '5 hours ago' log/auth.log.7` succeeds
    And `quicklog cat --key audit.key --evidence state --since 4h` is run
    Then it exits with 3
    And its output is events 41 to 45
    And its standard error has "incomplete (unsealed)"

  Scenario: A period that reaches past the snapshot is not whole
    When `quicklog cat --key audit.key --evidence export-1 --since 4h --until 2100-01-01` is run
    Then it exits with 3
    And its output is events 41 to 45
    And its standard error has "the period ends after the snapshot"

  Scenario: Nor is one that takes in what a file has gained since the export
    When 2 lines are logged
    And `quicklog export --state state --out early` succeeds
    And 2 lines are logged
    And the writer stops
    And `quicklog cat --key audit.key --evidence early --since 4h log/auth.log` is run
    Then it exits with 3
    And its standard error has "the text past the snapshot is left out"
    When `quicklog cat --key audit.key --evidence early --since 4h --until 1h log/auth.log` succeeds

  Scenario: An accepted finding about the whole host is told too
    When `quicklog verify --key audit.key --evidence export-1 --max-silence 1h | grep 'id for' > accepted` succeeds
    And `quicklog cat --key audit.key --evidence export-1 --since 10h --max-silence 1h --accept accepted` succeeds
    Then its standard error has "note: accepted: the host's ledger is silent"

  Scenario Outline: An intruder cannot take the open interval out of the period with the time <time>
    When the intruder claims that began is <time>
    And the intruder claims that ended is <time>
    And the intruder hands over the export
    And `quicklog cat --key audit.key --evidence forged --since 3h --until 1h` succeeds
    Then its output is events 41 to 45
    And its standard error has "at the edges"

    Examples:
      | time         |
      | 1000         |
      | 200000000000 |

  Scenario: Nor by dating it before the interval that it follows
    When the intruder dates the open interval 11 hours ago
    And the intruder hands over the export
    And `quicklog cat --key audit.key --evidence forged --since 3h` succeeds
    Then its output is events 41 to 45

  Scenario Outline: A period that cannot be meant is refused: <period>
    When `quicklog cat --key audit.key --evidence export-1 <period>` is run
    Then it fails with one message, which has "--until"

    Examples:
      | period                |
      | --since 1h --until 2h |
      | --until 12/01/2026    |
