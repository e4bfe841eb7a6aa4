"""An editor's decisions, as a layer over the entries that are mined.

table.py      the file: read, and saved one decision at a time
rewriting.py  its bytes after a save
keys.py       which rows an old query names
decisions.py  the decision on each row, from all the tables
edition.py    entries and rows as decided
sheet.py      rows as a table to fill in
"""
