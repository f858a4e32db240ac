@daemon
Feature: One crash is one thing to accept
  A power loss never reads as a rollback, since a snapshot first syncs what it shows. Its findings
  share one id, however many logs were open, and the restart does not change that id.
  power-loss.feature describes how the power is cut.

  Background:
    Given a host with the logs auth.log, kern.log and mail.log
    And the setting fsync-interval is 3600
    And what the host syncs is recorded
    When each log gets 5 lines

  @matrix @only.syslog-ng
  Scenario Outline: The power fails just after an anchored audit of <source>
    When the kernel writes everything to the disk
    And each log gets 5 lines
    And an anchored audit of <source> is intact
    And each log gets 2 lines
    And the power fails, and all that was not synced is lost
    And the anchored audit is run
    Then the verdict is incomplete
    And the kinds of finding are power-loss
    And at least 30 entries are verified
    When the auditor accepts the findings
    And each log gets 3 lines
    And the anchored audit is run with the accepted findings
    Then the verdict is intact

    Examples:
      | source         |
      | an export      |
      | the live state |

  Scenario: The audited chains had never been synced
    When an anchored audit of an export is intact
    And the power fails, and all that was not synced is lost
    And the anchored audit is run
    Then the kinds of finding are power-loss
    And 15 entries are verified

  @matrix @only.syslog-ng
  Scenario Outline: The id is the same after the restart, when <what>
    When the power fails, and all that was written is kept
    And `<command>` succeeds
    And the host is audited
    Then the verdict is incomplete
    And the findings are about 3 logs, and have one id
    When the auditor accepts the findings
    And each log gets 3 lines
    And the host is audited
    Then the findings have the id that was accepted
    When the auditor verifies against the accepted findings
    Then the verdict is intact

    Examples:
      | what                            | command                                                 |
      | nothing was lost                | true                                                    |
      | the last line is torn           | printf 'sshd[1]: half a li' >> log/auth.log             |
      | each log's last line is torn    | for log in log/*; do printf 'half a li' >> $log; done   |

  Scenario: The id excuses neither other text nor the next crash
    When the power fails, and all that was written is kept
    And `printf 'sshd[1]: half a li' >> log/kern.log` succeeds
    And the auditor verifies
    Then accepting the findings makes the logs intact
    When `cp log/kern.log true; printf ne >> log/kern.log` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete
    When `cat true > log/kern.log` succeeds
    And what the host syncs is recorded
    And each log gets 3 lines
    And the power fails, and all that was written is kept
    And the auditor verifies against the accepted findings
    Then the verdict is incomplete
    And the findings are about 3 logs, and have one id

  Scenario: The text gives the id once, and a watch tells each finding once
    When the power fails, and all that was written is kept
    And the auditor verifies
    Then the text report gives their id once, and says that it stands for all
    When `quicklog verify --key audit.key --evidence state | grep 'id for --accept' > accepted` succeeds
    And the auditor verifies against the accepted findings
    Then the verdict is intact
    When the auditor verifies
    Then a watch of 2 looks tells each of those findings once

  @chromium
  Scenario: So does the page
    When the power fails, and all that was written is kept
    And the auditor opens the report
    Then the page agrees with the JSON report
    And the page gives their id once, and says that it stands for all
