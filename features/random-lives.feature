@only.seal @faketime
Feature: Random lives of an honest host
  A life has up to three logs, some with text and rotated files from before sealing began. Writers
  start in any mode and layout, stop and are killed. Logs are rotated under varied names and
  compressors, days pass, old files expire and the evidence is pruned. Now and then the host is
  audited: live or through an export, whole or narrowed, with its anchor or without.

  Each audit must be intact for quicklog and for the reference verifier, and must count just the
  entries that are on the disk. Then text that is present is edited, or a file in the window is
  removed, and neither may say intact.

  `-D rounds=N` sets the number of lives, and `-D seed=N` the first one's seed. A failure prints its
  life, and the options that repeat it.

  Scenario: Honest lives are intact, and edited ones are not
    Then each of 8 random honest lives is intact, and is not after any of 6 random edits or removals
