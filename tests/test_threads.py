"""Calls from many threads give what they give from one."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import pytest

import docstyle
from tests import fuzzing
from tests.building import docx, report, zipped
from tests.conftest import ROOT


@pytest.fixture
def pool():
    """Its threads take turns far more often than usual."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(8) as threads:
        yield threads
    sys.setswitchinterval(interval)


def result_of(call):
    try:
        return call()
    except docstyle.DocstyleError as error:
        return str(error)


def test_different_calls_on_different_documents_do_not_disturb_one_another(pool, tmp_path):
    documents = [*map(zipped, fuzzing.documents()[1:]), docx(*report()), docx("<p>"), docx("\n\n<r>")]
    (outline := tmp_path / "outline.json").write_text('{"headings": [{"text": "Survey", "level": 2}]}' + " " * 99_999)
    calls = [
        call
        for data in documents
        for call in (
            partial(docstyle.outline, data, explain=True),
            partial(docstyle.outline, data, model="paper"),
            partial(docstyle.restyle, data, repair=True, toc=True, numbering=True, template=documents[1]),
            partial(docstyle.restyle, data, outline=outline),
            partial(docstyle.diff, documents[0], data),
        )
    ]
    alone = list(map(result_of, calls))
    order = Random(0).sample([*range(len(calls))] * 3, 3 * len(calls))
    assert list(pool.map(result_of, (calls[index] for index in order))) == [alone[index] for index in order]
    assert {type(result) for result in alone} == {docstyle.Outline, docstyle.Restyled, docstyle.Diff, str}


def test_threads_may_write_into_one_new_folder_and_to_one_file(pool, tmp_path):
    data, names = docx(*report()), ["same.docx"] * 8 + [f"{number}.docx" for number in range(8)]
    list(pool.map(lambda name: docstyle.restyle(io.BytesIO(data), tmp_path / "new" / name), names))
    written = {path.name: path.read_bytes() for path in (tmp_path / "new").iterdir()}
    assert written == dict.fromkeys(names, docstyle.restyle(data).data)


FIRST_CALLS = """
import sys, threading, docstyle
sys.setswitchinterval(1e-5)
path, together, done = "samples/report.docx", threading.Barrier(8), []
calls = [lambda: docstyle.outline(path), lambda: docstyle.diff(path, path), lambda: docstyle.restyle(path, toc=True),
    lambda: docstyle.restyle(path, template=path, model="paper")]
threads = [threading.Thread(target=lambda call=call: (together.wait(), done.append(call()))) for call in calls * 2]
[thread.start() for thread in threads], [thread.join() for thread in threads]
print(len(done))
"""


def test_the_very_first_calls_may_come_at_once():
    result = subprocess.run([sys.executable, "-c", FIRST_CALLS], cwd=ROOT, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("8\n", "")
