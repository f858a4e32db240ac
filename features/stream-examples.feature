@only.syslog-ng @only.tags @only.detached
Feature: The files in conf-examples/ for streams
  Each is loaded as it is shipped, except that its ports and directories are the test's own.

  Scenario: A sender, a relay and a collector that verifies and seals
    Given the collector runs syslog-ng
    And the relay runs syslog-ng and tags in tags mode for the collector
    And the sender runs syslog-ng and tags in tags mode for the relay
    And the collector has a state directory
    And the sender is enrolled at the collector
    And the relay is enrolled at the collector
    And the collector uses the example stream-collector.conf
    And the relay uses the example stream-relay.conf
    And the sender uses the example stream-sender.conf
    When the fleet starts
    And the sender logs 20 messages on its local socket
    And the sender logs hostile, binary and over-long texts
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And each message at the collector has the parameters seal and seal2
    And the collector's only log is remote/tagged.log
    And the collector's own seals are intact

  Scenario: The collector's example keeps events and suspects in files of their own
    Given the collector runs syslog-ng
    And the collector has a state directory
    And the sender runs syslog-ng and tags in tags mode for the collector
    And the sender tags with metronome(1)
    And the sender is enrolled at the collector
    And the collector uses the example stream-collector.conf
    And the collector's configuration has max-silence(1) after gap-timeout(30)
    When the fleet starts
    And the collector comes to hold 1 more checkpoints of the sender
    And the sender is killed
    And the collector logs 1 messages
    Then the collector's log alerts/suspect.log comes to hold "unsealed 127.0.0.1 vault sshd[812]: vault event 1"
    And the collector's log alerts/events.log comes to hold " silent "
    And the collector's file holds no event

  Scenario: An rsyslog collector
    Given the collector runs rsyslog
    And the sender runs syslog-ng and tags in tags mode for the collector
    And the collector uses the example rsyslog-stream-collector.conf
    And the sender uses the example stream-sender.conf
    When the fleet starts
    And the sender logs 20 messages on its local socket
    And the sender logs hostile, binary and over-long texts
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
