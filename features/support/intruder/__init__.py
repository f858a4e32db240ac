"""An intruder who has copied a host's live state, and writes the export that the auditor gets.

It never reads the audit key. It signs with stolen keys, as docs/spec/format.md says.
"""
