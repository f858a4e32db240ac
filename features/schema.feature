Feature: The report's JSON Schema
  It is installed with the command. Every report that any scenario reads is validated against it.

  Background:
    Given a host with this history:
      """
      Given a host
      When 5 lines are logged
      And the writer stops
      And event 2 is edited
      """

  Scenario: cat's report has the same form
    When `quicklog cat --json --key audit.key --evidence state 2>&1 >/dev/null` is run
    Then the verdict is tampered

  Scenario Outline: It refuses a report with <fault>
    When the auditor verifies
    Then the published schema takes the report, but not with <member> set to <value>

    Examples:
      | fault                   | member           | value        |
      | intact beside a finding | verdict          | "intact"     |
      | too mild a verdict      | verdict          | "incomplete" |
      | tampered for no reason  | findings         | []           |
      | a line numbered from 0  | findings.0.line  | 0            |
      | a time as a number      | findings.0.after | 1700000000   |
      | no next step            | findings.0.hint  | null         |
      | a count as text         | logs.0.entries   | "4"          |
