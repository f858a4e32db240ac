@only.omquicklog @every-writer @only.tags @only.detached
Feature: mmquicklog, which tags messages in rsyslog
  The action tags in place for the actions after it, or gives tagged copies to a ruleset.
  stream-transport.feature takes the messages through both daemons. Here the stream is vault. A sender
  with rules of its own also has the ruleset vault, which forwards to the collector.

  Background:
    Given the collector runs rsyslog
    And the sender runs rsyslog and tags in tags mode for the collector

  Scenario: The parameters reach the messages
    Given the sender tags with stream(uplink)
    And the sender tags with enterpriseNumber(99999)
    And the sender tags with messageSize(2k)
    And the sender tags with checkpointEvery(10)
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the collector has seen the sender open the streams uplink/tags
    And each message at the collector has the element quicklog@99999 and at most 2048 bytes
    And the collector mostly holds 10 messages between two checkpoints

  Scenario Outline: A check reports what cannot work: <reason>
    Given the sender's rsyslog has the statement module(load="mmanon") ruleset(name="plain") { stop } ruleset(name="other" queue.type="direct") { stop }
    And the sender's rsyslog has the rules <rules>
    When the sender's rsyslogd checks the configuration
    Then rsyslogd has failed, saying <reason>

    Examples:
      | rules                                             | reason                       |
      | TAG()                                             | directly after this one      |
      | if $msg == "a" then TAG() FORWARD                 | in the same block            |
      | TAG() action(type="mmanon") FORWARD               | may change messages          |
      | TAG(name="a") FORWARD TAG(name="b") FORWARD       | tag its messages again       |
      | if $msg == "a" then { TAG() FORWARD } else { TAG() FORWARD } | of the stream 'rsyslog' |
      | TAG(ruleset="none")                               | there is no ruleset 'none'   |
      | TAG(ruleset="plain")                              | queue.type="direct"          |
      | TAG(ruleset="vault" queue.type="linkedList")      | would wait untagged          |
      | TAG(ruleset="vault" mode="chain")                 | aggregate                    |
      | TAG(ruleset="vault" stream="a/b")                 | 1 to 64                      |
      | TAG(ruleset="vault" metronome="0")                | must be 1 or more            |
      | TAG(ruleset="vault" messageSize="100")            | from 2048                    |
      | TAG(ruleset="vault" stateDir="state")             | must be an absolute path     |
      | TAG(ruleset="vault" fsyncInterval="1")            | not known                    |
      | TAG(ruleset="vault") TAG(ruleset="other" stream="vault") | only a part of the stream |

  Scenario: A check reports that rsyslog would cut tagged messages
    Given the sender's rsyslog has a maxMessageSize of 4k
    When the sender's rsyslogd checks the configuration
    Then rsyslogd has failed, saying raise maxMessageSize to 7768

  Scenario: A module that would misread the daemon's messages is not loaded
    Given the sender's mmquicklog was built for an rsyslog with another layout
    When the sender's rsyslogd checks the configuration
    Then rsyslogd has failed, saying it was built for another rsyslogd

  Scenario: A check changes no state, beside a daemon or after a kill, and needs none
    When the fleet starts
    And the sender logs 5 messages
    And the collector has received them
    Then the sender's rsyslogd passes a check
    When the sender is killed
    Then the sender's rsyslogd passes a check, and changes no file
    Given the sender's state directory is gone
    Then the sender's rsyslogd passes a check, and changes no file
    When the sender's rsyslogd tries to start in the background
    Then rsyslogd has failed, saying quicklog init

  @root
  Scenario: It beats and closes in a daemon that forks and drops its privileges
    Given the sender tags with metronome(1)
    And the sender's rsyslog runs as nobody
    When the collector starts
    And the sender's rsyslogd starts in the background
    And the sender logs 20 messages
    And the collector has received them
    And the collector comes to hold 1 more checkpoints of the sender
    And rsyslogd is stopped in the background
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And all of the sender's state belongs to nobody

  Scenario Outline: HUPs under load keep one chain of <which> messages
    Given the sender's rsyslog tags <which> messages
    When the fleet starts
    And the sender reloads 5 times while it logs messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the collector has seen the sender open the streams vault/tags

    Examples:
      | which    |
      | original |
      | copied   |

  Scenario: A sender that never has a message still opens and closes its stream
    When the fleet starts
    And the collector comes to hold an open record of the sender
    And the fleet delivers everything and stops
    And the auditor checks the collector's file
    Then the verdict is intact

  Scenario Outline: The close follows the <which> messages that were still queued at the stop
    Given the sender's rsyslog tags <which> messages
    And the sender tags with mode(aggregate)
    And the sender's rsyslog has the statement main_queue(queue.dequeueSlowdown="20000" queue.timeoutShutdown="60000")
    And the sender's rsyslog keeps its default timeouts
    When the fleet starts
    And the sender is stopped as soon as it has read 3000 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact

    Examples:
      | which    |
      | original |
      | copied   |

  Scenario: A forwarding action with no queue gets the whole stream, in order
    Given the sender's rsyslog has the rules TAG(name="uplink" mode="aggregate" checkpointEvery="10") DIRECT
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the sender logs 200 messages on each of 4 connections at once
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the collector has seen the sender open the streams uplink/aggregate

  Scenario: A forwarding action with no queue and no collector does not hold up a stop
    Given the sender's rsyslog has the rules TAG() DIRECT
    And the sender's rsyslog keeps its default timeouts
    When the sender starts
    And the sender restarts
    And the collector starts
    And the sender logs 5 messages
    And the fleet delivers everything and stops
    Then the collector holds each text once, unchanged

  Scenario: Later rules get the whole stream, even outside the block
    Given the sender's rsyslog has the rules if $pri != 999 then { TAG() FORWARD } action(type="omfile" file="HOME/later" template="RSYSLOG_SyslogProtocol23Format")
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the sender's file later has the same lines as the collector's file

  Scenario: An earlier action with a slow queue sees no change and no control message
    Given the sender's rsyslog has the rules action(type="omfile" file="HOME/earlier" template="RSYSLOG_SyslogProtocol23Format" queue.type="linkedList" queue.dequeueBatchSize="1" queue.dequeueSlowdown="10000" queue.timeoutShutdown="60000") TAG() FORWARD
    When the fleet starts
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the sender's file earlier has 20 lines, none with a seal

  Scenario: A later action that changes messages leaves alone those that wait to be forwarded
    Given the sender's rsyslog has the statement module(load="mmanon")
    And the sender's rsyslog has the rules ruleset(name="uplink") { TAG() FORWARD } call uplink action(type="mmanon")
    When the sender starts
    And the sender's local socket gets <38>1 - web1 a - - - from 192.0.2.77
    And the sender's local socket gets <38>1 - web1 a - - - from 192.0.2.78
    And the sender has read them
    And the collector starts
    And the fleet delivers everything and stops
    Then every message in the collector's file is intact
    And the collector's file has a line like *] from 192.0.2.78

  Scenario: A message that its input keeps, to find repeats, is left as it is
    Given the sender's rsyslog has the statement $RepeatedMsgReduction on
    When the fleet starts
    And the sender's local socket gets <38>Mar  1 08:00:00 web1 sshd[812]: again
    And the sender has read them
    And the sender's local socket gets 2 repeats of <38>Mar  1 08:00:00 web1 sshd[812]: again
    And the sender's local socket gets <38>Mar  1 08:00:00 web1 sshd[812]: another
    And the fleet delivers everything and stops
    Then every message in the collector's file is intact
    And the collector's file has a line like *] message repeated 2 times*

  Scenario: A caller's later rules get no control message, and long messages whole
    Given the sender's rsyslog has the rules ruleset(name="uplink") { TAG() FORWARD } template(name="size" type="string" string="%$.size%\n") call uplink set $.size = strlen($msg); action(type="omfile" file="HOME/sizes" template="size")
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the sender's file sizes has one line for each message, and the longest whole

  Scenario: impstats counts the action's messages
    Given the sender's rsyslog has the rules module(load="impstats" interval="1" log.syslog="off" log.file="HOME/counts") TAG(name="uplink") FORWARD
    When the fleet starts
    And the sender logs 20 messages
    Then the sender's file counts comes to match uplink: origin=core.action processed=20\b

  Scenario: The action's own conditions hold for the actions directly after it
    Given the sender's rsyslog has the rules TAG(action.execOnlyEveryNthTime="2") action(type="omfile" file="HOME/half" template="RSYSLOG_SyslogProtocol23Format")
    When the sender starts
    And the sender logs 20 messages
    Then the sender's file half comes to match :10:\d*:\w+"] web1 event 20$

  Scenario: An input that has the module's name is tagged like any other
    Given the sender's rsyslog names its TCP input mmquicklog
    When the fleet starts
    And the sender is stopped as soon as it has read 20 messages
    And the collector has received them
    Then the collector holds each text once, unchanged
    And every message in the collector's file is intact

  Scenario: Actions share a ruleset's stream, each ruleset has its own, and later rules see no change
    Given the second collector runs syslog-ng
    And the sender also forwards to the second collector
    And the sender's rsyslog has the statement template(name="bare" type="string" string="%structured-data:2:$%%msg%\n")
    And the sender's rsyslog has the rules if $msg contains "1" then TAG(ruleset="vault") else TAG(ruleset="vault") TAG(ruleset="annex") action(type="omfile" file="HOME/plain" template="bare")
    When the fleet starts
    And the sender logs 20 messages
    And the fleet delivers everything and stops
    Then the collector holds each text once, unchanged
    And the second collector holds each text once, unchanged
    And the files of both collectors are intact together, with 40 entries
    And the messages at the collector all belong to the stream vault
    And the messages at the second collector all belong to the stream annex
    And the sender's file plain holds just the texts

  Scenario: A ruleset that holds its own action does not loop
    Given the sender's ruleset vault starts with TAG(ruleset="vault")
    When the fleet starts
    And the sender logs 5 messages
    And the fleet delivers everything and stops
    Then the collector holds everything, intact
    And the sender's rsyslogd has said keep the action out

  Scenario Outline: <case>
    When the fleet starts
    And the sender's local socket gets <message>
    And the fleet delivers everything and stops
    Then every message in the collector's file is intact
    And the collector's file has a line like <line>

    Examples:
      | case                                       | message                                                   | line                                                            |
      | The old format loses its leading space     | <38>Mar  1 08:00:00 web1 sshd[812]: text                  | <38>1 *T08:00:00* web1 sshd 812 - [[]quicklog@32473 *"] text    |
      | A time keeps its zone and digits           | <38>1 2026-03-01T08:00:00.25-03:30 web1 a - b - text      | <38>1 2026-03-01T08:00:00.25-03:30 web1 a - b *                 |
      | A day that does not exist is carried over  | <38>1 2026-02-31T08:00:00+01:00 web1 a - - - text         | <38>1 2026-03-03T07:00:00* web1 a *                             |
      | Nanoseconds leave the second right         | <38>1 2026-03-01T08:00:00.123456789Z web1 a - - - text    | <38>1 2026-03-01T08:00:00* web1 a *                             |
      | A local program cannot pose as a relay     | <38>1 - web1 a - - [quicklog@32473 seal="0011223344556677:1::0011223344556677"] text | *"] [[]quicklog@32473 seal="0011*"] text |

  Scenario: Odd tags and times are sealed as rsyslog sends them
    When the fleet starts
    And the sender's local socket gets these messages
      """
      <38>Mar  1 08:00:00 web1 plain: text
      <38>Mar  1 08:00:00 web1 unclosed[812: text
      <38>Mar  1 08:00:00 web1 empty[]: text
      <38>Mar  1 08:00:00 web1 [812]: text
      <38>Mar  1 08:00:00 web1 a]b/c[1[2]3[4]: text
      <38>Mar  1 08:00:00 web1 a-program-whose-name-is-too-long-for-the-message[812]: text
      <38>Mar  1 08:00:00 web1 café[é]: text
      <38>1 2000-02-29T23:59:59.999999+14:00 web1 a[1] - - - text
      <38>1 2027-01-01T00:00:00.000001-23:59 web1 - 1 - - text
      <38>1 2099-12-31T12:00:00.0Z web1 a - - - text
      <38>1 2027-02-29T08:00:00Z web1 carried - - - text
      <38>1 2016-12-31T23:59:60Z web1 leap - - - text
      <38>1 2026-03-01T08:00:00.000000005+01:00 web1 nano - - - text
      <38>1 1969-12-31T23:59:59Z web1 a - - - text
      """
    And the fleet delivers everything and stops
    Then every message in the collector's file is intact
    And the collector's file has a line like <38>1 2000-02-29T23:59:59.999999+14:00 *
    And the collector's file has a line like <38>1 2027-03-01T08:00:00* carried *
    And the collector's file has a line like <38>1 2017-01-01T00:00:00* leap *
    And the collector's file has a line like <38>1 2026-03-01T07:00:00.000000+00:00 * nano *

  Scenario: rsyslog-stream-sender.conf loses nothing in an outage with a stop and a kill
    Given the sender uses the example rsyslog-stream-sender.conf
    When the sender starts
    And the sender logs 50 messages on its local socket
    And the sender has read them
    And the sender restarts
    And the sender logs hostile, binary and over-long texts
    And the sender has read them
    And the sender is killed
    And the collector starts
    And the sender starts
    And the sender logs 50 messages
    And the fleet delivers everything and stops
    Then the collector holds each text, some perhaps twice
    And every message in the collector's file is intact

  Scenario: A syslog-ng collector verifies the messages as they arrive
    Given the second collector runs syslog-ng
    And the second collector verifies with gap-timeout(30)
    And the sender also forwards to the second collector
    And the sender is enrolled at the second collector
    When the fleet starts
    And the sender logs hostile, binary and over-long texts
    And the second collector has received them
    And the sender restarts
    And the sender logs 20 messages on its local socket
    And the fleet delivers everything and stops
    Then the second collector has called every message intact, from web1
