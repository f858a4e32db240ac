@only.seal @faketime
Feature: However logrotate names and compresses, the logs stay intact
  A rotated file is known by its content. These scenarios run the real logrotate with each of its
  options for names, extensions and compressors, and audit both the host and an export of it.

  Background:
    Given a host

  Scenario Outline: <directives>
    Given logrotate has "create, <directives>", and no script
    When 3 times, 10 lines are sealed and logrotate runs
    Then 3 files are named like log/<pattern>
    And the host and its export are both intact, with 30 entries

    Examples: Names
      | directives                                              | pattern             |
      | start 0                                                 | auth.log.[0-2]      |
      | start 998                                               | auth.log.???*       |
      | dateext, dateyesterday                                  | auth.log-2*         |
      | dateext, datehourago, dateformat -%Y%m%d%H              | auth.log-2*         |
      | dateext, dateformat %Y%m%d                              | auth.log2*          |
      | dateext, dateformat _%s, compress                       | auth.log_*.gz       |
      | dateext, dateformat .%Y-%m-%d_%H.%M.%S                  | auth.log.2*         |
      | dateext, dateformat %d-%m-%Y                            | auth.log??-??-2*    |
      | dateext, dateformat -week%V-%d                          | auth.log-week*      |

    Examples: Extensions
      | directives                                              | pattern             |
      | extension .log, compress                                | auth.?.log.gz       |
      | extension .log, dateext, dateformat %Y%m%d              | auth2*.log          |
      | extension log                                           | auth..?log          |
      | extension log, dateext, dateformat %Y-%m-%d.            | auth.2*.log         |
      | addextension .log, compress, compressext .gzip          | auth.?.log.gzip     |
      | addextension .old, compress                             | auth.log.?.old.gz   |
      | compress, compressext .archived                         | auth.log.?.archived |

    Examples: Compressors
      | directives                                              | pattern             |
      | compress, compresscmd /usr/bin/pzstd, compressext .zst  | auth.log.?.zst      |
      | compress, compresscmd /usr/bin/zstd, compressext .zstd  | auth.log.?.zstd     |
      | compress, compresscmd /usr/bin/zstd, compressext .gz    | auth.log.?.gz       |
      | compress, compresscmd /usr/bin/lz4, compressext .lz4    | auth.log.?.lz4      |
      | compress, compresscmd /usr/bin/lzip, compressext .lz    | auth.log.?.lz       |
      | compress, compresscmd /usr/bin/lzma, compressext .lzma  | auth.log.?.lzma     |
      | compress, compresscmd /usr/bin/compress, compressoptions -f | auth.log.?.Z    |
      | compress, compresscmd /bin/cat, compressoptions -u, compressext .gz | auth.log.?.gz |

  Scenario Outline: A stanza for every file rotates the archives again: <directives>
    Given logrotate has "nocreate, compress, <directives>" for log/*
    When <runs> times, 10 lines are sealed and logrotate runs
    Then 1 files are named like log/<pattern>
    And the host and its export are both intact, with <entries> entries

    Examples:
      | directives     | runs | pattern                    | entries |
      | nodateext      | 2    | auth.log.1.gz.1.gz         | 20      |
      | dateext        | 3    | auth.log-2*.gz-2*.gz-2*.gz | 30      |
      | extension .log | 3    | auth.1.log.gz.1.gz*        | 30      |

  Scenario Outline: An archive may have several members: <compressor>
    When 10 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    And `cd log; split -l 3 --filter '<compressor>' auth.log.1 > auth.log.1.x; rm auth.log.1` succeeds
    Then the host and its export are both intact, with 15 entries

    Examples:
      | compressor |
      | gzip       |
      | bzip2      |
      | xz         |
      | pzstd -q   |
      | lz4        |
      | lzip       |

  Scenario Outline: A change inside an archive shows: <compressor>
    When 10 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    And `cd log; sed 's/event 0004/event 9999/' auth.log.1 | <compressor> > auth.log.1.x; rm auth.log.1` succeeds
    And the host is audited
    Then the verdict is tampered
    And a finding of kind changed is about auth.log.1.x

    Examples:
      | compressor     |
      | pzstd -q       |
      | compress -f    |
      | gzip \| xz     |

  Scenario Outline: Text after an archive is never passed over: <command>
    When 10 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    And `cd log; { <command>; } < auth.log.1 > auth.log.1.x; rm auth.log.1` succeeds
    And the host is audited
    Then the verdict is incomplete

    Examples:
      | command                          |
      | lz4; echo forged                 |
      | zstd; echo forged                |
      | { gzip; echo forged; } \| gzip   |

  Scenario: An archive of a kind that is not read is no sign of tampering
    When 10 lines are logged
    And the log is rotated to auth.log.1
    And 5 lines are logged
    And `cd log; python3 -m zipfile -c auth.log.1.zip auth.log.1; rm auth.log.1` succeeds
    And the host is audited
    Then the verdict is incomplete
    And a finding of kind unreadable is about auth.log
