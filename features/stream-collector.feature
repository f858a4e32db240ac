@only.syslog-ng @only.tags @only.detached
Feature: The quicklog-verify() parser in a syslog-ng collector
  It gives each message a verdict, and sends events down the rest of its path. The collector's file
  is written before it, and is audited as ever.

  Background:
    Given the collector runs syslog-ng
    And the collector verifies with gap-timeout(1)

  Scenario Outline: Honest messages from <sender> in <mode> mode are <verdict>, through a reload and restarts
    Given the sender runs <sender> and tags in <mode> mode for the collector
    And the sender is enrolled at the collector
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the sender logs 20 messages on its local socket
    And the collector has received them
    And the collector reloads
    And the sender logs 20 messages
    And the collector has received them
    And the collector restarts
    And the sender has connected again
    And the sender logs 20 messages
    And the collector has received them
    And the sender restarts
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector has called every message <verdict>, from web1
    And the collector has had no event
    And the collector holds everything, intact

    Examples:
      | sender    | mode      | verdict |
      | syslog-ng | tags      | intact  |
      | syslog-ng | aggregate | pending |

  Scenario: Odd fields raise no alarm, and the parser changes nothing that is written
    Given the sender runs syslog-ng and tags in tags mode for the collector
    And the sender is enrolled at the collector
    And the collector also writes a copy of its file after the parser
    When the fleet starts
    And the sender logs messages with odd fields, over TCP and on its local socket
    And the fleet delivers everything and stops
    Then the collector has called every message intact, from web1
    And the collector's copy equals its file

  Scenario: Each kind of stranger gets its verdict
    Given the sender runs syslog-ng and tags in tags mode for the collector
    And the second sender runs syslog-ng and tags in tags mode for the collector
    And the sender is enrolled at the collector
    When the fleet starts
    And the sender logs 1 messages
    And the second sender logs 1 messages
    And the collector logs 1 messages
    And the collector has received them
    And the line with "web1 event 1" is sent to the collector again
    Then the collector comes to call "web1 event 1" intact and duplicate
    And the collector comes to call "db2 event 1" unknown
    And the collector comes to call "vault event 1" unsealed

  Scenario: A relay that edits one message and drops another is noticed
    Given the relay runs syslog-ng and forwards to the collector
    And the relay has these log paths
      """
      log {
          source(s_in);
          filter { not message("event 5$"); };
          rewrite { subst("event 3$", "event 33"); };
          destination(d_vault);
      };
      """
    And the sender runs syslog-ng and tags in tags mode for the relay
    And the sender is enrolled at the collector
    When the fleet starts
    And the sender logs 9 messages
    Then the collector comes to call "web1 event 33" tampered
    And the collector comes to call "web1 event 9" intact
    And the collector comes to have the event gap about web1
    And the collector's file holds no event

  Scenario: In aggregate mode an edit is an event at the next checkpoint
    Given the relay runs syslog-ng and forwards to the collector
    And the relay has these log paths
      """
      log { source(s_in); rewrite { subst("event 3$", "event 33"); }; destination(d_vault); };
      """
    And the sender runs syslog-ng and tags in aggregate mode for the relay
    And the sender tags with checkpoint-every(5)
    And the sender is enrolled at the collector
    When the fleet starts
    And the sender logs 9 messages
    Then the collector comes to have the event changed about web1

  Scenario: A silent host is reported, also by a collector that has restarted, and so is its return
    Given the collector verifies with max-silence(2)
    And the sender runs syslog-ng and tags in tags mode for the collector
    And the sender tags with metronome(1)
    And the sender is enrolled at the collector
    When the fleet starts
    And the collector comes to hold 1 more checkpoints of the sender
    And the sender is killed
    And the collector restarts
    Then the collector comes to have the event silent about web1
    When the sender starts
    Then the collector comes to have the event resumed about web1

  Scenario: A collector that is killed goes on, and a sender can be enrolled while it runs
    Given the sender runs syslog-ng and tags in tags mode for the collector
    And the collector verifies with max-silence(1)
    When the collector starts
    And the sender is enrolled at the collector
    Then the collector comes to have the event silent about web1
    When the sender starts
    And the sender logs 5 messages
    Then the collector comes to call "web1 event 5" intact
    When the collector has saved the keys of the sender's chain
    And the collector is killed
    And the collector starts
    And the sender has connected again
    And the sender logs 5 messages
    Then the collector comes to call "web1 event 10" intact

  Scenario: Two log paths give a message one verdict, and a resent one is still a duplicate
    Given the collector has a second log path with the same parser
    And the sender runs syslog-ng and tags in tags mode for the collector
    And the sender is enrolled at the collector
    When the fleet starts
    And the sender logs 20 messages
    And the collector has received them
    And the line with "web1 event 20" is sent to the collector again
    Then the collector comes to call "web1 event 20" intact and duplicate
    When the fleet delivers everything and stops
    Then both paths of the collector have given the same verdicts

  Scenario Outline: A bad option is refused with its cause
    Given the collector verifies with <option>
    When the collector checks its syntax
    Then it is refused with "<words>"

    Examples:
      | option          | words            |
      | gap-timeout(0)  | from 1 to        |
      | max-silence(-1) | from 0 to        |
      | mode(tags)      | syntax error     |
