import pytest

from dateline.export.files import Output


def test_a_file_is_replaced_only_by_a_whole_export(tmp_path):
    (target := tmp_path / "stories.csv").write_text("yesterday's")
    target.chmod(0o600)
    (link := tmp_path / "latest.csv").symlink_to(target)
    output = Output.at(str(link), ["csv"])
    with pytest.raises(KeyboardInterrupt), output.open() as file:
        file.write(b"half of")
        raise KeyboardInterrupt
    assert (target.read_text(), set(tmp_path.iterdir())) == ("yesterday's", {target, link})

    with output.open() as file:
        file.write(b"today's")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("today's", 0o600)
    assert link.is_symlink()
