@matrix @rsyslog @every-writer @only.tags @only.detached
Feature: The rsyslog modules
  The other features run through both modules too. This one has what is particular to rsyslog.

  Below, SEALED(…) is an action of omquicklog, or of omfile with cry.provider="quicklog", that has
  these parameters. /var/log stands for a directory of the test's own. Messages come over loopback,
  and wait in a queue, so that they reach the action in batches.

  Background:
    Given a host

  Scenario Outline: The log equals that of omfile, byte for byte
    Given rsyslog has the statement template(name="short" type="string" string="%app-name%|%msg%\n")
    And rsyslog has the statement template(name="by-host" type="string" string="/var/log/%hostname%/%app-name%.log")
    And twin actions with the parameters <parameters>
    When rsyslogd starts
    And rsyslogd reads messages of every shape
    And the writer stops
    Then both actions have made the same files
    And every line in the log directory is verified

    Examples:
      | parameters                                                                         |
      | file="/var/log/a.log" fileCreateMode="0640"                                        |
      | file="/var/log/a.log" fileCreateMode="0600" template="short"                       |
      | file="/var/log/a/b.log" fileCreateMode="0644" template="RSYSLOG_SyslogProtocol23Format" |
      | dynaFile="by-host" fileCreateMode="0640" dirCreateMode="0750"                      |

    @root
    Examples: Owners
      | parameters                                                                         |
      | dynaFile="by-host" fileCreateMode="0640" fileOwner="daemon" fileGroup="adm" dirOwnerNum="2" dirGroupNum="3" |

  Scenario: A file that is there keeps its mode
    Given `touch log/a.log && chmod 604 log/a.log` succeeds
    And rsyslog has the rule SEALED(file="/var/log/a.log" fileCreateMode="0640")
    When rsyslogd starts
    And rsyslogd reads 3 numbered messages
    And the writer stops
    Then the mode of log/a.log is 604

  @root
  Scenario: A renamed log is followed before the HUP, and its successor has the same owner and mode
    Given rsyslog has the rule SEALED(file="/var/log/a.log" fileCreateMode="0640" fileGroup="adm")
    When rsyslogd starts
    And rsyslogd reads 3 numbered messages
    Then rsyslogd comes to write 3 lines to a.log
    When a.log is renamed to a.log.1
    And rsyslogd reads 2 numbered messages
    Then rsyslogd comes to write 2 lines to a.log
    When `stat -c '%a %G' log/a.log` succeeds
    Then its output has "640 adm"
    And the 5 numbered messages that rsyslogd read are verified in order

  Scenario: A log's directory is made again after it has been moved away
    Given rsyslog has the rule SEALED(file="/var/log/a/b.log")
    When rsyslogd starts
    And rsyslogd reads 3 numbered messages
    Then rsyslogd comes to write 3 lines to a/b.log
    When `mv log/a log/old` succeeds
    And rsyslogd reads 2 numbered messages
    Then rsyslogd comes to write 2 lines to a/b.log

  Scenario: Text that lacks a line end gets one
    Given rsyslog has the statement template(name="bare" type="string" string="%msg%")
    And rsyslog has the rule SEALED(file="/var/log/a.log" template="bare")
    When rsyslogd starts
    And rsyslogd reads 1 numbered messages
    And the writer stops
    Then the lines of a.log are number 1
    And every line in the log directory is verified

  Scenario: A thousand files take turns in a cache of ten
    omfile's cache holds ten files. Leaving it does not end a file's chain.

    Given rsyslog has the statement template(name="by-host" type="string" string="/var/log/%hostname%.log")
    And rsyslog has the rule SEALED(dynaFile="by-host")
    When rsyslogd starts
    And rsyslogd reads 3 messages from each of 1000 senders in turn
    And the writer stops
    Then each sender's log is intact, with its 3 lines
    And the ledger has opened 1000 chains

  Scenario: HUP and stop during a flood
    Given rsyslog queues its messages
    When 3 times, rsyslogd gets 5 HUPs in a flood, each after a rotation, and is stopped in it
    Then the logs are intact, with every accepted message once

  Scenario: Kills during a flood, in which omfile's buffer splits lines
    Given rsyslog queues its messages
    When 4 times, the daemon is killed in a flood, and is intact before its restart and after
    Then the logs are intact, with every accepted message once

  Scenario: A host moves from syslog-ng to rsyslog and back, and keeps its log and ledger
    When the host's writer is syslog-ng
    And 12 lines are logged
    And the writer is killed
    And the host's writer is rsyslog
    And 12 lines are logged
    Then an audit finds every line intact
    When the writer stops
    And the host's writer is syslog-ng
    And 12 lines are logged
    And the writer stops
    Then an audit finds every line intact
    And auth.log holds exactly what was logged
    And the ledger lists chains that are tags detached recovered, tags detached stop, tags detached stop

  Scenario: The metronome beats before the first message, and while the file is idle
    Given the setting metronome is 1
    When the writer starts
    Then while the ledger gains 1 beats, no other file changes
    When 3 lines are logged
    And the writer restarts
    Then while the ledger gains 2 beats, no other file changes

  @root @only.omquicklog
  Scenario: Both modules work in one daemon, which forks and drops its privileges
    Given the host belongs to nobody
    And rsyslog has the statement global(privDrop.user.name="nobody" privDrop.group.name="nogroup")
    And rsyslog has the rule OMQUICKLOG(file="/var/log/a.log") LMCRY(file="/var/log/b.log")
    When rsyslogd starts in the background
    And rsyslogd reads 500 numbered messages
    And rsyslogd is stopped in the background
    Then a.log and b.log are the same
    And every line in the log directory is verified
    And the ledger lists chains that are tags detached stop, tags detached stop
    When `find state log ! -user nobody` succeeds
    Then its output is empty

  Scenario: Without its state, the daemon does not go into the background
    Given the daemon's state is missing
    And rsyslog has the rule SEALED(file="/var/log/a.log")
    When rsyslogd tries to start in the background
    Then rsyslogd has failed, saying quicklog init
    And the log directory is empty

  Scenario: A check touches neither the state that a kill left nor a log, and needs no state
    When 3 lines are logged
    And the writer is killed
    Then rsyslogd -N1 passes and changes no file
    Given the daemon's state is missing
    Then rsyslogd -N1 passes and changes no file

  Scenario Outline: A check reports a bad setting
    Given the setting <name> is <value>
    And rsyslog has the rule SEALED(file="/var/log/a.log")
    When rsyslogd checks the configuration
    Then rsyslogd has failed, saying <reason>

    Examples:
      | name             | value   | reason                   |
      | mode             | both    | aggregate                |
      | checkpoint-every | 0       | must be from 1 to 65536  |
      | fsync-interval   | -1      | must be from 0 to 86400  |
      | metronome        | 100000  | must be from 0 to 86400  |
      | statedir         | state   | must be an absolute path |
      | metronom         | 5       | not known                |

  @only.omquicklog
  Scenario: A path that starts with a property is refused
    Given rsyslog has the statement template(name="free" type="string" string="%hostname%.log")
    And rsyslog has the rule SEALED(dynaFile="free")
    When rsyslogd checks the configuration
    Then rsyslogd has failed, saying fixed, absolute directory

  Scenario Outline: What cannot work is refused, with the reason
    Given rsyslog has the rule <action>
    When rsyslogd checks the configuration
    Then rsyslogd has failed, saying <reason>

    @only.omquicklog
    Examples: omquicklog
      | action                                               | reason                           |
      | SEALED()                                             | give either 'file' or 'dynafile' |
      | SEALED(file="/var/log/a" dynaFile="b")               | give either 'file' or 'dynafile' |
      | SEALED(file="a.log")                                 | must be an absolute path         |
      | SEALED(file="/var/log/a" fileOwner="no-such-user")   | parameter 'fileowner'            |
      | SEALED(file="/var/log/a" template="none")            | Could not find template          |

    @only.lmcry
    Examples: lmcry_quicklog
      | action                                               | reason                           |
      | SEALED(file="/var/log/a" zipLevel="6")               | compressed bytes                 |
      | SEALED(file="/var/log/a" asyncWriting="on")          | would wait unsealed              |
      | SEALED(file="/var/log/a" flushOnTXEnd="off")         | would wait unsealed              |
      | SEALED(file="/var/log/a" rotation.sizeLimit="1m")    | use logrotate's size             |
      | SEALED(file="/var/log/a" cry.layout="inline")        | not known                        |
      | action(type="omfile" file="/var/log/a" queue.type="disk" queue.filename="q" queue.spoolDirectory="/var/log" queue.cry.provider="quicklog") | a queue's files are not logs |

  @only.lmcry
  Scenario Outline: omfile's other settings still work
    Given twin actions with the parameters file="/var/log/a.log" <parameters>
    When rsyslogd starts
    And rsyslogd reads messages of every shape
    And the writer stops
    Then both actions have made the same files
    And every line in the log directory is verified

    Examples:
      | parameters                                                  |
      | ioBufferSize="7"                                            |
      | ioBufferSize="1m" sync="on"                                 |
      | zipLevel="0" asyncWriting="off" flushOnTXEnd="on"           |
      | queue.type="linkedList" queue.size="9000" queue.timeoutShutdown="60000" |

  @only.omquicklog
  Scenario: The module's parameters are the defaults of its actions
    Given the setting checkpoint-every is 10
    And omquicklog is loaded with fileCreateMode="0604" template="RSYSLOG_TraditionalFileFormat"
    And rsyslog has the rule action(type="omquicklog" file="/var/log/a.log" layout="detached")
    And rsyslog has the rule action(type="omquicklog" file="/var/log/b.log" fileCreateMode="0600" mode="aggregate")
    When rsyslogd starts
    And rsyslogd reads 25 numbered messages
    And the writer stops
    Then the mode of log/a.log is 604
    And the mode of log/b.log is 600
    And a.log never contained T22:14:15
    And the ledger lists chains that are tags detached stop, aggregate detached stop
    And the evidence and the log hold 4 checkpoints

  @only.omquicklog
  Scenario: A message cannot climb out of the directory
    Given rsyslog has the statement template(name="by-text" type="string" string="/var/log/%msg%")
    And rsyslog has the rule SEALED(dynaFile="by-text")
    When rsyslogd starts
    And rsyslogd reads these messages
      """
      <13>1 - web1 app - - - ../../escaped
      """
    Then rsyslogd comes to say made an unsafe path
    When the writer stops
    Then the one file in the log directory is __/__/escaped
    And the mode of log/__/__/escaped is 640

  @only.omquicklog
  Scenario: impstats counts what is sealed, what waits and what is dropped
    Given the daemon has no flow control, and a backlog of 10
    And rsyslog has the statement module(load="impstats" interval="1" log.syslog="off" log.file="/var/log/stats")
    And rsyslog has the rule SEALED(file="/var/log/later/a.log" createDirs="off")
    When rsyslogd starts
    And rsyslogd reads 25 numbered messages
    Then impstats comes to show later/a.log: origin=omquicklog sealed=0 dropped=15 waiting=10
    When the directory later appears
    Then impstats comes to show later/a.log: origin=omquicklog sealed=10 dropped=15 waiting=0

  @root
  Scenario Outline: <example> makes the same files as Debian's own configuration, and seals them
    An example is loaded as it is shipped, except that loopback stands in for the machine's inputs,
    with no output to terminals.

    Given Debian's own rsyslog.conf has logged a message of every facility and level
    When rsyslogd starts with the example <example>
    And rsyslogd reads a message of every facility and level
    And the writer stops
    Then both actions have made the same files
    And every line in the log directory is verified

    @only.omquicklog
    Examples: omquicklog
      | example             |
      | rsyslog-debian.conf |

    @only.lmcry
    Examples: lmcry_quicklog
      | example                   |
      | rsyslog-debian-lmcry.conf |

  @only.omquicklog
  Scenario: rsyslog-direct.conf has sealed each message by the time that it reads the next
    When rsyslogd starts with the example rsyslog-direct.conf
    And rsyslogd reads these messages
      """
      <38>1 2026-03-01T08:00:00Z web1 sshd 12 - - Accepted publickey for alice
      <22>1 2026-03-01T08:00:01Z web1 postfix 13 - - connect from db2
      <38>1 2026-03-01T08:00:02Z db2 sshd 14 - - Failed password for root
      <38>1 2026-03-01T08:00:03Z db2/auth.log sshd 15 - - from a host that is named like a log
      """
    And the writer is killed
    And the auditor verifies
    Then the verdict is intact
    And 4 entries are verified
    And the mode of log/remote/db2 is 750
    And the mode of log/remote/db2/auth.log is 640
