Feature: Help
  Every command has `--help` and a man page, and the two list the same options.

  Scenario Outline: quicklog <command>
    When `quicklog --help` succeeds
    Then its output has "  <command> "
    When `quicklog <command> --help` succeeds
    Then its output starts with "Usage: quicklog <command> "
    And the installed man page quicklog-<command>(1) names each of its options

    Examples:
      | command |
      | init    |
      | seal    |
      | verify  |
      | cat     |
      | watch   |
      | export  |
      | status  |
      | tree    |
      | prune   |
      | extract |
      | key     |

  Scenario: The overview has a man page too
    When `quicklog --help` succeeds
    Then the installed man page quicklog(1) names each of its commands

  Scenario: The version names the AES back end
    When `QUICKLOG_BACKEND=evp quicklog --version` succeeds
    Then its output starts with "quicklog "
    And its output has "evp"

  Scenario: No command is a usage error
    When `quicklog` is run
    Then it exits with 2
    And its standard error has "Usage:"

  Scenario: An unknown command is named
    When `quicklog verfy` is run
    Then it fails with one message, which has "verfy"

  Scenario: The command runs where no syslog daemon is installed
    When `ldd "$(command -v quicklog)"` succeeds
    Then its output has "libquicklog"
    And it lists no library of a syslog daemon

  Scenario Outline: An argument that would be misread is refused: <command>
    Given a host
    And the host's files are noted
    When `echo one | quicklog <command>` is run
    Then it exits with 2
    And its standard error has "<cause>"
    And the host's files are as noted

    Examples:
      | command                            | cause              |
      | export --out --state state         | needs a value      |
      | init --state new --key-out -       | does not stand for |
      | init --state new --key new.key     | --key-out in full  |
      | export --stat=state --out new      | --state in full    |
      | seal --state state audit.key       | is an audit key    |
      | seal --state state log/            | names a directory  |
