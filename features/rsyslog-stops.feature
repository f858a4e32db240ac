@matrix @rsyslog @every-writer @only.tags @only.detached
Feature: rsyslog under stress: slow disks, failing logs and stops
  At a stop rsyslog gives a queue 1.5 seconds, and then discards what is left. The modules must not
  use up that time, and must count what they cannot seal. rsyslog.feature explains SEALED(…).

  Background:
    Given a host
    And rsyslog has the statement global(action.reportSuspension="on")
    And rsyslog has the statement template(name="by-host" type="string" string="/var/log/%hostname%.log")

  Scenario: Many new logs on a slow disk, and a stop with rsyslog's own timeouts
    New chains share their syncs, and no message waits for one.

    Given rsyslog keeps its default timeouts
    And the logs auth.log, whose syncs take 300 ms
    And rsyslog has the rule SEALED(dynaFile="by-host")
    When rsyslogd starts
    And rsyslogd reads 10 messages from each of 100 senders in turn
    And the writer stops
    Then each sender's log is intact, with its 10 lines

  @only.omquicklog
  Scenario: With unlimited retries a failing action is suspended, and resumes in order
    Given rsyslog has the rule SEALED(file="/var/log/later/a.log" createDirs="off")
    When rsyslogd starts
    And rsyslogd reads 5000 numbered messages
    Then rsyslogd comes to say suspended
    When the directory later appears
    Then rsyslogd comes to write 5000 lines to later/a.log
    And the 5000 numbered messages that rsyslogd read are verified in order

  @only.omquicklog
  Scenario Outline: At a stop, a suspended action leaves its messages to a queue that is saved
    The batch that met the failure is lost, and counted.

    Given rsyslog has the rule SEALED(file="/var/log/later/a.log" createDirs="off" queue.type="linkedList" queue.size="9000" queue.dequeueBatchSize="<batch>" queue.filename="q" queue.spoolDirectory="/var/log" queue.saveOnShutdown="on")
    When rsyslogd starts
    And rsyslogd reads 2000 numbered messages
    Then rsyslogd comes to say suspended
    When the writer stops
    And the directory later appears
    And rsyslogd starts
    Then each of the 2000 messages comes to be verified, but for 1 to <batch> that are counted as dropped

    Examples:
      | batch |
      | 1     |
      | 100   |

  @only.omquicklog
  Scenario: With drainAtStop, a queue in memory is counted, and its other logs lose nothing
    Given rsyslog keeps its default timeouts
    And rsyslog has the rule SEALED(file="/var/log/later/a.log" createDirs="off" drainAtStop="on")
    And rsyslog has the rule SEALED(file="/var/log/b.log")
    When rsyslogd starts
    And rsyslogd reads 3000 numbered messages
    Then rsyslogd comes to say suspended
    When the writer stops
    And the auditor verifies
    Then 3000 entries are verified
    And the ledger counts 3000 drops

  @only.omquicklog
  Scenario Outline: A dynaFile path that cannot be opened does not hold up the others
    omfile would discard its messages. Here they have the backlog, and the rest are counted.

    Given the setting backlog is 2
    And `<obstacle>` succeeds
    And rsyslog has the rule SEALED(dynaFile="by-host" queue.type="linkedList" queue.dequeueBatchSize="4")
    When rsyslogd starts
    And rsyslogd reads 20 messages from each of 2 senders in turn
    Then rsyslogd comes to write 20 lines to sender1.log
    When `rm -d log/sender0.log` succeeds
    Then rsyslogd comes to write 2 lines to sender0.log
    When the writer stops
    Then the ledger counts 18 drops

    Examples:
      | obstacle                          |
      | mkdir log/sender0.log             |
      | ln -s sender0.log log/sender0.log |

  @only.omquicklog
  Scenario: A failing disk suspends a dynaFile action, which then drops nothing
    Given the setting backlog is 2
    And rsyslog has the rule SEALED(dynaFile="by-host" queue.type="linkedList" queue.dequeueBatchSize="4")
    And the logs auth.log, whose syncs take 0 ms
    When rsyslogd starts
    And writes begin to fail
    And rsyslogd reads 20 messages from each of 2 senders in turn
    Then rsyslogd comes to say suspended
    When writes work again
    Then rsyslogd comes to write 20 lines to sender1.log
    And each sender's log is intact, with its 20 lines
