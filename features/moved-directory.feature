Feature: A log keeps its name when its directory moves and leaves a link

  Background:
    Given a host

  @matrix @every-writer
  Scenario Outline: The directory moves while the writer <state>
    When 5 lines are logged
    And <before>
    And `<move> && ln -s disk2 log` succeeds
    And 5 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    And the writer restarts
    And 5 lines are logged
    Then an audit finds every line intact
    And the only log is log/auth.log

    Examples:
      | state                     | before               | move                          |
      | runs                      | 1 lines are logged   | mv log disk2                  |
      | is stopped                | the writer stops     | mv log disk2                  |
      | is dead, to another disk  | the writer is killed | cp -a log disk2 && rm -r log  |

  @only.seal
  Scenario: The new path leads to the same log
    When `seq 5 | quicklog seal --state state log/a; mv log disk2; ln -s disk2 log` succeeds
    And `mv log/a log/a.1; seq 6 | quicklog seal --state state disk2/a` succeeds
    And the host is audited
    Then the verdict is intact
    And 11 entries are verified
    And the only log is log/a

  @only.seal
  Scenario: A log that is first sealed after the move has the real path
    When `mv log disk2; ln -s disk2 log; seq 5 | quicklog seal --state state log/a` succeeds
    And the host is audited
    Then the only log is disk2/a
