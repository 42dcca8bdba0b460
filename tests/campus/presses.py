"""What a note-taker does, and the notes that they start from."""

from tests.helpers import download, fields, upload

NOTES = """2026-03-01
Gym: roof under construction, Lab: under-construction
2026-03-08
Gym: still under construction, Pool: no longer under construction
"""


def text(client, notebook, path=""):
    return download(client, f"{notebook.url()}{path}export.txt").decode().split()


def now(client, notebook):
    return text(client, notebook, "now/")


def note(client, notebook, place, comment, **more):
    return client.post(notebook.url("note"), {"place": place, "comment": comment, **more})


def mark(client, notebook, place, kind):
    client.post(notebook.url("mark"), {"place": place, "kind": kind})


def unmark(client, notebook, place):
    client.post(notebook.url("unmark"), {"place": place})


def edit(client, notebook, **typed):
    url = notebook.url("edit-file", notebook.pk, notebook.files.first().pk)
    return client.post(url, fields(client.get(url)) | typed)


def correct(client, note, **typed):
    url = note.notebook.url("edit", note.notebook.pk, note.pk)
    return client.post(url, fields(client.get(url)) | typed)


def send(client, notebook, text, name="notes.txt", mode="update", **more):
    sent = {"file": upload(text, name), "into": notebook.pk, mode: "on", "confirm": notebook.pk}
    assert client.post("/campus/import/", sent | more).status_code == 302
    notebook.refresh_from_db()
