@matrix @daemon @faketime
Feature: Months under Debian's own logrotate file
  That file rotates the logs weekly and keeps 4, but syslog-ng's rotates syslog daily and keeps 7.
  So the auditor gives each log its window, and the host prunes what is older than the longest.

  The weekly logs get 21 days, not 27. logrotate skips an empty log, rotates it as soon as it has
  text, and does so again on the next Sunday. So four rotations can take as few as 22 days.

  Each simulated day has load before and after logrotate's run. user.log is written only every
  tenth day. scripts/soak lives 90 days.

  Scenario Outline: Every day is intact, and the evidence stops growing
    Given the host's clock is 100 days behind
    And a host with the logs syslog, auth.log and user.log
    And syslog and auth.log have unsealed text, and all the rotations that Debian keeps
    When 45 days pass, each pruned before 21d and intact with <windows>
    Then no unsealed text is left, and no file is older than Debian keeps
    And the evidence has grown by less than a tenth since day 38, but for one record a day
    When the writer stops
    Then the evidence has the size that status shows

    @only.syslog-ng
    Examples: syslog-ng
      | windows                         |
      | --since 21d --since */syslog=6d |

    @rsyslog
    Examples: rsyslog
      | windows     |
      | --since 21d |
