@only.syslog-ng @only.tags @only.detached
Feature: The files in conf-examples/
  Each is loaded as it is shipped, except for what would touch the machine: /var/log and the state
  directory are the test's own, loopback stands in for system(), and files for the terminals.

  Background:
    Given a host

  Scenario: debian.conf is valid with its terminals in place
    When syslog-ng checks the example debian.conf
    Then syslog-ng has found nothing wrong

  Scenario: debian.conf makes the same files as Debian's own configuration, and seals them
    Given Debian's own configuration has logged a message of every facility and level
    When syslog-ng starts with the example debian.conf
    And a message of every facility and level arrives
    And syslog-ng stops
    Then both twins have made the same files
    And every line in the log directory is verified

  Scenario: So does Debian's own configuration, after the one-line conversion in debian.conf
    Given Debian's own configuration has logged a message of every facility and level
    And the directory news appears
    When syslog-ng starts with Debian's own configuration, converted by the command in debian.conf
    And a message of every facility and level arrives
    And syslog-ng stops
    Then both twins have made the same files
    And every line in the log directory is verified

  Scenario: per-host.conf seals a directory of logs for each sender
    When syslog-ng starts with the example per-host.conf
    And these messages arrive
      """
      <38>1 2026-03-01T08:00:00Z web1 sshd 12 - - Accepted publickey for alice
      <22>1 2026-03-01T08:00:01Z web1 postfix 13 - - connect from db2
      <38>1 2026-03-01T08:00:02Z db2 sshd 14 - - Failed password for root
      <38>1 2026-03-01T08:00:03Z db2/auth.log sshd 15 - - from a host that is named like a log
      """
    And syslog-ng stops
    Then the lines of remote/web1/mail.log are 2026-03-01T08:00:01+00:00 web1 postfix[13]: connect from db2
    And the mode of log/remote/db2 is 750
    And the mode of log/remote/db2/auth.log is 640
    And every line in the log directory is verified
    When the first byte of remote/db2/auth.log is changed
    And the auditor verifies
    Then the verdict is tampered
    And 3 entries are verified

  Scenario: auditd-plugin.conf seals auditd's events, and follows a rotation
    auditd itself would take over the kernel's audit socket, so the test plays its part: it starts
    the plugin with a socket as its input, and hands on SIGHUP and SIGTERM.

    Given the directory audit appears
    When the plugin in auditd-plugin.conf is started
    And auditd dispatches 3 events
    Then audit/sealed.log comes to hold 3 lines
    When audit/sealed.log is renamed to audit/sealed.log.1
    And auditd hands on SIGHUP
    And auditd dispatches 2 events
    Then audit/sealed.log comes to hold 2 lines
    When auditd stops its plugin
    Then cat prints the events that auditd dispatched
