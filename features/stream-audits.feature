@matrix @only.seal @only.detached @faketime
Feature: Auditing a collector's files
  `quicklog verify --stream` reads the files of a collector, and reports on each host's streams.
  Here the hosts are scripts around the real library, with a checkpoint after every 10 messages.

  Background:
    Given hosts that tag their streams
    And host web1 sends 15 messages
    And host db2 sends 15 messages
    And host web1 sends 15 messages
    And the hosts' clocks move on by 60 seconds

  Scenario: Reordering and resent copies are notes
    When the lines of the file are shuffled, and a third are sent twice
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, web1/uplink intact
    And 45 entries are verified
    And there is a note of kind reordered
    And there is a note of kind duplicate

  Scenario: A changed message is a finding against its host alone
    When in message 5, 'event' becomes 'Event'
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, web1/uplink tampered
    And the only finding is of kind changed
    And the finding is at that line, or in aggregate mode around it

  Scenario: A daemon may change the zone, and drop the time's fraction
    When in message 5, 'T12:(\d\d:\d\d)\.\d+Z' becomes 'T13:\1+01:00'
    And the streams are audited
    Then the verdict is intact

  Scenario: Converted line ends are named as that, and hide no change
    When the line ends of the file are converted to CRLF
    And the streams are audited
    Then the streams' verdicts are db2/uplink tampered, web1/uplink tampered
    And there is a finding of kind converted
    And there are 2 findings
    When in message 5, 'event' becomes 'Event'
    And the streams are audited
    Then there is a finding of kind changed

  Scenario: A CR after one message is a finding against its host alone
    When in message 5, '(?=\n)' becomes '\r'
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, web1/uplink tampered

  Scenario: A missing message
    When messages 20 to 21 never reach the file
    And the streams are audited
    Then the streams' verdicts are db2/uplink tampered, web1/uplink intact
    And the only finding is of kind missing

  Scenario Outline: Forged lines
    When 2 copies of message 5 follow it, in which '<old>' becomes '<new>'
    And the streams are audited
    Then the verdict is <verdict>
    And there is a finding of kind <kind>

    Examples:
      | old          | new                   | verdict    | kind     |
      | event        | forged                | tampered   | changed  |
      | \[.*\]       | -                     | tampered   | inserted |
      | ="\w+        | ="0123456789abcdef    | tampered   | inserted |
      | ^.*\]        | Mar 1 12:00:00 web1:  | incomplete | unsealed |
      | web1 .*\]    | printer lpd - - -     | incomplete | unsealed |

  Scenario: A forged number from the future shows once later beats have passed it
    When 1 copies of message 5 follow it, in which ':5:' becomes ':5000:'
    And the streams are audited
    Then the verdict is tampered or incomplete
    When the hosts' clocks move on by 60 seconds
    And the streams are audited
    Then the verdict is tampered

  Scenario: A host cannot speak for another
    When host db2 sends 2 messages that name web1
    And host db2 sends 2 messages that name printer
    And the hosts' clocks move on by 60 seconds
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, web1/uplink incomplete
    And the only finding is of kind impersonated
    And there is a note of kind relayed

  Scenario: A relay that tags again keeps the first tags
    When host relay1 tags the whole file again
    And host relay1 stops
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, relay1/uplink intact, web1/uplink intact
    And 45 entries are verified

  Scenario: A relay's seal does not cover its own edit
    When in message 5, 'event' becomes 'Event'
    And host relay1 tags the whole file again
    And host relay1 stops
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, relay1/uplink intact, web1/uplink tampered

  Scenario Outline: A forgery that reaches a relay before its number's own message, in <mode> mode
    When a copy of message 5 comes before it, in which 'event' becomes 'forged'
    And host relay1 tags the whole file again
    And host relay1 stops
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, relay1/uplink intact, web1/uplink <verdict>
    And there is a finding of kind impersonated

    @only.tags
    Examples: The tag shows that it is only the relay's word
      | mode | verdict    |
      | tags | incomplete |

    @only.aggregate
    Examples: Nothing tells the two apart, so the interval fails
      | mode      | verdict  |
      | aggregate | tampered |

  Scenario: The metronome bounds truncation
    When the hosts' clocks move on by 3 minutes
    And host web1 sends 5 messages
    And the hosts' clocks move on by 3 minutes
    And the file is cut after message 46
    And the streams are audited
    Then the verdict is intact
    When the hosts' clocks move on by 1 minutes
    And the file is cut after message 46
    And the streams are audited
    Then the verdict is incomplete
    And there is a finding of kind silent
    And the stream is proven up to the minute 2025-03-01T12:04
    When the streams are audited with --until 2025-03-01T12:05:00Z
    Then the verdict is intact

  Scenario: A cut back to a clean stop shows too
    When host web1 stops
    And the streams are audited
    Then the verdict is intact
    And there is a note of kind stopped
    When the hosts' clocks move on by 6 minutes
    And the streams are audited
    Then the streams' verdicts are db2/uplink intact, web1/uplink incomplete
    When the auditor accepts the findings
    And the streams are audited with --accept accepted
    Then the verdict is intact

  Scenario: A time in the future proves nothing
    When the hosts' clocks move on by 2 hours
    And host web1 is killed
    And host db2 is killed
    And the hosts' clocks are set to 2025-03-01T12:30:00Z
    And the streams are audited
    Then the verdict is incomplete

  Scenario: Pauses are notes, unless they are bounded
    When the hosts' clocks move on by 20 minutes
    And the streams are audited
    Then the verdict is intact
    And there is a note of kind pause
    When the streams are audited with --max-silence 10m
    Then the verdict is incomplete

  Scenario: Only a list shows that a host has vanished, or does not belong
    When every line that matches \bdb2\b is taken out of the file
    And the streams are audited
    Then the verdict is intact
    And there is a note of kind not-covered
    When the list of hosts is web1, db2
    And the streams are audited with --expect-hosts hosts
    Then the streams' verdicts are db2 incomplete, web1/uplink intact
    And the only finding is of kind missing-host
    When the list of hosts is db2
    And the streams are audited with --expect-hosts hosts
    Then there is a finding of kind unexpected-host

  Scenario: A key for one host checks that host in a shared file
    When in message 20, 'event' becomes 'Event'
    And the streams are audited with --host web1
    Then the streams' verdicts are web1/uplink intact
    And there is a note of kind not-covered
    When host db2 sends 1 messages that name web1
    And the streams are audited with --host web1
    Then the verdict is incomplete

  Scenario: A killed sender that lost nothing is intact
    When host web1 sends 3 messages
    And host web1 is killed
    And host web1 sends 3 messages
    And host web1 stops
    And the streams are audited
    Then the verdict is intact
    And 51 entries are verified

  Scenario: What died with a sender's queue is a declared loss, which does not grow once accepted
    When host web1 sends 5 messages
    And host web1 is killed
    And messages 49 to 50 never reach the file
    And host web1 sends 3 messages
    And the streams are audited
    Then the verdict is incomplete
    And the only finding is of kind sender-killed
    When the auditor accepts the findings
    And the streams are audited with --accept accepted
    Then the verdict is intact
    When in message 46, 'event' becomes 'Event'
    And the streams are audited with --accept accepted
    Then the verdict is tampered or incomplete

  Scenario: An accepted loss does not cover the interval before it
    When host web1 sends 5 messages
    And host web1 is killed
    And messages 46 to 50 never reach the file
    And host web1 sends 3 messages
    And the streams are audited
    And the auditor accepts the findings
    And every line that matches web1.* (event (3[6-9]|4[0-5])$|pos=33 ) is taken out of the file
    And the streams are audited with --accept accepted
    Then the verdict is incomplete

  Scenario: A kill does not excuse earlier messages
    When host web1 is killed
    And host web1 sends 3 messages
    And messages 5 to 5 never reach the file
    And the streams are audited
    Then the verdict is tampered

  Scenario: A power loss is declared
    When host web1 loses power
    And host web1 sends 3 messages
    And the streams are audited
    Then the verdict is incomplete
    And the only finding is of kind power-loss

  Scenario: A file that is cut off in mid-flight is proven up to the gap
    When host web1 sends 8 messages
    And message 47 overtakes 1 others
    And message 53 overtakes 2 others
    And the file is cut after message 53
    And the streams are audited
    Then the verdict is intact
    And there is a note of kind later

  Scenario Outline: An intruder on the host and the collector cannot replace a chain
    When host web1 is killed
    And host web1 sends 30 messages
    And the hosts' clocks move on by 60 seconds
    And every line that matches <lines> is taken out of the file
    And the streams are audited
    Then the verdict is <verdict>
    And there is a finding of kind <kind>

    Examples:
      | lines                                             | verdict    | kind           |
      | web1.* record=2                                   | tampered   | ledger         |
      | web1.* record=2                                   | tampered   | truncated      |
      | web1.* (event ([1-3]?\d\|4[0-5])$\|record=[12] )  | incomplete | oldest-missing |

  Scenario: Nor can they go on under another stream's name
    When host web1 is killed
    And host web1/other sends 30 messages
    And the hosts' clocks move on by 60 seconds
    And every line that matches web1.* (event ([1-3]?\d|4[0-5])$|before=1740830400 v) is taken out of the file
    And the streams are audited
    Then the stream is proven up to the minute 2025-03-01T12:00
    When the hosts' clocks move on by 2 minutes
    And the streams are audited
    Then the verdict is incomplete
    And the only finding is of kind missing-stream

  Scenario: A host that is put back to an old state forks its ledger
    When the state of host web1 is copied
    And host web1 stops
    And host web1 is put back to that copy
    And host web1 sends 3 messages
    And the streams are audited
    Then the verdict is tampered
    And there is a finding of kind forked

  Scenario: A stream cannot vanish with the ledger's last record
    When host web1/auth sends 5 messages
    And the hosts' clocks move on by 10 minutes
    And every line that matches web1.* (event (4[6-9]|50)$|name=auth|pos=6 ) is taken out of the file
    And the streams are audited
    Then the verdict is tampered
    And the only finding is of kind ledger

  Scenario: An accepted silence does not stand for a host that is expected
    When host web1 stops
    And host web1 gets a new installation
    And the hosts' clocks move on by 1 hours
    And the list of hosts is web1, db2
    And the streams are audited with --expect-hosts hosts
    And the auditor accepts the findings
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the only finding is of kind missing-host
    When host web1 sends 5 messages
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the verdict is intact
    And `ls -R web1.state.replaced-* | grep -E 'stream.key|slot'` is run
    And its output is empty

  Scenario: An earlier installation that stays on the list cannot vanish, or be cut back
    When host web1 stops
    And the list of hosts is web1, db2
    And host web1 gets a new installation
    And the hosts' clocks move on by 1 hours
    And host web1 sends 5 messages
    And the list of hosts also has web1
    And the streams are audited with --expect-hosts hosts
    Then the only finding is of kind silent
    When the auditor accepts the findings
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the verdict is intact
    When every line that matches T12:.* web1 .*(event 45$|time=1740830460) is taken out of the file
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the only finding is of kind silent
    When every line that matches T12:.* web1 is taken out of the file
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the only finding is of kind missing-host

  Scenario: Nor can one of its streams, behind another that ended sooner
    When host web1/auth sends 5 messages
    And host web1 stops
    And for 3 days, host web1/auth sends 2 messages every 6 hours
    And host web1/auth stops
    And host web1 is replaced an hour later, and both installations are listed
    And the streams are audited with --since 2025-03-03 --expect-hosts hosts
    And the auditor accepts the findings
    And the streams are audited with --since 2025-03-03 --expect-hosts hosts --accept accepted
    Then the verdict is intact
    When the old installation's stream auth is taken out, with all that it sent after message 50
    And the streams are audited with --since 2025-03-03 --expect-hosts hosts --accept accepted
    Then the only finding is of kind missing-host
    When the streams are audited with --expect-hosts hosts --accept accepted
    Then the verdict is incomplete

  Scenario: A silence that was accepted beside a live stream does not cover the end of that one
    When host web1 stops
    And host web1/auth sends 5 messages
    And the hosts' clocks move on by 1 hours
    And the streams are audited
    And the auditor accepts the findings
    And the streams are audited with --accept accepted
    Then the verdict is intact
    When host web1/auth stops
    And host web1 is replaced an hour later, and both installations are listed
    And the old installation's stream auth is taken out, with all that it sent after message 45
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the only finding is of kind silent

  Scenario: The ids of an earlier installation pin the end of its ledger
    When host web1 stops
    And host web1/auth sends 5 messages
    And host web1/auth stops
    And host web1 is replaced an hour later, and both installations are listed
    And the streams are audited with --expect-hosts hosts
    And the auditor accepts the findings
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the verdict is intact
    When the old installation's stream auth is taken out, with all that it sent after message 45
    And the streams are audited with --expect-hosts hosts --accept accepted
    Then the only finding is of kind silent

  Scenario: A stream whose time is in the future stands for no other, even if that is accepted
    When the hosts' clocks move on by 2 hours
    And host web1 stops
    And host db2 stops
    And the hosts' clocks are set to 2025-03-01T12:30:00Z
    And host web1/auth sends 5 messages
    And the hosts' clocks move on by 60 seconds
    And the streams are audited with --host web1
    And the auditor accepts the findings
    And the streams are audited with --host web1 --accept accepted
    Then the verdict is intact
    When the file is cut after its first close
    And the streams are audited with --host web1 --accept accepted
    Then the only finding is of kind silent

  Scenario: An accepted id is noted once a later stream has outdated it
    When host web1 stops
    And the hosts' clocks move on by 1 hours
    And the streams are audited
    And the auditor accepts the findings
    And the streams are audited with --accept accepted
    Then there is no note of kind unused
    When host web1/auth sends 5 messages
    And the streams are audited with --accept accepted
    Then the only finding is of kind silent
    And there is a note of kind unused

  @only.aggregate
  Scenario: An accepted silence pins the messages that no checkpoint followed
    When host web1 sends 3 messages
    And host web1 is killed
    And the hosts' clocks move on by 1 hours
    And the streams are audited
    And the auditor accepts the findings
    And the streams are audited with --accept accepted
    Then the verdict is intact
    When in message 47, 'event' becomes 'Event'
    And the streams are audited with --accept accepted
    Then the only finding is of kind silent

  Scenario Outline: An accepted silence lasts while the start of its stream expires
    When for 1 days, host web1 sends 12 messages every 6 hours
    And host web1 <ends>
    And for 1 days, host web1/other sends 2 messages every 6 hours
    And the streams are audited
    And the auditor accepts the findings
    And messages 70 to 75 never reach the file
    And the streams are audited with --since 2025-03-03 --accept accepted
    Then the verdict is intact

    Examples:
      | ends      |
      | stops     |
      | is killed |

  Scenario: An installation that has expired can leave the list, though the files still have some
    When host web1 stops
    And host web1 is replaced an hour later, and both installations are listed
    And the hosts' clocks move on by 1 days
    And the streams are audited with --since 2025-03-02 --expect-hosts hosts
    Then the only finding is of kind missing-host
    And its output has "from 2025-03-02T00:00:00Z on"
    When `sed -i 1d hosts` succeeds
    And the streams are audited with --since 2025-03-02 --expect-hosts hosts
    Then the streams' verdicts are db2/uplink intact, web1/uplink intact
    And the verdict is intact

  Scenario: An expired installation's keys put no line in the window
    When the state of host web1 is copied
    And host web1 is killed
    And host web1 is replaced an hour later, and both installations are listed
    And `sed -i 1d hosts` succeeds
    And the hosts' clocks move on by 1 days
    And the intruder beats in the chain that the copied state of web1 has open
    And the streams are audited with --since 2025-03-02 --expect-hosts hosts
    Then there is a finding of kind unexpected-host

  Scenario Outline: No message is still on its way after several beats, even with <options>
    When host web1 sends 8 messages
    And message 47 overtakes 1 others
    And messages 50 to 50 never reach the file
    And the hosts' clocks move on by 2 minutes
    And the hosts' clocks move on by 2 minutes
    And the streams are audited with <options>
    Then the only finding is of kind missing

    Examples:
      | options                      |
      | --until 2025-03-01T12:01:00Z |
      | --max-silence 1h             |

  Scenario: No bound on silence excuses streams that prove nothing in the window
    When host web1 is killed
    And host db2 is killed
    And the hosts' clocks move on by 2 days
    And the streams are audited with --since 2025-03-01 --max-silence 21d
    Then the verdict is intact
    When the streams are audited with --since 2025-03-02 --max-silence 21d
    Then the verdict is incomplete
    And there is a finding of kind silent
    When the streams are audited with --since 2025-03-01T12:02:00Z --max-silence 21d
    Then there is a finding of kind silent

  Scenario: Nor one of which only the open record is left
    When host web1/auth sends 5 messages
    And host web1/auth is killed
    And messages 46 to 50 never reach the file
    And the hosts' clocks move on by 2 hours
    And the streams are audited with --since 2025-03-01T13:00:00Z --max-silence 1d
    Then the only finding is of kind missing-stream

  Scenario: A window whose files were all removed is no mistake of the auditor's
    When host db2 is killed
    And for 3 days, host web1 sends 2 messages every 6 hours
    And the file starts with volume 3 of the ledger
    And the streams are audited with --since 2025-03-01 --until 2025-03-02
    Then the verdict is tampered

  @only.aggregate
  Scenario: Expired messages that could not be checked are noted
    When messages 5 to 5 never reach the file
    And for 2 days, host web1 sends 2 messages every 6 hours
    And the streams are audited with --since 2025-03-03
    Then the verdict is intact
    And there is a note of kind expired

  Scenario: A sender owns up to messages that it could not seal
    When the streams' ledger of host web1 loses its name
    And the hosts' clocks move on by 13 hours
    And host web1 sends 2 messages
    And host web1 is killed
    And the streams' ledger of host web1 regains its name
    And host web1 sends 2 messages
    And messages 46 to 47 never reach the file
    And the streams are audited
    Then the verdict is incomplete
    And the only finding is of kind unsealed

  Scenario: A beat may overtake the last messages of a live file
    When host web1 sends 2 messages
    And the hosts' clocks move on by 60 seconds
    And messages 47 to 47 never reach the file
    And the streams are audited
    Then the verdict is intact
    And the stream is proven up to the minute 2025-03-01T12:01
    When the hosts' clocks move on by 60 seconds
    And the streams are audited
    Then the verdict is tampered

  Scenario: A stream that goes to another collector is accepted once
    When host web1/elsewhere sends 5 messages
    And host web1/elsewhere stops
    And messages 46 to 50 never reach the file
    And the hosts' clocks move on by 1 days
    And the streams are audited
    Then the only finding is of kind missing-stream
    When the auditor accepts the findings
    And the hosts' clocks move on by 1 days
    And the streams are audited with --accept accepted
    Then the verdict is intact

  Scenario: Old files expire by the auditor's word, a day at a time
    When host db2 is killed
    And for 3 days, host web1 sends 5 messages every 6 hours
    And the file starts at message 68
    And the streams are audited
    Then the verdict is incomplete
    And there is a finding of kind oldest-missing
    When the streams are audited with --since 2025-03-03
    Then the verdict is intact
    When the streams are audited with --since 2025-03-02T23:00:00Z
    Then the verdict is incomplete
    When the streams are audited with --since 2025-03-02
    Then the verdict is tampered
    When 1 copies of message 68 follow it, in which '03-02(.*)="\w+' becomes '03-03\1="0123456789abcdef'
    And the streams are audited with --since 2025-03-03
    Then the verdict is incomplete or tampered

  Scenario: An accepted start of the files does not move
    When host db2 is killed
    And for 3 days, host web1 sends 2 messages every 6 hours
    And the file starts with volume 2 of the ledger
    And the streams are audited
    And the auditor accepts the findings
    And the streams are audited with --accept accepted
    Then the verdict is intact
    When the file starts with volume 3 of the ledger
    And the streams are audited with --accept accepted
    Then the only finding is of kind oldest-missing

  Scenario: A new stream brings the whole ledger, which makes no tampering of expired files
    When host db2 is killed
    And for 2 days, host web1 sends 2 messages every 6 hours
    And the file starts with volume 2 of the ledger
    And host web1/other sends 2 messages
    And the streams are audited
    Then the only finding is of kind oldest-missing
    When the streams are audited with --since 2025-03-02
    Then the verdict is intact

  Scenario: Days on which a host was off need no files
    When host web1 stops
    And host db2 stops
    And the file is emptied
    And the hosts' clocks move on by 5 days
    And host web1 sends 5 messages
    And the streams are audited with --since 2025-03-03
    Then the verdict is intact
    When the streams are audited with --since 2025-03-03 --max-silence 1d
    Then the verdict is incomplete

  Scenario: An intruder cannot backdate a stream to before the window
    When host db2 is killed
    And for 3 days, host web1 sends 5 messages every 6 hours
    And the file is emptied
    And the hosts' clocks are set to 2025-03-02T12:00:00Z
    And for 2 days, host web1 sends 5 messages every 6 hours
    And the streams are audited with --since 2025-03-03
    Then the verdict is incomplete
    And there is a finding of kind oldest-missing

  Scenario: The key of a chain that was left open proves no later day
    When host db2 is killed
    And host web1 is killed
    And the hosts' clocks move on by 2 days
    And host web1/other sends 5 messages
    And host web1/other stops
    And every line that matches web1.* (event (4[6-9]|50)$|record=[2-9]|volume=3) is taken out of the file
    And the intruder beats in the chain that host web1 left open
    And the streams are audited with --host web1
    Then the verdict is incomplete
    And the only finding is of kind silent
