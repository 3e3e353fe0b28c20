import dataclasses
import io
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
import threadpoolctl

import docstyle
from tests.conftest import SAMPLES

REPORT = SAMPLES / "report.docx"


@pytest.mark.parametrize(
    "given",
    [str, lambda path: path, lambda path: path.read_bytes(), lambda path: io.BytesIO(path.read_bytes()), docx.Document],
)
def test_every_kind_of_source_gives_the_same_result(given, capsys):
    assert docstyle.outline(given(REPORT)).headings == docstyle.outline(REPORT).headings
    restyled = docx.Document(io.BytesIO(docstyle.restyle(given(REPORT)).data))
    assert [paragraph.style.name for paragraph in restyled.paragraphs[:3]] == ["Title", "Normal", "Heading 1"]
    assert capsys.readouterr() == ("", "")


def test_a_document_object_is_not_changed():
    document = docx.Document(REPORT)
    assert docstyle.restyle(document).changed
    assert document.paragraphs[2].style.name == "Normal"


def test_the_result_goes_to_a_path_a_file_or_the_caller(tmp_path):
    data, buffer = docstyle.restyle(REPORT).data, io.BytesIO()
    assert docstyle.restyle(REPORT, tmp_path / "out.docx").data is None
    docstyle.restyle(REPORT, buffer)
    assert (tmp_path / "out.docx").read_bytes() == buffer.getvalue() == data


def test_results_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        docstyle.outline(REPORT).headings[0].level = 2


def test_errors_name_the_file(tmp_path):
    for source in (tmp_path / "missing.docx", tmp_path):
        with pytest.raises(docstyle.DocstyleError) as raised:
            docstyle.outline(source)
        assert raised.value.file == str(source)


def test_a_file_in_text_mode_is_refused():
    with REPORT.open() as text, pytest.raises(docstyle.DocstyleError, match="text mode"):
        docstyle.outline(text)


def test_the_callers_blas_threads_are_left_as_they_were():
    docstyle.outline(REPORT)
    blas = threadpoolctl.ThreadpoolController().select(user_api="blas")
    with blas.limit(limits=2), ThreadPoolExecutor(4) as pool:
        before = blas.info()
        list(pool.map(docstyle.outline, [REPORT] * 40))
        assert blas.info() == before


def test_threads_agree():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda path: docstyle.restyle(path).data, [REPORT] * 8))) == 1
