"""A second verifier of exports, written from the format pages in docs/spec/ alone.

It shares no code with libquicklog, and is meant to be read: it holds files in memory, stops at a
log's first damage, and does not know --since.

`streams` does the same for a collector's file.

From tests/, run `python3 -m reference KEY EXPORT`.
"""
