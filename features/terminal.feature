@only.seal
Feature: Nothing from a log can drive the auditor's terminal
  Anyone who can log chooses text, and an intruder chooses file names too. Control and direction
  characters in them are shown as \xNN.

  Background:
    Given a host
    And a log whose name, text and export challenge are full of terminal controls

  Scenario Outline: quicklog <command>
    When "quicklog <command>" is run on a terminal
    Then it exits with <code>
    And the terminal shows the escaped text, and gets no control character

    Examples: Of an export in which one log was edited and a stray file planted
      | command                                                | code |
      | verify --key audit.key --evidence export-1             | 1    |
      | verify --json --key audit.key --evidence export-1      | 1    |
      | cat --key audit.key --evidence export-1                | 1    |
      | tree --evidence export-1                               | 0    |
      | tree --json --evidence export-1                        | 0    |

  Scenario: An error that quotes a name
    When verify is run on a terminal with such a name for its key
    Then it exits with 2
    And the terminal shows the escaped text, and gets no control character

  Scenario Outline: A ledger whose host name was replaced: quicklog <command>
    When the host name in the exported ledger is replaced by terminal controls
    And "quicklog <command>" is run on a terminal
    Then the terminal gets no control character

    Examples:
      | command                                    |
      | verify --key audit.key --evidence export-1 |
      | status --evidence export-1                 |
      | tree --evidence export-1                   |

  Scenario: Through a pipe, cat is exact
    Then cat prints the controls unchanged from the host
