@only.syslog-ng @only.tags @only.detached
Feature: The quicklog() destination of syslog-ng
  Changing `file(` to `quicklog(` is the whole migration. In these scenarios /var/log and the default
  state directory stand for directories of the test's own, and the source s_in takes messages from
  loopback, with a window of 100, and from a local socket.

  Background:
    Given a host

  Scenario Outline: The log equals that of file(), byte for byte
    Given the statement template t_short { template("${PROGRAM}|${MSG}\n"); };
    And the statement options { <global> };
    And twin destinations with the arguments "/var/log/auth.log" <options>
    When syslog-ng starts
    And messages of every shape arrive
    And syslog-ng stops
    Then both twins have made the same files
    And every line in the log directory is verified

    Examples: Formats
      | global                 | options                                              |
      |                        |                                                      |
      |                        | template("${ISODATE} ${HOST} ${MSGHDR}${MSG}\n")     |
      |                        | template(t_short)                                    |
      | file-template(t_short); |                                                     |
      |                        | template("${MSG}\n") template-escape(yes)            |
      |                        | template("$(format-json --scope rfc5424)\n")         |
      |                        | template("${SEQNUM} ${SDATA} ${MSG}\n")              |
      |                        | flags(syslog-protocol)                               |
      |                        | flags(syslog-protocol) template("${PID} ${MSG}")     |
      |                        | flags(no-multi-line)                                 |
      |                        | flags(no-multi-line) template("${HOST} ${MSG}\n")    |
      | chain-hostnames(yes);  |                                                      |

    Examples: Times
      | global                          | options                                          |
      |                                 | ts-format(iso) frac-digits(3)                    |
      | ts-format(iso); frac-digits(6); |                                                  |
      |                                 | ts-format(full) time-zone("+09:30")              |
      | send-time-zone("-03:00");       | template("${ISODATE} ${UNIXTIME} ${MSG}\n")      |

    Examples: Options that change nothing
      | global        | options                                                                |
      | threaded(no); |                                                                        |
      |               | flush-lines(50) time-reap(5) optional(yes) persist-name("${twin}")     |
      |               | fsync(yes) log-fifo-size(20000) time-reopen(3) flags("threaded")       |
      |               | overwrite-if-older(0) pad-size(0) suppress(0) throttle(0)              |

  Scenario Outline: Files and directories get the names and modes that file() gives them
    Given the statement options { <global> };
    And twin destinations with the arguments <arguments>
    When syslog-ng starts
    And messages of every shape arrive
    And syslog-ng stops
    Then both twins have made the same files
    And every line in the log directory is verified

    Examples:
      | global                                        | arguments                                                  |
      |                                               | "/var/log/$(sanitize ${HOST}).log"                         |
      |                                               | "/var/log/${HOST}/${PROGRAM}.log" create-dirs(yes)         |
      |                                               | "/var/log/${YEAR}/${DAY}-${HOUR}" create-dirs(yes) local-time-zone("+11:00") |
      |                                               | "/var/log/a/b/c.log" create-dirs(yes) perm(0664) dir-perm(0775) |
      | create-dirs(yes); perm(0640); dir-perm(0750); | "/var/log/a/b.log"                                         |
      | create-dirs(yes); perm(0644); dir-perm(0755); | "/var/log/a/b.log" perm() dir-perm(0711)                   |

    @root
    Examples: Owners
      | global                                             | arguments                                        |
      | create-dirs(yes);                                  | "/var/log/a/b.log" owner("daemon") group("adm") dir-owner(2) dir-group(3) |
      | owner(1); group("adm"); dir-owner(2); dir-group(3); | "/var/log/a/b.log" create-dirs(yes) owner()     |

  @root
  Scenario: A daemon that has dropped its capabilities still writes into another user's directory
    Given the log directories belong to another user
    And twin destinations with the arguments "/var/log/a/b.log" create-dirs(yes) owner(2) perm(0640)
    When syslog-ng starts and drops its capabilities
    And messages of every shape arrive
    And syslog-ng stops
    Then both twins have made the same files
    And every line in the log directory is verified

  Scenario: The daemon's own messages are sealed, and its MARK lines only on request
    Given the statements
      """
      options { mark-mode(internal); mark-freq(1); };
      log {
          source { internal(); };
          destination { quicklog("/var/log/plain.log"); };
          destination { quicklog("/var/log/marked.log" mark-mode(internal)); };
      };
      """
    When syslog-ng starts with its messages going to internal()
    Then marked.log comes to contain -- MARK --
    When syslog-ng stops
    Then plain.log comes to contain syslog-ng starting up
    But plain.log never contained -- MARK --
    And every line in the log directory is verified

  Scenario Outline: An entry is a line, so text that lacks a line end gets one
    Given the destination quicklog("/var/log/auth.log" <options>)
    When syslog-ng starts
    And the local messages first, second arrive
    And the remote messages third, fourth arrive
    And syslog-ng stops
    Then the lines of auth.log are <lines>
    And every line in the log directory is verified

    Examples:
      | options                                                | lines                       |
      | template("${MSG}")                                     | first, second, third, fourth |
      | template("${MSG}\n") truncate-size(3)                  | fir, sec, thi, fou          |
      | template("$(if (\"${MSG}\" eq \"third\") kept \"\")")  | kept                        |

  Scenario Outline: The sealing options reach the chain
    Inline, the last interval gets a checkpoint too, so that the file can be checked alone.

    Given the destination quicklog("/var/log/auth.log" <options>)
    When syslog-ng starts
    And 25 numbered messages arrive
    And syslog-ng stops
    Then the ledger lists chains that are <chain>
    And the evidence and the log hold <checkpoints> checkpoints
    And all 25 numbered messages are verified in order

    Examples:
      | options                                              | chain                   | checkpoints |
      | metronome(0)                                         | tags detached stop      | 0           |
      | mode(tags) layout(inline) checkpoint-every(10)       | tags inline stop        | 3           |
      | mode(aggregate) checkpoint-every(6) fsync-interval(0) | aggregate detached stop | 4          |
      | mode("aggregate") layout("inline") metronome(3600)   | aggregate inline stop   | 1           |

  Scenario Outline: What cannot be protected is refused, with the reason
    Given the destination quicklog(<arguments>)
    When syslog-ng checks the configuration with --syntax-only
    Then syslog-ng has failed, saying <reason>

    Examples:
      | arguments                                                   | reason                         |
      | "/var/log/a" disk-buffer(disk-buf-size(2000000) reliable(yes)) | would lie on disk unsealed  |
      | "/var/log/a" overwrite-if-older(86400)                      | deletes sealed entries         |
      | "/var/log/a" pad-size(512)                                  | replaces the line ends         |
      | "/var/log/a" symlink-as("current")                          | can be pointed at other text   |
      | "${HOST}.log"                                               | must start with a fixed directory |
      | "/var/log/${HOST}/../a"                                     | must start with a fixed directory |
      | "/var/log/./${HOST}"                                        | must start with a fixed directory |
      | "/var/log/a" mode(fast)                                     | aggregate                      |
      | "/var/log/a" layout(sideways)                               | detached                       |
      | "/var/log/a" checkpoint-every(0)                            | 65536                          |

  Scenario Outline: Options that would hold messages back, or add to them, are ignored with a warning
    Given the destination quicklog("/var/log/auth.log" template("${MSG}\n") <option>)
    When syslog-ng starts
    And the remote messages same, same, same arrive
    Then syslog-ng comes to say <warning>
    When syslog-ng stops
    Then the lines of auth.log are same, same, same

    Examples:
      | option                | warning                  |
      | suppress(60)          | ignores suppress()       |
      | throttle(1)           | ignores throttle()       |
      | mark-mode(periodical) | ignores this mark-mode() |

  Scenario Outline: A sender cannot steer a message out of the directory, or into a path that fails
    Given the destination quicklog("/var/log/in/${MSG}" create-dirs(yes) template("sealed\n"))
    When syslog-ng starts
    And a message arrives whose text is <text>
    Then syslog-ng comes to say made an unsafe path
    When syslog-ng stops
    Then the one file in the log directory is <file>
    And every line in the log directory is verified

    Examples:
      | text            | file               |
      | ../out          | in/__/out          |
      | a/../../../out  | in/a/__/__/__/out  |
      | ..              | in/__              |
      | .               | in/_               |
      | ./a             | in/_/a             |
      | a/              | in/a/_             |
      | ..{NUL}/out     | in/.._/out         |
      | {300 letters}/b | in/{255 letters}/b |

  Scenario: Counters show in the statistics, and go on over a reload
    Given the destination quicklog("/var/log/${HOST}.log")
    When syslog-ng starts
    And 30 numbered messages arrive
    Then the counters come to processed=30 written=30 dropped=0 queued=0
    When syslog-ng reloads
    And 12 numbered messages arrive
    Then the counters come to processed=42 written=42 dropped=0 queued=0

  Scenario: With flow control, a log that cannot be opened holds up its source and loses nothing
    Given the flow-controlled destination quicklog("/var/log/late/a" time-reopen(1) log-fifo-size(10))
    When syslog-ng starts
    And 500 numbered messages are sent
    Then syslog-ng comes to say late/a
    And the counters come to written=0 dropped=0 queued=100
    When syslog-ng reloads
    And the directory late appears
    Then late/a comes to contain number 500
    When syslog-ng stops
    Then all 500 numbered messages are verified in order

  Scenario: Without flow control, the backlog is bounded and the drops are declared
    Given the destination quicklog("/var/log/late/a" time-reopen(1) log-fifo-size(10))
    When syslog-ng starts
    And 500 numbered messages arrive
    Then the counters come to processed=500 written=0 dropped=490 queued=10
    When the directory late appears
    Then the counters come to processed=500 written=10 dropped=490 queued=0
    When syslog-ng stops
    And the auditor verifies
    Then the verdict is incomplete
    And 10 entries are verified

  Scenario: Messages that still wait at a stop are not acknowledged, so a file source reads them again
    Given a spool file with 50 numbered messages, which feeds quicklog("/var/log/late/a")
    When syslog-ng starts
    Then the counters come to written=0 dropped=0 queued=50
    When syslog-ng stops
    And the directory late appears
    And syslog-ng starts
    Then late/a comes to hold 50 lines

  Scenario: A chain goes on over reloads, failed or not, and closes at the stop
    Given the destination quicklog("/var/log/auth.log")
    When syslog-ng starts
    And 5 numbered messages arrive
    And syslog-ng reloads
    And 5 numbered messages arrive
    And a reload fails on the added statement destination d_typo { quicklog(); };
    And 5 numbered messages arrive
    And a reload fails on the added statement log { source(s_in); destination { quicklog("/var/log/b" state-dir("no-state")); }; };
    And 5 numbered messages arrive
    Then the ledger lists chains that are tags detached open
    When syslog-ng stops
    Then the ledger lists chains that are tags detached stop
    And all 20 numbered messages are verified in order

  Scenario: A reload that changes the mode starts a new chain in the same file
    Given the destination quicklog("/var/log/auth.log")
    When syslog-ng starts
    And 5 numbered messages arrive
    And syslog-ng reloads with the destination quicklog("/var/log/auth.log" mode(aggregate))
    And 5 numbered messages arrive
    And syslog-ng stops
    Then the ledger lists chains that are tags detached changed, aggregate detached stop
    And all 10 numbered messages are verified in order

  Scenario: A reload can take the last sealed destination away, and bring it back
    Given the destination quicklog("/var/log/auth.log")
    When syslog-ng starts
    And 5 numbered messages arrive
    And syslog-ng reloads with the destination file("/var/log/other.log")
    Then the ledger lists chains that are tags detached stop
    When syslog-ng reloads with the destination quicklog("/var/log/auth.log")
    And 5 numbered messages arrive
    Then auth.log comes to hold 10 lines
    And the counters come to dropped=0 queued=0
    And all 10 numbered messages are verified in order

  Scenario Outline: A rotation is followed at once when the daemon is told
    Given the destination quicklog("/var/log/auth.log" template("${MSG}\n"))
    When syslog-ng starts
    And the remote messages one, two arrive
    Then auth.log comes to hold 2 lines
    When auth.log is renamed to auth.log.1
    And syslog-ng <is told>
    And the remote messages three arrive
    And syslog-ng stops
    Then the lines of auth.log.1 are one, two
    And the lines of auth.log are three
    And every line in the log directory is verified

    Examples:
      | is told           |
      | reopens its files |
      | reloads           |

  Scenario Outline: A configuration check changes nothing, beside a live daemon or alone
    Given the destination quicklog("/var/log/auth.log" metronome(0) fsync-interval(0))
    When syslog-ng starts
    And 5 numbered messages arrive
    Then auth.log comes to hold 5 lines that are synced
    And a check with <option> passes and changes no file
    When 5 numbered messages arrive
    And syslog-ng stops
    Then a check with <option> passes and changes no file
    And all 10 numbered messages are verified in order

    Examples:
      | option          |
      | --syntax-only   |
      | --check-startup |

  Scenario Outline: Missing or damaged state stops the start, with the fix
    Given the destination quicklog("/var/log/auth.log")
    And the daemon's state is <condition>
    When syslog-ng tries to start
    Then syslog-ng has failed, saying <fix>
    And the log directory is empty

    Examples:
      | condition | fix                      |
      | missing   | quicklog init            |
      | damaged   | quicklog init --replace  |
