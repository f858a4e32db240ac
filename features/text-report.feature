Feature: The text report
  The verdict, then a line for each log, then each finding with its place, its times and what to do.

  Background:
    Given a host with this history:
      """
      Given a host with the logs auth.log and kern.log
      And the setting checkpoint-every is 10
      When each log gets 30 lines
      And the writer stops
      And the host exports its evidence
      """

  @matrix @only.seal @only.detached
  Scenario Outline: When <harm>
    When <harm>
    And `quicklog verify --key audit.key --evidence state` is run
    Then the text has the verdict, each log, and each finding with its file, line, <times> and hint

    Examples:
      | harm                                   | times     |
      | event 15 is edited                     | two times |
      | events 12 to 13 are deleted            | two times |
      | a line is inserted before event 11     | two times |
      | auth.log is cut before event 25        | two times |
      | a line is added to the end of auth.log | last time |

  Scenario: On a terminal the verdicts are coloured, and nothing else differs
    When event 15 is edited
    Then on a terminal, "tampered" is red and "intact" is green, in the text that a pipe gets

  Scenario Outline: There is no colour with <setting>
    Then with <setting>, a terminal gets the same as a pipe

    Examples:
      | setting    |
      | NO_COLOR=1 |
      | TERM=dumb  |

  @faketime
  Scenario: A long run shows its progress on a terminal, and then erases it
    When `yes a line of some length | head -c 8000000 | quicklog seal --state state log/big.log` succeeds
    Then under a clock that races, a terminal sees a bar fill and vanish, and a pipe does not

  Scenario Outline: The time <typed> is <meant>
    When the auditor verifies with --since '<typed>'
    Then the window starts at <meant>

    Examples:
      | typed                       | meant                |
      | 2024-01-31                  | 2024-01-31T00:00:00Z |
      | 2024-01-31T12:00:00.5+01:00 | 2024-01-31T11:00:00Z |
      | 2024-01-31t12:00:00z        | 2024-01-31T12:00:00Z |
      | 2024-01-31 12:30 UTC        | 2024-01-31T12:30:00Z |
      | 2024-01-31 12:30:15 -0500   | 2024-01-31T17:30:15Z |
      | 28d                         | 672 hours ago        |
      | 2 weeks                     | 336 hours ago        |
      | 180 minutes ago             | 3 hours ago          |

  Scenario Outline: The time <typed> is refused
    When `quicklog verify --key audit.key --evidence export-1 --since '<typed>'` is run
    Then it fails with one message, which has "<cause>.*; give a date"

    Examples:
      | typed                | cause                           |
      | 01/02/2024           | ambiguous: the day or the month |
      | 2024-01-31 12:00     | ambiguous: it has no time zone  |
      | 2024-01-31T12:00:00  | ambiguous: it has no time zone  |
      | 2024-01-31 12:00 CST | ambiguous: only UTC             |
      | 12:00                | ambiguous: it has no date       |
      | 28                   | ambiguous: it has no unit       |
      | 6M                   | ambiguous: M could be           |
      | 3 months             | ambiguous: months and years     |
      | 2023-02-29           | not in the calendar             |
      | 2024-01-31T25:00:00Z | not a time                      |
      | -5d                  | not a time                      |
