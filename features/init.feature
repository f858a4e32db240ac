Feature: quicklog init
  Makes the state directory, which stays on the host, and the audit key, which must leave it.

  Scenario: A new installation
    When `umask 0; quicklog init --state state --key-out audit.key --host web1` succeeds
    Then its output has "Move the audit key off this host"
    And the mode of audit.key is 600
    And the mode of state is 700
    And the key file is under 400 bytes of plain text, with the checksum of the format
    When `quicklog verify --json --key audit.key --evidence state` is run
    Then the only finding is of kind no-logs
    When `echo one | quicklog seal --state state log/auth.log` succeeds
    And `quicklog verify --json --key audit.key --evidence state` succeeds
    Then its JSON has
      | member  | value    |
      | verdict | "intact" |
      | entries | 1        |
      | host    | "web1"   |

  Scenario: The host's name is the machine's, unless one is given
    When `quicklog init --json --state state --key-out audit.key` succeeds
    Then the key names this machine
    And its standard error has "Move the audit key off this host"

  Scenario: Two installations share nothing
    When `quicklog init --state one --key-out one.key --host web1` succeeds
    And `quicklog init --state two --key-out two.key --host web1` succeeds
    Then one.key and two.key differ in their installation and their key

  Scenario: State is never overwritten
    Given a host
    And the host's files are noted
    When `quicklog init --state state --key-out new.key` is run
    Then it fails with one message, which has "--replace"
    And the host's files are as noted

  Scenario: A key is never overwritten
    Given a host
    And the host's files are noted
    When `quicklog init --state new --key-out audit.key` is run
    Then it fails with one message, which has "audit.key"
    And the host's files are as noted

  Scenario Outline: A failed init leaves nothing behind: <options>
    When `quicklog init --state state <options>` is run
    Then it fails with one message, which has "<cause>"
    And nothing exists at state
    And nothing exists at audit.key

    Examples:
      | options                                    | cause        |
      | --host web1                                | --key-out    |
      | --key-out no/such/audit.key                | no/such      |
      | --key-out audit.key --host 'two words'     | host         |
      | --key-out audit.key --owner no-such-person | no-such-person |
      | --key-out state/audit.key                  | state        |

  @root
  Scenario: The state can belong to the daemon's user
    When `quicklog init --state state --key-out audit.key --owner nobody` succeeds
    And `echo hello | quicklog seal --state state log/auth.log` succeeds
    And `find state ! -user nobody` succeeds
    Then its output is empty
    When `stat -c %U audit.key` succeeds
    Then its output has "root"
    When `quicklog init --state state --key-out new.key --replace` succeeds
    And `find state ! -user nobody` succeeds
    Then its output is empty

  Scenario: --replace moves the old state aside, where it still verifies with the old key
    Given a host
    When 5 lines are logged
    And `quicklog init --replace --state state --key-out new.key` is run
    Then it fails with one message, which has "writer"
    When the writer stops
    And `quicklog init --replace --json --state state --key-out new.key` succeeds
    Then the state that was moved aside verifies 5 entries with the old key
    When `echo hello | quicklog seal --state state log/auth.log` succeeds
    And `quicklog cat --key new.key --evidence state` succeeds
    Then its output is
      """
      hello
      """
