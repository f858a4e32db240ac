@only.seal @faketime
Feature: No other text may stand under a log's names
  Whoever reads `auth.log*` must read what was sealed. An intruder can keep the true file where an
  audit finds it and a person does not, and put a doctored one in its place. So any file that is
  named as a rotation and is neither sealed, a copy nor adopted is a finding, whatever it resembles.
  And the report names every file that it verified.

    auth.log.1   events 1-3000      3 days ago
    auth.log     events 3001-3020   2 days ago

  Background:
    Given a host with this history:
      """
      Given the host's clock is 3 days behind
      And a host
      When 3000 lines are sealed 3 days ago
      And auth.log is renamed to auth.log.1
      And 20 lines are sealed 2 days ago
      And the host's clock is right
      """

  @matrix
  Scenario: The true rotation is hidden, and a doctored one is padded until it no longer looks like it
    When `cd log; gzip < auth.log.1 > auth-0.log.gz` succeeds
    And `cd log; { zcat auth-0.log.gz | grep -v 'event 0007'; yes '' | head -n 3100; } > auth.log.1` succeeds
    And the host is audited
    Then the verdict is incomplete
    And the findings are
      | kind     | file       |
      | unsealed | auth.log.1 |
    And there is no note of kind not-covered
    And a note of kind unusual-name is about auth-0.log.gz
    And every line that was logged is verified

  Scenario Outline: The true rotation becomes <hidden>, and <name> gets <what>
    When `cd log; mv auth.log.1 <hidden>; { <command>; } < <hidden> > <name>` succeeds
    And the host is audited
    Then the verdict is incomplete
    And the findings are
      | kind     | file   |
      | unsealed | <name> |
    And the verified files of auth.log are <hidden>, auth.log

    Examples:
      | hidden       | name              | what                  | command                  |
      | auth.0.log   | auth.log.1        | one line less         | sed 7d                   |
      | auth.log.bak | auth.log.1        | another first line    | sed 1s/sshd/cron/        |
      | auth-0.log   | auth.log.1        | every line reworded   | tr a-z A-Z               |
      | auth-0.log   | auth.log.1        | all of it and more    | cat; echo forged         |
      | auth-0.log   | auth.log.1        | its end               | tail -n 100              |
      | auth.log.9   | auth.log.1.gz     | a doctored archive    | sed 7d \| gzip           |
      | auth.log.9   | auth.log-20240131 | text that is not like | echo nothing happened    |

  Scenario Outline: The doctored file is sealed as a log of its own, named <name>
    When `cd log; gzip < auth.log.1 > auth-0.log.gz; rm auth.log.1` succeeds
    And `zcat log/auth-0.log.gz | sed 7d | quicklog seal --state state log/<name>` succeeds
    And the host is audited
    Then the verdict is incomplete
    And the only finding is of kind lookalike
    And the finding is about the log <name>
    When the auditor verifies with --log auth.log
    Then the only finding is of kind lookalike

    Examples:
      | name              |
      | auth.log.1        |
      | auth.log-20240131 |
      | auth.1.log        |
      | auth.log.2.gz     |

  Scenario: A log that really has such a name is accepted once, and may then grow
    When `echo one | quicklog seal --state state log/auth.log.7` succeeds
    And the auditor verifies
    Then accepting the findings makes the logs intact
    When `echo two | quicklog seal --state state log/auth.log.7` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is intact
    When `echo one | quicklog seal --state state log/auth.log.8` succeeds
    And the auditor verifies against the accepted findings
    Then the only finding is of kind lookalike

  Scenario: A log whose name adds a word is no lookalike
    When `echo one | quicklog seal --state state log/auth.log.err` succeeds
    And the host is audited
    Then the verdict is intact
    And 3021 entries are verified

  Scenario Outline: The live log becomes <hidden>, and a doctored copy is sealed in its place
    Nothing sealed has changed, and nothing is promised about what is sealed after a break-in. But
    the report shows where the true text is, and that today's auth.log is no older than today.

    When `cd log; <pack> < auth.log > <hidden>; rm auth.log` succeeds
    And `zcat -f log/<hidden> | sed 7d | quicklog seal --state state log/auth.log` succeeds
    And the auditor verifies
    Then the verdict is intact
    And the verified files of auth.log are
      | file       | days ago | entries | unusual   |
      | auth.log.1 | 3        | 3000    | no        |
      | <hidden>   | 2        | 20      | <unusual> |
      | auth.log   | 0        | 19      | no        |
    And the text report lists the same files
    And only the unusual files have a note of kind unusual-name, which cat shows too

    Examples:
      | hidden        | pack | unusual |
      | auth-0.log.gz | gzip | yes     |
      | auth.0.log    | cat  | yes     |
      | auth.log.0    | cat  | no      |

  @chromium
  Scenario: The page lists the files too
    When auth.log.1 is renamed to auth-0.log
    And the auditor opens the report
    Then the verified files of auth.log are auth-0.log, auth.log
    And the page lists the same files
