@only.syslog-ng @only.tags @only.detached
Feature: Tagged messages reach a collector's file intact, through either daemon
  Every machine is a real daemon on loopback. Relays and collectors keep their daemon's default
  limits and escaping. A sender that stops cleanly sends its close, so all can be verified at once.

  Scenario Outline: From <sender> to <collector>, in <mode> mode
    Given the collector runs <collector>
    And the sender runs <sender> and tags in <mode> mode for the collector
    When the fleet starts
    And the sender logs 50 messages on its local socket
    And the sender logs hostile, binary and over-long texts
    And the sender logs 600 messages on each of 4 connections at once
    And the fleet delivers everything and stops
    Then the collector holds everything, intact

    Examples:
      | sender    | collector | mode      |
      | syslog-ng | syslog-ng | tags      |
      | syslog-ng | syslog-ng | aggregate |
      | syslog-ng | rsyslog   | tags      |
      | syslog-ng | rsyslog   | aggregate |
      | rsyslog   | syslog-ng | tags      |
      | rsyslog   | syslog-ng | aggregate |
      | rsyslog   | rsyslog   | tags      |
      | rsyslog   | rsyslog   | aggregate |

  Scenario Outline: Odd fields from <sender> raise no alarm, through <relay> to <collector>
    Given the collector runs <collector>
    And the relay runs <relay> and forwards to the collector
    And the relay has a disk queue
    And the sender runs <sender> and tags in tags mode for the relay
    And the sender has a disk queue
    When the fleet starts
    And the sender logs messages with odd fields, over TCP and on its local socket
    And the fleet delivers everything and stops
    Then the collector holds the number of each odd message once
    And every message in the collector's file is intact

    Examples:
      | sender    | relay     | collector |
      | syslog-ng | syslog-ng | rsyslog   |
      | syslog-ng | rsyslog   | syslog-ng |
      | rsyslog   | syslog-ng | rsyslog   |
      | rsyslog   | rsyslog   | syslog-ng |

  Scenario Outline: A <relay> relay that tags again keeps the first seal
    Given the collector runs <collector>
    And the relay runs <relay> and tags in <relay mode> mode for the collector
    And the sender runs <sender> and tags in <mode> mode for the relay
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the sender logs 50 messages on its local socket
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And each message at the collector has the parameters seal and seal2

    Examples:
      | sender    | mode      | relay     | relay mode | collector |
      | syslog-ng | tags      | syslog-ng | aggregate  | rsyslog   |
      | syslog-ng | aggregate | syslog-ng | tags       | syslog-ng |
      | syslog-ng | tags      | rsyslog   | aggregate  | syslog-ng |
      | rsyslog   | aggregate | syslog-ng | tags       | rsyslog   |
      | rsyslog   | tags      | rsyslog   | tags       | rsyslog   |

  Scenario Outline: Two senders share a file
    Given the collector runs <collector>
    And the sender runs <sender> and tags in tags mode for the collector
    And the second sender runs <second> and tags in aggregate mode for the collector
    When the fleet starts
    And the sender logs 500 messages
    And the second sender logs 500 messages
    And the sender logs 500 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact

    Examples:
      | sender    | second    | collector |
      | syslog-ng | syslog-ng | rsyslog   |
      | rsyslog   | syslog-ng | syslog-ng |

  Scenario Outline: <sender> in <mode> mode goes on after a restart and a kill
    Given the collector runs syslog-ng
    And the sender runs <sender> and tags in <mode> mode for the collector
    When the fleet starts
    And the sender logs 20 messages
    And the collector has received them
    And the sender restarts
    And the sender logs 20 messages
    And the collector has received them
    And the sender is killed
    And the sender starts
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact

    Examples:
      | sender    | mode      |
      | syslog-ng | tags      |
      | syslog-ng | aggregate |
      | rsyslog   | aggregate |

  Scenario Outline: A kill of <sender> under load can lose messages, but nothing looks forged
    Given the collector runs rsyslog
    And the sender runs <sender> and tags in tags mode for the collector
    When the fleet starts
    And the sender is killed in the middle of a flood
    And the sender starts
    And the sender logs 20 messages
    And the fleet delivers the last of them and stops
    And the auditor checks the collector's file
    Then every message that arrived is verified, and none is called tampered

    Examples:
      | sender    |
      | syslog-ng |
      | rsyslog   |

  Scenario Outline: The disk queue of <sender> outlasts an outage and a restart
    Given the collector runs rsyslog
    And the sender runs <sender> and tags in aggregate mode for the collector
    And the sender has a disk queue
    When the sender starts
    And the sender logs 100 messages on its local socket
    And the sender logs hostile, binary and over-long texts
    And the sender has read them
    And the sender restarts
    And the collector starts
    And the fleet delivers everything and stops
    Then the collector holds each text, some perhaps twice
    And every message in the collector's file is intact

    Examples:
      | sender    |
      | syslog-ng |
      | rsyslog   |

  Scenario Outline: The metronome of an idle <sender> proves its last messages
    Given the collector runs rsyslog
    And the sender runs <sender> and tags in aggregate mode for the collector
    And the sender tags with metronome(1)
    When the fleet starts
    And the sender logs 5 messages
    And the collector has received them
    And the collector comes to hold 2 more checkpoints of the sender
    Then the collector holds everything, intact

    Examples:
      | sender    |
      | syslog-ng |
      | rsyslog   |
