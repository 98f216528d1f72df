from fdd_hooks.support import installs


def test_a_file_on_path_starts_us_only_if_it_is_executable(tmp_path, monkeypatch):
    monkeypatch.setenv('PATH', str(tmp_path))
    program = tmp_path / 'fdd-hooks'
    program.touch()
    assert installs.name_on_path() is None
    program.chmod(0o755)
    assert installs.name_on_path() == 'fdd-hooks'
