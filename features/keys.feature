Feature: The audit key
  A key file is short text with a checksum. It survives being mailed or retyped, and a mistake in
  it is one clear error, never an alarm.

  Background:
    Given a host with this history:
      """
      Given a host
      When 5 lines are logged
      And the writer stops
      And the host exports its evidence
      """

  Scenario Outline: A key still works with <treatment>
    When the key is saved with <treatment>
    Then an audit finds every line intact

    Examples:
      | treatment                        |
      | CRLF line ends                   |
      | a byte order mark                |
      | capital letters                  |
      | no spaces among its digits       |
      | hyphens among its digits         |
      | indentation and trailing spaces  |
      | tabs for spaces                  |
      | blank lines and comments         |
      | no last newline                  |
      | all that a mail program may do   |

  Scenario Outline: A key with <mistake> is refused
    When the key is saved with <mistake>
    And `quicklog verify --key audit.key --evidence export-1` is run
    Then it fails with one message, which has "audit.key"
    When `quicklog verify --json --key audit.key --evidence export-1` is run
    Then the verdict is error
    And its JSON has
      | member | value |
      | error  | "key" |
    And no digits of the key are shown

    Examples:
      | mistake                           |
      | a wrong digit in the key          |
      | a wrong digit in the installation |
      | a digit left out                  |
      | a wrong host name                 |
      | no checksum                       |
      | nothing in it                     |

  @matrix
  Scenario Outline: The key of <whom> is one clear error
    Given `quicklog init --state other --key-out other.key --host <host>` succeeds
    When `quicklog verify --key other.key --evidence export-1` is run
    Then it fails with one message, which has "web1.example.org"
    When `quicklog cat --key other.key --evidence state` is run
    Then it fails with one message, which has "key"

    Examples:
      | whom                 | host             |
      | another host         | web2.example.org |
      | another installation | web1.example.org |

  Scenario: Using the key on the host itself draws a warning
    When `quicklog verify --key audit.key --evidence state` succeeds
    Then its standard error has "warning"
    When `quicklog cat --key audit.key --evidence state` succeeds
    Then its standard error has "warning"
    When `quicklog verify --key audit.key --evidence export-1` succeeds
    Then its standard error is empty

  Scenario: A key can come through a pipe, and so never touch the disk
    When `cat audit.key | quicklog verify --key /dev/stdin --evidence export-1` succeeds
    Then its output starts with "intact"

  Scenario Outline: <file> is not a key
    When `quicklog verify --key <file> --evidence export-1` is run
    Then it fails with one message, which has "<file>"

    Examples:
      | file             |
      | no-such.key      |
      | log/auth.log     |
      | state/ledger.key |
      | /dev/zero        |
