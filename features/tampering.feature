@matrix @encrypted @suites @signed
Feature: Tampering is caught and located
  In tags mode a finding names the line. In aggregate mode it names the interval between two
  checkpoints. Either way the rest still verifies, and `quicklog cat` prints it.

  Lines are numbered as events. The host below has these files and intervals:

    auth.log.2   1-10, 11-15
    auth.log.1   16-25, 26-30
    auth.log     31-40, 41-50, 51-55, then after a restart 56-65, 66-75, 76-80
    kern.log     12 lines of its own

  Background:
    Given a host with this history:
      """
      Given a host with the logs auth.log and kern.log
      And the setting checkpoint-every is 10
      And no signature ends an interval early
      When 12 lines are logged to kern.log
      And 15 lines are logged
      And the log is rotated to auth.log.2
      And 15 lines are logged
      And the log is rotated to auth.log.1
      And 25 lines are logged
      And the writer restarts
      And 25 lines are logged
      And the writer stops
      """

  Scenario: Left alone, the host is intact
    Then an audit finds every line intact

  @signed-encrypted
  Scenario Outline: <change>
    When <change>
    And the host is audited
    Then the verdict is tampered
    And a finding is of kind <kind>, or in aggregate mode changed
    And the damage is located to its line, or in aggregate mode to events <interval>
    And all other lines are verified and printed

    Examples: Lines
      | change                                  | kind                           | interval |
      | event 45 is edited                      | changed                        | 41 to 50 |
      | event 45 is made longer                 | changed                        | 41 to 50 |
      | event 45 is made shorter                | changed                        | 41 to 50 |
      | event 31 is edited                      | changed                        | 31 to 40 |
      | event 41 is made longer                 | changed                        | 41 to 50 |
      | event 50 is edited                      | changed                        | 41 to 50 |
      | event 56 is edited                      | changed                        | 56 to 65 |
      | event 80 is edited                      | changed                        | 76 to 80 |
      | event 1 is edited                       | changed                        | 1 to 10  |
      | event 20 is made shorter                | changed                        | 16 to 25 |
      | a line is inserted before event 45      | inserted                       | 41 to 50 |
      | event 45 is duplicated                  | inserted                       | 41 to 50 |
      | event 5 is replayed before event 45     | inserted                       | 41 to 50 |
      | events 45 to 45 are deleted             | missing                        | 41 to 50 |
      | events 43 to 47 are deleted             | missing                        | 41 to 50 |
      | events 48 to 52 are deleted             | missing                        | 41 to 55 |
      | events 44 and 45 change places          | changed or inserted or missing | 41 to 50 |
      | events 43 and 48 change places          | changed or inserted or missing | 41 to 50 |
      | event 45 is joined to the line after it | changed or missing             | 41 to 50 |

  Scenario: Two distant edits are two findings
    When event 35 is edited
    And event 70 is edited
    And the host is audited
    Then the verdict is tampered
    And there are 2 findings
    And 90 entries are verified in tags mode, and 72 in aggregate mode

  Scenario: A whole interval is removed, with its checkpoint
    When the interval of events 41 to 50 is removed
    And the host is audited
    Then the verdict is tampered
    And there is a finding of kind missing
    And 82 entries are verified

  Scenario: Two whole intervals change places
    When the intervals of events 56 to 65 and 66 to 75 change places
    And the host is audited
    Then the verdict is tampered
    And at least 72 entries are verified

  Scenario Outline: The log is cut <where>
    When auth.log is cut <cut>
    And the host is audited
    Then the verdict is tampered
    And a finding of kind truncated is about auth.log
    And <tags> entries are verified in tags mode, and <aggregate> in aggregate mode

    Examples:
      | where                   | cut                       | tags | aggregate |
      | by one line             | before event 80           | 91   | 87        |
      | inside a line           | in the middle of event 70 | 81   | 77        |
      | exactly at a checkpoint | before event 76           | 87   | 87        |
      | exactly at a close      | where a chain ends        | 67   | 67        |

  Scenario Outline: Whole files: <change>
    When <change>
    And the host is audited
    Then the verdict is tampered
    And there is a finding of kind <kind>
    And at least <rest> entries are verified

    Examples:
      | change                                    | kind                      | rest |
      | auth.log is deleted from the host         | missing-file              | 42   |
      | auth.log.1 is deleted from the host       | missing-file              | 77   |
      | kern.log is deleted from the host         | missing-file              | 80   |
      | auth.log is emptied on the host           | truncated or missing-file | 42   |
      | auth.log.1 is renamed to notes.txt        | missing-file              | 77   |
      | auth.log and kern.log swap names          | swapped or foreign        | 30   |
      | auth.log and auth.log.1 swap names        | swapped                   | 27   |
      | auth.log.2 is copied over auth.log.1      | missing-file or changed   | 77   |
      | kern.log is copied over auth.log.1        | foreign or swapped        | 77   |

  Scenario: A missing file is described by its log, its entries and its times
    When auth.log.1 is deleted from the host
    And the host is audited
    Then the only finding is of kind missing-file
    And it names auth.log, 15 entries and the times on either side

  Scenario: The oldest file is missing
    Retention looks the same, so this is left to the auditor, who can give --since.

    When auth.log.2 is deleted from the host
    And the host is audited
    Then the verdict is incomplete
    And the only finding is of kind oldest-missing
    And its hint mentions --since
    And 77 entries are verified

  Scenario: Text is added after the close
    When a line is added to the end of auth.log
    And the host is audited
    Then the verdict is incomplete
    And the only finding is of kind unsealed
    And every line that was logged is verified
    And cat prints only what was logged

  Scenario: All tags and control entries are stripped
    When all tags and control entries are stripped
    And the host is audited
    Then the verdict is tampered

  Scenario: A checkpoint is edited
    When the time in a checkpoint is changed
    And the host is audited
    Then the verdict is tampered
    And at least 72 entries are verified

  @only.tags
  Scenario: A stored tag is edited
    When the stored tag of event 45 is changed
    And the host is audited
    Then the verdict is tampered
    And at least 91 entries are verified

  @only.seal
  Scenario Outline: The evidence is tampered with: <change>
    Given the host exports its evidence
    When <change>
    And the export is audited
    Then the verdict is tampered
    And there is a finding of kind <kind>

    Examples:
      | change                                      | kind           |
      | a record of the exported ledger is edited   | ledger         |
      | a record of the exported ledger is deleted  | ledger         |
      | the exported ledger loses its last record   | ledger or head |
      | the exported ledger is emptied              | ledger or head |
      | the time in the exported snapshot is edited | head           |
      | the exported snapshot is emptied            | head           |
