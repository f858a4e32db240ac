@matrix @aes-gcm @signed
Feature: An intruder who holds the live state cannot change the past
  The intruder is a program of these tests. It copies the state directory from under a running
  writer, and so has every current key and aggregate. With them it signs whatever it likes, and
  hands the auditor an export with a fresh snapshot. It never gets `intact` for a changed past.

  At the break-in the host has:

    auth.log.1   events 1-15 in a closed chain
    auth.log     16-30 in a closed chain, then 31-55 in the open one, with 51-55 after its
                 last checkpoint
    kern.log     12 lines in an open chain

  Background:
    Given a host with this history:
      """
      Given a host with the logs auth.log and kern.log
      And the setting checkpoint-every is 10
      And the setting metronome is 0
      When 15 lines are logged
      And the log is rotated to auth.log.1
      And 15 lines are logged
      And the writer restarts
      And 12 lines are logged to kern.log
      And 15 lines are logged
      And the host exports its evidence
      And 10 lines are logged
      And an intruder copies the state and the logs
      And the writer is killed
      """

  Scenario: Its forgeries are well formed
    Nothing is promised about entries after a break-in. So these verify, and what follows fails
    for what it does to the past, not for how it is written.

    When the intruder seals 3 new lines
    And the intruder makes a checkpoint
    And the intruder seals 2 new lines
    And the intruder closes the chain
    And the intruder opens the next chain in the same file
    And the intruder seals 2 new lines
    And the intruder ends the volume
    And the intruder opens the next volume
    And the intruder closes the chain
    And the intruder renames auth.log to auth.log.0
    And the intruder opens a chain in a new file
    And the intruder seals 2 new lines
    And the intruder hands over the export
    Then the verdict is intact
    And 76 entries are verified

  Scenario: Its pending bytes are well formed
    When the intruder offers the last 4 lines as pending
    And the intruder removes the last 3 lines from the file
    And the intruder hands over the export
    Then the verdict is intact
    And there is a note of kind pending
    And cat prints exactly what was logged

  Scenario: Its copytruncate is well formed
    When the intruder closes the chain, and declares the last 4 lines carried
    And the intruder renames auth.log to auth.log.0
    And the intruder starts the next file with the carried lines
    And the intruder hands over the export
    Then the verdict is intact
    And cat prints exactly what was logged

  @rsyslog-schemes
  @signed-encrypted
  Scenario Outline: It changes a line, and <cover>
    When the intruder edits event 53
    And the intruder <cover>
    And the intruder hands over the export
    Then the verdict is tampered

    Examples:
      | cover                                              |
      | makes a checkpoint                                 |
      | closes the chain                                   |
      | forgets the aggregate                              |
      | seals the last 3 lines again with the stolen key   |
      | offers the original lines as pending               |
      | closes the chain, and declares the originals carried |

  Scenario Outline: It removes the last <count> lines, and <cover>
    When the intruder takes back the last <count> lines
    And the intruder <cover>
    And the intruder hands over the export
    Then the verdict is tampered

    Examples: Inside the last interval, exactly to a checkpoint, and the whole chain
      | count | cover                                         |
      | 2     | makes a checkpoint                            |
      | 2     | claims the position of the cut                |
      | 2     | seals 2 new lines                             |
      | 5     | forgets the aggregate                         |
      | 5     | claims the position of the cut                |
      | 5     | skips the gap with a checkpoint that it hides |
      | 5     | closes the chain                              |
      | 25    | forgets the aggregate                         |
      | 25    | skips the gap with a checkpoint that it hides |
      | 25    | leaves the chain without a head               |

  Scenario: It rolls one log back to an earlier export
    When the intruder hands over the export with auth.log and its head from the earlier one
    Then the verdict is tampered

  Scenario Outline: It seals a doctored copy under the old name, after it <cover>
    When the intruder <cover>
    And the intruder replaces auth.log by a doctored copy in a new chain
    And the intruder hands over the export
    Then the verdict is <verdict>
    When the auditor verifies only auth.log
    Then the verdict is <verdict>

    Examples:
      | cover                                             | verdict                |
      | leaves the chain without a head                   | tampered               |
      | closes the chain                                  | tampered               |
      | closes the chain, and claims a rotation           | tampered               |
      | closes the chain, and claims that it was empty    | tampered               |
      | closes the chain, and claims a power loss         | tampered or incomplete |
      | closes the chain, and claims a copytruncate       | tampered or incomplete |
      | closes the chain, and claims a copytruncate with a copy | tampered or incomplete |
      | declares the chain's key lost                     | tampered or incomplete |
      | removes the old chains from the ledger            | tampered               |

  Scenario Outline: It seals a doctored copy in a chain that <trick>
    When the intruder closes the chain
    And the intruder deletes auth.log.1
    And the intruder replaces auth.log by a doctored copy in a chain that <trick>
    And the intruder hands over the export
    Then the verdict is <verdict>

    Examples:
      | trick                           | verdict                |
      | claims to be the log's first    | tampered or incomplete |
      | adopts the copy as earlier text | tampered or incomplete |
      | has the id of the old one       | tampered               |
      | spells the path in another way  | tampered               |

  Scenario: A file checked with the key alone is never intact
    When the intruder closes the chain
    And the intruder replaces auth.log by a doctored copy in a new chain
    And the intruder hands over the export
    And the auditor verifies the exported auth.log with the key alone
    Then the verdict is incomplete
    And there is a finding of kind no-evidence

  Scenario Outline: A declared loss is never intact: it <claim>
    When the intruder <claim>
    And the intruder hands over the export
    Then the verdict is incomplete
    And there is a finding of kind <kind>

    Examples:
      | claim                                        | kind                        |
      | closes the chain, and claims a power loss    | power-loss                  |
      | declares a power loss in the head            | power-loss                  |
      | declares the chain's key lost                | power-loss or damaged-state |
      | declares dropped messages                    | dropped                     |
      | records something of an unknown kind         | unsupported                 |
      | records a beat with an unknown field         | unsupported                 |
      | opens another log with an unknown MAC        | unsupported                 |

  Scenario: A power loss does not excuse an older file
    When the intruder closes the chain, and claims a power loss
    And the intruder edits event 7
    And the intruder hands over the export
    Then the verdict is tampered

  Scenario: It declares the state damaged
    When the intruder takes back the last 5 lines
    And the intruder hands over the export with a snapshot that says "damaged"
    Then the verdict is tampered or incomplete

  Scenario: It ends a closed chain a second time
    When the intruder takes back the last 5 lines
    And the intruder closes the chain twice
    And the intruder hands over the export
    Then the verdict is tampered

  Scenario Outline: It slips unsealed text between two chains, and <trick>
    When the intruder adds an unsealed line
    And the intruder <trick>
    And the intruder opens the next chain in the same file
    And the intruder seals 2 new lines
    And the intruder hands over the export
    Then the verdict is tampered or incomplete

    Examples:
      | trick                                            |
      | closes the chain                                 |
      | closes the chain, and claims that it ends after it |

  Scenario: It adds unsealed text after the head
    When the intruder adds an unsealed line
    And the intruder hands over the export
    Then the verdict is incomplete
    And the only finding is of kind unsealed

  Scenario Outline: It cuts the ledger's volume short, and <cover>
    The open chain of auth.log goes, with its record and its lines.

    When the intruder takes back the last 25 lines
    And the intruder erases the open chains and their records
    And the intruder <first>
    And the intruder <cover>
    And the intruder hands over the export
    Then the verdict is <verdict>

    Examples:
      | first            | cover                                           | verdict    |
      | records a beat   | goes on                                         | tampered   |
      | goes on          | claims the ledger's position of the cut         | tampered   |
      | goes on          | opens the next volume                           | tampered   |
      | ends the volume  | opens the next volume                           | tampered   |
      | goes on          | opens the next volume, and declares a recovery  | incomplete |

  Scenario: It starts the ledger afresh from the next volume
    When the intruder ends the volume
    And the intruder opens the next volume
    And the intruder deletes the earlier volumes
    And the intruder leaves the chain without a head
    And the intruder deletes auth.log.1
    And the intruder replaces auth.log by a doctored copy in a chain that claims to be the log's first
    And the intruder hands over the export
    Then the verdict is tampered

  Scenario Outline: It offers <what> as pending, and cuts the file
    When the intruder seals <new> new lines
    And the intruder offers the last <count> lines as pending
    And the intruder removes the last <count> lines from the file
    And the intruder hands over the export
    Then the verdict is tampered

    Examples:
      | what                        | new  | count |
      | lines of a closed chain     | 0    | 35    |
      | more than the format allows | 1500 | 1505  |

  Scenario: It declares doctored lines carried, and keeps the true file as a rotation
    When the intruder closes the chain, and declares doctored lines carried
    And the intruder renames auth.log to auth.log.0
    And the intruder starts the next file with the carried lines
    And the intruder hands over the export
    Then the verdict is tampered

  @only.seal @only.tags @only.detached @only.xmac
  Scenario: It opens thousands of chains in one file, each after a gap
    When the intruder opens 5000 more chains, each after an unsealed line
    And the auditor verifies, in at most 64 MB
    Then the verdict is incomplete

  Scenario: It doctors the pending bytes
    When the intruder edits event 53
    And the intruder offers the last 4 lines as pending
    And the intruder removes the last 4 lines from the file
    And the intruder hands over the export
    Then the verdict is tampered

  Scenario: It offers pending bytes for a chain that is not the log's last
    When the intruder offers the last 4 lines as pending
    And the intruder removes the last 4 lines from the file
    And the intruder renames auth.log to auth.log.0
    And the intruder opens a chain in a new file
    And the intruder hands over the export
    Then the verdict is tampered

  Scenario: It keeps the true file as a rotation, and puts unsealed text under the log's name
    When the intruder closes the chain, and claims a rotation
    And the intruder renames auth.log to auth.log.0
    And the intruder adds an unsealed line
    And the intruder hands over the export
    Then the verdict is incomplete
    And there is a finding of kind unsealed

  Scenario: It keeps the true file under an odd name, and a doctored one under the usual name
    When the intruder keeps a copy of auth.log.1 as auth.log.1.bak
    And the intruder edits event 7
    And the intruder hands over the export
    Then the verdict is incomplete
    And a finding of kind unsealed is about auth.log.1

  Scenario: It plants a file that the auditor asks about
    When the intruder plants unsealed text as auth.log.2
    And the intruder hands over the export
    And the auditor verifies only auth.log.2
    Then the verdict is incomplete

  Scenario: It shadows a rotated file by a log of that name
    When the intruder deletes auth.log.1
    And the intruder seals doctored lines to a new log named auth.log.1
    And the intruder hands over the export
    Then the verdict is tampered or incomplete
    When the auditor verifies only auth.log.1
    Then the verdict is tampered or incomplete

  Scenario: It moves a log's lines to another log's name
    When the intruder renames auth.log to kern.log.1
    And the intruder hands over the export
    Then the verdict is tampered
    When the auditor verifies only kern.log
    Then the verdict is incomplete
    And a finding of kind unsealed is about kern.log.1

  Scenario Outline: It signs an absurd <field>
    When the intruder claims that <field> is <value>
    And the intruder hands over the export
    Then the verdict is tampered

    Examples:
      | field   | value                |
      | pos     | 4194304              |
      | pos     | 18446744073709551615 |
      | since   | 18446744073709551615 |
      | lines   | 9223372036854775807  |
      | length  | 18446744073709551615 |
      | bytes   | 9223372036854775807  |
      | pending | 9223372036854775807  |

  @only.seal
  Scenario Outline: It presents the evidence of <whom>
    When the intruder seals a doctored copy on <whom>, and hands over that export
    Then the verdict is <verdict>

    Examples:
      | whom                                                 | verdict  |
      | another host                                         | error    |
      | a new installation with this host's name             | error    |
      | a new installation relabelled as this one            | tampered or error |
