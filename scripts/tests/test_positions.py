import pytest

from positions import read_positions

FEN = "4k3/8/8/8/8/8/8/4K2R w K - 7 9"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_files_as_people_save_them(tmp_path, encoding):
    text = f'# Café\r\n\r\n  {FEN}\t\r\n{FEN}; id "é";\r\n{FEN[:-4]} bm O-O;'
    (tmp_path / "book").write_bytes(text.encode(encoding))
    fens = [board.fen() for board in read_positions(tmp_path / "book")]
    assert fens == [FEN, FEN, FEN.replace("7 9", "0 1")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no positions"), (f"{FEN}\nnonsense", "line 2"), (FEN.replace("4K2R", "5K1R"), "960")],
)
def test_faults_are_named(tmp_path, text, cause):
    (tmp_path / "book").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_positions(tmp_path / "book")
