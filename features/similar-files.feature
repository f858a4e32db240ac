Feature: Honest files that are alike raise no alarm
  `tampered` needs a contradiction. While every sealed entry is found, no further file is one, and
  files that start alike are told apart by all that they hold.

  Background:
    Given a host

  @matrix @only.seal @only.tags @faketime
  Scenario Outline: A log starts with <what>, and is rotated twice with create and compress
    Given logrotate has "create, compress", and no script
    When `printf '<text>' | quicklog seal --state state log/auth.log` succeeds
    And logrotate runs
    And logrotate runs
    And the host is audited
    Then the verdict is intact
    When `printf '<text>' | quicklog seal --state state log/auth.log` succeeds
    And logrotate runs
    And logrotate runs
    And the host is audited
    Then the verdict is intact
    And <entries> entries are verified

    Examples:
      | what                 | text         | entries |
      | a blank line         | \none\ntwo\n | 6       |
      | its only, blank line | \n           | 2       |
      | a bare CR            | \r\none\n    | 4       |

  Scenario Outline: An admin keeps `<command>` beside the log
    When 300 lines are sealed today
    And `cd log; <command> > <name>` succeeds
    Then an audit finds every line intact
    And a note of kind not-covered is about <name>

    Examples:
      | command                       | name            |
      | tail -100 auth.log            | auth.log.tail   |
      | grep -v 0007 auth.log         | auth.log.short  |
      | sed s/192.0.2.7/x/ auth.log   | auth.log-masked |
      | sort -r auth.log              | auth.log_sorted |
      | tail -100 auth.log \| gzip    | auth.log.end.gz |

  Scenario: Under a rotation's name, such a file is unsealed text and no more
    When 300 lines are sealed today
    And `tail -100 log/auth.log > log/auth.log.100` succeeds
    And the host is audited
    Then the verdict is incomplete
    And the findings are
      | kind     | file         |
      | unsealed | auth.log.100 |
    And accepting the findings makes the logs intact

  Scenario Outline: Rotations from before the installation hold <what>
    When `cd log; <command> > auth.log.1; <command> | gzip > auth.log.2.gz` succeeds
    And `seq 100 | quicklog seal --state state log/auth.log` succeeds
    And the host is audited
    Then the verdict is intact
    And a note of kind adopted is about auth.log.1
    And 100 entries are verified

    Examples:
      | what                  | command   |
      | nearly the same lines | seq 2 101 |
      | those lines and more  | seq 120   |

  Scenario Outline: After the first audit, `<command>` makes such a host <verdict>
    When `cd log; seq 2 101 > auth.log.1; seq 3 102 | gzip > auth.log.2.gz; touch -d '1 week ago' *.gz` succeeds
    And `seq 100 | quicklog seal --state state log/auth.log` succeeds
    And `quicklog verify --key audit.key --evidence state` succeeds
    And `cd log; <command>` succeeds
    And the host is audited
    Then the verdict is <verdict>
    And the kinds of finding are <kinds>

    Examples:
      | command                                                | verdict    | kinds                     |
      | mv auth.log.2.gz auth.log.3.gz; xz auth.log.1          | intact     | none                      |
      | rm auth.log.2.gz                                       | intact     | none                      |
      | rm auth.log.1                                          | incomplete | adopted-missing           |
      | sed -i 50d auth.log.1                                  | incomplete | adopted-missing, unsealed |
      | echo forged \| gzip >> auth.log.2.gz                   | incomplete | unsealed                  |
      | seq 4 103 > auth.log.3                                 | incomplete | unsealed                  |
