@only.syslog-ng @only.tags @only.detached
Feature: The quicklog() parser in syslog-ng
  Each log path has a stream of its own, which lasts through reloads.

  Background:
    Given the collector runs syslog-ng
    And the sender runs syslog-ng and tags in tags mode for the collector

  Scenario: The options reach the messages
    Given the sender tags with name("uplink")
    And the sender tags with enterprise-number(99999)
    And the sender tags with message-size(2048)
    And the sender tags with checkpoint-every(10)
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the sender logs 50 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the collector has seen the sender open the streams uplink/tags
    And each message at the collector has the element quicklog@99999 and at most 2048 bytes
    And the collector mostly holds 10 messages between two checkpoints

  Scenario Outline: A bad option is refused with its cause
    Given the sender tags with <option>
    When the sender checks its syntax
    Then it is refused with "<words>"

    Examples:
      | option               | words              |
      | mode(chain)          | aggregate          |
      | name("a/b")          | 1 to 64            |
      | message-size(100)    | 2048               |
      | enterprise-number(0) | from 1             |
      | checkpoint-every(0)  | from 1             |
      | layout(inline)       | syntax error       |

  Scenario: On a public installation it does not start, since nobody could check its tags
    Given the sender's installation is public
    When the sender tries to start
    Then it is refused with "is a public installation"

  Scenario: Without its state it does not start, and says what to run
    Given the sender's state directory is gone
    When the sender checks its syntax
    Then it is accepted
    When the sender tries to start
    Then it is refused with "quicklog init"

  Scenario: Local messages are numbered before they are sealed, and control messages are not
    Given the sender tags with checkpoint-every(2)
    When the fleet starts
    And the sender logs 5 messages on its local socket
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the messages at the collector have the sequenceIds 1 to 5, and control messages no data

  Scenario: Fields that only a rewrite can produce raise no alarm
    Given the sender has these log paths
      """
      log {
          source(s_in);
          rewrite {
              set("${MSG}" value("HOST")); set("${MSG}" value("PROGRAM")); set("${MSG}" value("PID"));
              set("${MSG}" value("MSGID"));
          };
          parser(p_tag);
          destination(d_vault);
      };
      """
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the fleet delivers everything and stops
    Then the collector holds everything, intact

  Scenario: Each of two log paths has a whole stream, under the same name after a reload and a restart
    Given the second collector runs rsyslog
    And the sender also forwards to the second collector
    When the fleet starts
    And the sender logs 20 messages
    And the collector has received them
    And the sender reloads
    And the sender logs 20 messages
    And the collector has received them
    And the sender restarts
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector holds each text once, unchanged
    And the second collector holds each text once, unchanged
    And the files of both collectors are intact together, with 120 entries
    And the messages at the collector all belong to the stream default
    And the messages at the second collector all belong to the stream default#2
    When the auditor checks the collector's file
    Then the only finding is of kind missing-stream

  Scenario: Other paths see the message as it came, and a parser can follow another
    Given the sender has these log paths
      """
      log { source(s_in); parser(p_tag); parser(p_tag); destination(d_vault); };
      log { source(s_in); destination { file("plain" template("${SDATA}${MSG}\n")); }; };
      """
    And the sender tags with checkpoint-every(3)
    When the fleet starts
    And the sender logs 10 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And each message at the collector has the parameters seal and seal2
    And the sender's file plain holds just the texts

  Scenario: Reloads under load keep one chain, and a changed mode opens the next
    When the fleet starts
    And the sender reloads 5 times while it logs messages
    And the collector has received them
    And the sender tags with mode(aggregate)
    And the sender reloads
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the collector has seen the sender open the streams default/tags, default/aggregate

  Scenario: A failed reload changes nothing, though it asked for another mode
    When the fleet starts
    And the sender logs 20 messages
    And the collector has received them
    And the sender tags with mode(aggregate)
    And the sender fails to reload
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the collector has seen the sender open the streams default/tags

  Scenario: Checks beside a running daemon succeed and disturb nothing, but a second daemon is refused
    When the fleet starts
    And the sender logs 20 messages
    And the collector has received them
    Then a copy of the sender that has no inputs passes each check, but cannot start
    When the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the collector has seen the sender open the streams default/tags

  Scenario: The close follows even the daemon's own last words
    Given the sender tags with mode(aggregate)
    And the sender has these log paths
      """
      log { source { internal(); }; source(s_in); parser(p_tag); destination(d_vault); };
      """
    When the collector starts
    And the sender starts, and sends its own messages to internal()
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector comes to hold the words "syslog-ng shutting down"
    And every message in the collector's file is intact
    And the collector has seen the sender open the streams default/aggregate

  Scenario: A mark from internal() is not dropped after it has been tagged
    Given the sender has the global option mark-freq(1)
    And the sender has these log paths
      """
      log { source { internal(); }; source(s_in); parser(p_tag); destination(d_vault); };
      """
    When the fleet starts
    And the sender logs 1 messages on its local socket
    Then the collector comes to hold the words "-- MARK --"
    When the fleet delivers everything and stops
    Then every message in the collector's file is intact

  Scenario: Under flow control, a stalled collector costs no message, part or checkpoint
    Given the sender tags with checkpoint-every(1)
    And the sender has the global option log-fifo-size(100)
    When the sender starts
    And the sender logs hostile, binary and over-long texts
    And the sender logs 300 messages
    And the sender has stopped reading, with some of them left
    And the collector starts
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
