"""Reading and writing files, in plain Python. `reading.read` is the way in.

A file is read in steps. Each module imports only those that come before it here:

0. What every step uses: `limits`, `text`, `problems`, `numbers`, `dates`, `markers`.
1. Bytes to text or cells: `decoding`, `rows`, `workbooks`, `json_rows`, `markdown`.
2. Cells to columns: `headings`, `tables`, `lines`, `layouts`, `choices`, `sources`, `sheets`.
3. Columns to records: `reading`, which hands the rows to the job's own parser.

`writers` goes the other way, from a result to bytes.
"""
