"""Times SQLite FTS5 with Porter stemming and terms joined by OR, on the JSON that arrives on stdin."""

import json
import re
import sqlite3
import sys
import time

job = json.load(sys.stdin.buffer)
database = sqlite3.connect(":memory:")

start = time.perf_counter()
database.execute("create virtual table notes using fts5(id unindexed, title, text, tokenize='porter unicode61')")
database.executemany("insert into notes values (:id, :title, :text)", job["documents"])
database.commit()
built = time.perf_counter()

hits = []
for query in job["queries"]:
    terms = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    rows = database.execute("select id from notes where notes match ? order by bm25(notes) limit 10", (terms,))
    hits.append([row[0] for row in rows])
searched = time.perf_counter()

json.dump({"build": (built - start) * 1000, "query": (searched - built) * 1000 / len(hits), "hits": hits}, sys.stdout)
