import pytest

from empire_formats.errors import EmpireError
from empire_formats.typed_text import ESCAPE_CODE, FRAMES, decode_typed

WESTERN = ["Zürich", "café\n", "Björk", "España", "Grüße aus Köln\n", "Émile à Genève"]
WINDOWS = ["é", "£100", "ÉÈ", "«oui» ½", "“Hi” \u2013 it\u2019s me…", "Þórður", "\x1b[1mé\x1b[0m\x1a", "¡Sí!"]
FRAME = "\x1b[1;33m╔════╗\n║ Hi ║\n╚════╝\x1b[0m\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "a", "# coding: cp437\né", *WESTERN, *WINDOWS])
def test_short_files(text, encoding):
    assert decode_typed(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["a", "é\n", "map\n", "say “hello”", *WESTERN])
def test_utf_16_with_no_mark(text, encoding):
    assert decode_typed(text.encode(encoding)) == text


@pytest.mark.parametrize("text", [*WESTERN, FRAME, "░░░ Welcome ░░░"])
def test_files_from_dos(text):
    assert decode_typed(text.encode("cp437")) == text


@pytest.mark.parametrize("text", ["日本語のゲーム", "Добро пожаловать", "map\0\0", FRAME])
def test_sound_utf_8_is_never_taken_for_another_encoding(text):
    assert decode_typed(text.encode()) == text


@pytest.mark.parametrize(
    "data",
    [
        "Добро пожаловать".encode("cp1251"),
        "欢迎来到帝国".encode("gbk"),
        "hello".encode("utf-32"),
        "hello".encode("utf-16")[:-1],
        b"\xef\xbb\xbfcaf\xe9",
    ],
)
def test_any_other_encoding_is_refused_in_words(data):
    with pytest.raises(EmpireError, match=r"^notes.txt is not in UTF-8, .* Save it as UTF-8"):
        decode_typed(data, "notes.txt")


def test_a_frame_from_a_bulletin_board_keeps_its_shape():
    assert ESCAPE_CODE.sub("", FRAME).translate(FRAMES) == "+====+\n| Hi |\n+====+\n"
