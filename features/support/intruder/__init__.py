"""An intruder who has copied a host's live state, and writes the export that the auditor gets.

It never reads the audit key. All that it makes is signed with stolen keys, as docs/format.md says.
"""
