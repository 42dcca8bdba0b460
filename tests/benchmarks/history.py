"""What the history costs. Each step runs in a process of its own, which reports on itself."""

import json

from tests import samples
from tests.benchmarks.timing import row, within
from tests.site import Site

PRELUDE = """
import json, resource, time
from collections import Counter
from config.formats.reading import Upload
from config.imports.plans import Plan
from config.web.history import recording
from config.web.history.models import LastReading
from config.web.history.recording import Draft, changing
from config.web.history.undo import undo
from config.web.jobs import get_job

def read(job, name=""):
    upload = Upload(job, open(name or job, "rb").read())
    return get_job(job).read([upload], encoding=None, skip_bad_lines=False)

def put(label, name, mode):
    job, reading = get_job(label), read(label, name)
    with changing(result := job.result_models[0].objects.get()):
        plan = Plan(result, job.row_model, reading, mode, keep_edits=mode == "update")
        job.fill_plan(plan)
        plan.carry_out()

spent = Counter()

def timed(owner, name):
    real = getattr(owner, name)
    def function(*args, **kwargs):
        start = time.perf_counter()
        found = real(*args, **kwargs)
        spent[name] += time.perf_counter() - start
        return found
    setattr(owner, name, function)

timed(Draft, "_record")
timed(Draft, "insert")
timed(recording, "insert_rows")
timed(LastReading, "store")
start = time.perf_counter()
"""
# Remembering a reading takes the new rows' ids, which is what `insert` adds to `insert_rows`.
REPORT = """
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
remembering = spent["store"] + max(spent["insert"] - spent["insert_rows"], 0)
print(json.dumps([time.perf_counter() - start, spent["_record"], remembering, peak]))
"""
UPDATE = """
put("{}", "newer", "update")
"""
HEAL = "Pokemon.objects.heal()"


def history(folder):
    site = Site(folder / "history")
    site.run("migrate")

    def run(code):
        done = site.run("shell", "-v0", "-c", PRELUDE + code + REPORT)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    for job, sample in samples.BY_JOB.items():
        # A week later, a twentieth of the rows have gone and as many are new.
        lines = sample(105_000).splitlines()
        part = len(lines) // 21
        (site.folder / job).write_bytes(b"\n".join(lines[:-part]))
        (site.folder / "newer").write_bytes(b"\n".join(lines[: -2 * part] + lines[-part:]))
        new, recording, remembering, _ = run(f"get_job('{job}').store(read('{job}'))")
        for work, seconds in {"Recording": recording, "Remembering": remembering}.items():
            share = f"{seconds / (new - seconds):.1%} more"
            row(f"{work} a new import of 100,000, {job}", seconds, new - seconds, share)
        within(f"Update 100,000, {job}, against a new import", run(UPDATE.format(job))[0], new)
    site.ask("Pokemon.objects.update(current_hp=0)")
    replace = "put('inventory', 'inventory', 'replace')"
    for name, code in {"Heal": HEAL, "Replace": replace}.items():
        for work, step in {
            f"{name} 100,000": code,
            "Undo that": "undo(Change.objects.last())",
        }.items():
            seconds, *_, peak = run(step)
            row(work, seconds, None, f"{peak:.0f} MB")
