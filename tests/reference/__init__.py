"""A second verifier of exports, written from the pages in docs/spec/.

It shares no code with libquicklog, and is meant to be read: it holds files in memory, and stops at
a log's first damage. It computes the ids of losses itself. Where an id depends on lines that verify
after damage, or the input is outside what it reads, its verdict is `undecided`.

`streams` does the same for a collector's file.

From tests/, run `python3 -m reference` with the options of `quicklog verify`.
"""
