@faketime
Feature: A narrowed export
  `--log` and `--since` leave out what an audit with the same options does not need. Only the
  auditor's own options narrow an audit: what the export says of itself excuses nothing.

    auth.log.3.gz   events 1-15    40 days ago
    auth.log.2      events 16-30   20 days ago
    auth.log.1.gz   events 31-45   3 days ago
    auth.log        events 46-70   today, in an open chain
    kern.log        12 lines       20 days ago

  Background:
    Given a host with this history:
      """
      Given the host's clock is 40 days behind
      And a host
      And the setting checkpoint-every is 10
      When 15 lines are logged
      And the writer stops
      And the log is rotated to auth.log.3
      And the host's clock is 20 days behind
      And 15 lines are logged
      And the writer stops
      And `seq 12 | quicklog seal --state state log/kern.log` succeeds
      And the log is rotated to auth.log.2
      And the host's clock is 3 days behind
      And 15 lines are logged
      And the writer stops
      And the log is rotated to auth.log.1
      And the host's clock is right
      And 25 lines are logged
      And the writer is killed
      And `gzip log/auth.log.1 log/auth.log.3; touch -d 2001-01-01 log/auth.log.1.gz` succeeds
      """

  @matrix @only.seal
  Scenario Outline: <options> is intact for what was asked, and for no more
    When `quicklog export --state state <options> > web1.tar` succeeds
    Then web1.tar has the logs' files <files>
    When `quicklog verify --json --key audit.key --evidence web1.tar <options>` is run
    Then the verdict is intact
    And <entries> entries are verified
    When `quicklog verify --json --key audit.key --evidence web1.tar <wider>` is run
    Then the verdict is tampered or incomplete
    And there is a note of kind narrowed

    Examples:
      | options                     | files                                          | entries | wider                   |
      | --log kern.log              | kern.log                                       | 12      | --threads 1             |
      | --since 7d                  | auth.log auth.log.1.gz kern.log                | 40      | --since 30d             |
      | --since 1d --log '*/auth.*' | auth.log                                       | 25      | --since 7d --log 'auth*' |
      | --since auth.log=30d        | auth.log auth.log.1.gz auth.log.2 kern.log     | 67      | --threads 1             |

  Scenario Outline: A signed log is narrowed too, when it is <layout>
    When the host's clock is 9 days behind
    And `quicklog init --public --state s --key-out k; mkdir l; seq 25 | quicklog seal --state s l/a` succeeds
    And the host's clock is right
    And `mv l/a l/a.1; seq 2 26 | quicklog seal --state s --checkpoint-every 10 --layout <layout> l/a` succeeds
    And `quicklog export --state s --since 1d > web1.tar` succeeds
    Then web1.tar has the logs' files a
    When `quicklog verify --json --key k --evidence web1.tar --since 1d` is run
    Then the verdict is intact
    And 25 entries are verified

    Examples:
      | layout   |
      | detached |
      | inline   |

  Scenario: Release 0.1.0 leaves out the tags of older text in a file that it sends
    When the host's clock is 9 days behind
    And `quicklog init --state s --key-out k; mkdir l; seq 2000 | quicklog seal --state s l/a; ls s/chains > old` succeeds
    And the host's clock is right
    And `seq 5 | quicklog seal --state s l/a; quicklog export --state s --since 1d --out x; rm x/chains/$(cat old)` succeeds
    And `quicklog verify --json --key k --evidence x --since 1d` is run
    Then the verdict is incomplete
    And a finding of kind no-evidence is about a
    When `rm x/narrowed; quicklog verify --json --key k --evidence x --since 1d` is run
    Then the verdict is tampered

  Scenario: The claim to be narrowed hides nothing
    When `rm log/kern.log; quicklog export --state state --log auth.log > web1.tar` succeeds
    And `quicklog verify --json --key audit.key --evidence web1.tar` is run
    Then the verdict is tampered
    And there is a finding of kind missing-file

  @only.tags @only.detached
  Scenario: A damaged log goes in with all its files
    When `sed -i 1d log/auth.log; quicklog export --state state --since 1d --log auth.log > web1.tar` succeeds
    Then web1.tar has the logs' files auth.log auth.log.1.gz auth.log.2 auth.log.3.gz
    When `quicklog verify --json --key audit.key --evidence web1.tar --since 1d --log auth.log` is run
    Then the verdict is tampered
    And 69 entries are verified

  Scenario: Files in a further directory are narrowed too
    When `mkdir old; mv log/auth.log.* old; quicklog export --state state --since 7d old > web1.tar` succeeds
    Then web1.tar has the logs' files auth.log auth.log.1.gz kern.log
    When `quicklog verify --json --key audit.key --evidence web1.tar --since 7d` is run
    Then the verdict is intact

  Scenario: A directory as PATH is searched, but selects nothing beside --log
    When `mkdir old; mv log/auth.log.* old; rm log/kern.log` succeeds
    And `quicklog verify --json --key audit.key --evidence state --log auth.log old` is run
    Then the verdict is intact
    And 70 entries are verified

  Scenario Outline: A pattern that matches no log is an error: <command>
    When `quicklog <command> --log auth.log --log kren.log` is run
    Then it fails with one message, which has "kren.log"

    Examples:
      | command                                 |
      | export --state state                    |
      | verify --key audit.key --evidence state |
