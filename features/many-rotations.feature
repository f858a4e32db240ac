@only.seal
Feature: A log with thousands of files
  The work of matching chains to files grows only with their number, however alike they are. The
  text report names every file, after the findings.

  Scenario: 1,500 rotated files have the same header line, size and time
    Given a host
    When 1500 files with the same header, size and time are sealed and rotated
    And the auditor verifies, with at most 50 reads for each file
    Then the verdict is intact
    And 3000 entries are verified
    And the text report lists the same files
    When the rotated files trade names at random
    And the auditor verifies, with at most 50 reads for each file
    Then the verdict is intact
    When `sed -i s/job/JOB/ log/auth.log-700; rm log/auth.log-900` succeeds
    And the auditor verifies, with at most 100 reads for each file
    Then the verdict is tampered
    And at least 2996 entries are verified
    And there is no finding of kind limit
    And the text report has its findings on the first screen, and the verdict first and last
