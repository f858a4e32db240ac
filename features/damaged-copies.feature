@matrix @only.seal
Feature: Copies that were damaged innocently
  An editor or a file transfer can change a log without ill will. The log is then not intact, and
  one finding names the cause, so that the auditor can fetch a faithful copy.

  Background:
    Given a host
    And the setting checkpoint-every is 10

  Scenario Outline: A log that was saved with <conversion>
    When 25 lines are logged
    And the writer restarts
    And 25 lines are logged
    And the writer stops
    And auth.log is saved with <conversion>
    And the host is audited
    Then the verdict is tampered
    And the only finding is of kind converted
    And its message mentions <cause>

    Examples:
      | conversion        | cause                  |
      | CRLF line ends    | CRLF or line ends      |
      | a byte order mark | BOM or byte order mark or byte-order mark |
      | no last newline   | newline                |

  @only.detached
  Scenario: A log of CRLF lines that was saved with LF line ends
    When 25 lines with CRLF are logged
    And the writer stops
    And auth.log is saved with LF line ends
    And the host is audited
    Then the verdict is tampered
    And the only finding is of kind converted

  Scenario: A conversion does not hide an edit
    When 25 lines are logged
    And the writer stops
    And event 15 is edited
    And auth.log is saved with CRLF line ends
    And the host is audited
    Then the verdict is tampered
    And there is a finding of kind changed
