import subprocess
import sys

import pytest

from udfs.language.detect import detect_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("He ate an apple.", "en"),
        ("Apple unveiled phones in Chengdu", "en"),
        ("苹果公司发布了 iPhone。", "zh"),
        ("東京で地震がありました。", "ja"),
        ("서울에 비가 왔다.", "ko"),
        ("Die Regierung hat am Montag ein neues Gesetz über die Renten beschlossen.", "de"),
        ("Le gouvernement a présenté lundi une nouvelle loi sur les retraites.", "fr"),
        ("12 + 30", None),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


def test_a_declared_language_settles_only_close_calls():
    assert detect_language("Hotel in Amsterdam", "nl-NL") == "nl"
    assert detect_language("The ferry left the yard after four months of repairs.", "nl") == "en"


def test_reading_a_page_loads_nothing_of_the_context_stage():
    code = (
        "import sys, dateline; dateline.read_page('<p>The shop is shut today.', 'http://a.example');"
        "assert 'udfs.context' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
