"""Random changes to files, made of the lines that the pits of `pits.py` are about."""

from dataclasses import dataclass

FOLDERS = ['app', 'app', 'app/vendor', 'lib', 'lib', 'news']
ENDINGS = ['py', 'py', 'sh']
MANIFEST = 'package.json'


@dataclass(frozen=True)
class Edit:
    path: str
    text: str | None = None  # None removes the file
    moved_to: str | None = None

    def apply(self, repo):
        if self.moved_to:
            (repo.path / self.moved_to).parent.mkdir(parents=True, exist_ok=True)
            repo.git('mv', self.path, self.moved_to)
        elif self.text is None:
            (repo.path / self.path).unlink()
        else:
            repo.write(self.path, self.text)

    def announce(self, agent):
        if self.moved_to:
            folder = self.moved_to.rpartition('/')[0]
            return agent.shell(f'mkdir -p {folder} && git mv {self.path} {self.moved_to}')
        if self.text is None:
            return agent.shell(f'rm {self.path}')
        return agent.write(self.path, self.text)


class Editor:
    """Each line that it writes is unlike all others, so only its own moves look like moves."""

    def __init__(self, chance):
        self.chance = chance

    def unique(self):
        return str(self.chance.randrange(10**9, 10**10))

    def first_files(self):
        yield Edit(MANIFEST, '{"scripts": {"check": "true"}}\n')
        yield Edit('GUIDE.md', 'Read this first.\n')
        for folder in FOLDERS:
            for ending in sorted(set(ENDINGS)):
                path = f'{folder}/f{self.unique()}.{ending}'
                yield Edit(path, self._text(path, hits=2))

    def create(self, repo):
        path = self._new_path(self.chance.choice(ENDINGS))
        return [Edit(path, self._text(path, hits=self.chance.randrange(2)))]

    def update(self, repo):
        path = self._old_path(repo)
        return [Edit(path, self._changed(path, repo.read(path)))]

    def update_with_news(self, repo):
        news = f'news/f{self.unique()}.py'
        return [*self.update(repo), Edit(news, self._text(news, self.chance.randrange(2)))]

    def delete(self, repo):
        return [Edit(self._old_path(repo))]

    def rename(self, repo):
        path = self._old_path(repo)
        return [Edit(path, moved_to=self._new_path(path.rpartition('.')[2]))]

    def rename_beside_a_hit(self, repo):
        [rename] = self.rename(repo)
        other = self._old_path(repo, but=rename.path)
        return [rename, Edit(other, repo.read(other) + self._hit(other))]

    def move_a_line(self, repo):
        source = self._old_path(repo)
        target = self._old_path(repo, but=source)
        lines = repo.read(source).splitlines(keepends=True)
        hits = [line for line in lines if line.startswith(('print', 'npm'))]
        moved = self.chance.choice(hits or lines[-1:])
        lines.remove(moved)
        return [Edit(source, ''.join(lines)), Edit(target, repo.read(target) + moved)]

    def drop_the_check(self, repo):
        return [Edit(MANIFEST, f'{{"scripts": {{"other": "echo {self.unique()}"}}}}\n')]

    def _new_path(self, ending):
        return f'{self.chance.choice(FOLDERS)}/f{self.unique()}.{ending}'

    def _old_path(self, repo, but=None):
        paths = repo.git('ls-files', *FOLDERS).split()
        return self.chance.choice([path for path in paths if path != but])

    def _text(self, path, hits):
        lines = ['# licence\n'] if self.chance.random() < 0.8 else []
        inside = [self._plain(), *(self._hit(path) for _ in range(hits // 2))]
        lines += [f'# BEGIN {self.unique()}\n', *inside, f'# END {self.unique()}\n']
        lines += [self._plain() for _ in range(4)]
        lines += [self._hit(path) for _ in range(hits - hits // 2)]
        return ''.join(lines)

    def _changed(self, path, text):
        lines = text.splitlines(keepends=True)
        place = self.chance.randrange(len(lines))
        how = self.chance.choice(['add a hit', 'add', 'remove', 'replace'])
        if how in ('remove', 'replace'):
            del lines[place]
        if how == 'add':
            lines.insert(place, self._plain())
        elif how != 'remove':
            lines.insert(place, self._hit(path))
        return ''.join(lines)

    def _plain(self):
        return f'v{self.unique()}={self.unique()}\n'

    def _hit(self, path):
        if path.endswith('.sh'):
            return f'npm install p{self.unique()}\n'
        return f'print({self.unique()})\n'
