"""Who changed what, and taking it back. Each module imports only earlier ones:

tracked      what the history asks of a model
diffs        rows before and after a change, and how they are stored
wording      a change in plain words
models       the stored history, and receipts
recording    `changing`, the one way to write
idempotency  a POST as one change, made once
trash        moving results to the trash, and back
conflicts    whether a later change stands in the way of an undo
undo         putting back what a change found
"""
