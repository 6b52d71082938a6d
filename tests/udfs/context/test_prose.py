import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.context.prose import prose_of


@pytest.mark.parametrize(
    "code",
    [
        'fn main() {\n    let city = "Paris";\n    go home\n}',
        "import org.example.Widget;",
        "$ cargo build",
        "SELECT name FROM towns",
        "user_id = lookup(name) // 查找用户的编号",
        "<version>1.2</version>",
    ],
)
def test_lines_of_code_are_blanked_between_prose(code):
    prose = prose_of(f"Try this one now.\n{code}\nIt works well.")
    assert " ".join(prose.text.split()) == "Try this one now. It works well."


def test_code_inside_a_sentence_goes_and_the_sentence_stays():
    prose = prose_of("You can then call java.util.List or set max_size. It is fast enough for us.")
    assert (
        " ".join(prose.text.split()) == "You can then call * or set * . It is fast enough for us."
    )
    assert {"java", "List"} <= prose.code_words


@pytest.mark.parametrize(
    "text",
    [
        "    An indented paragraph (as wires send them) costs $5, or 3.5%.",
        "Asad Ansari, 21, Mississauga, Ont.;",
        "WASHINGTON _ The U.S. said ``no'' to Amazon.com and its partner(s) today.",
        "Final score: Leeds 2 = York 2, so the teams will meet again in May.",
        "本报讯（记者王硕）昨天，气温为3℃。",
    ],
)
def test_prose_with_symbols_is_left_alone(text):
    assert prose_of(text).text == text
    assert not prose_of(text).is_about_computing


@pytest.mark.parametrize(
    "text", ["The compiler has a new API and runtime.", "这段代码里的函数会读取数据库。"]
)
def test_a_few_words_of_programming_show_the_subject(text):
    assert prose_of(text).is_about_computing


@given(st.lists(st.sampled_from([*"{}=_.`\n\t;( ", "ab", "cd", "中", "::"])).map("".join))
def test_offsets_hold(text):
    kept = prose_of(text).text
    assert all(new in (old, " ", "*") for old, new in zip(text, kept, strict=True))
