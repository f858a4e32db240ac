@only.syslog-ng @only.tags @only.detached @chromium
Feature: Reports on streams
  The text, the JSON and the page show a collector's streams as they show a host's logs.

  Scenario Outline: A message that was changed in <mode> mode
    Given the collector runs syslog-ng
    And the sender runs syslog-ng and tags in <mode> mode for the collector
    And the sender tags with name("uplink")
    And the sender tags with checkpoint-every(3)
    And the sender tags with metronome(3600)
    When the fleet starts
    And the sender logs 12 messages
    And the collector has received them
    And the sender restarts
    And the sender logs 2 messages
    And the fleet delivers everything and stops
    And event 5 is changed in the collector's file
    And the auditor makes all three reports on the collector's file
    Then the verdict is tampered
    And the page agrees with the JSON report
    And finding 1 shows the events "<lines>"
    And the stream uplink is drawn as sealed, restarted and damaged, and has 2 chains
    And the text says how far the stream uplink is proven

    Examples:
      | mode      | lines             |
      | tags      | 4 (5) 6 7         |
      | aggregate | 3 (4) (5) (6) 7 8 |
