"""`git clean` over a folder that is too large to follow file by file."""

from testing.agent import Agent


def test_a_protected_file_in_a_large_ignored_folder_is_seen(repo):
    repo.rule(kind='protect', paths=['**/.env'])
    repo.write('.gitignore', 'local/\n')
    repo.save()
    for number in range(250):
        repo.write(f'local/a/{number}')
    assert Agent(repo).shell('git clean -fdx').verdict == 'allow'
    repo.write('local/b/.env')
    for line in ('git clean -fdx', 'cd local && git clean -fdx'):
        assert Agent(repo).shell(line).verdict == 'deny'
