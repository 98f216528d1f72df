"""A script is denied ahead only for a write that it would make. Each one here is really run."""

import shutil

import pytest

from testing.agent import Agent
from testing.repo import FROZEN

EACH = (
    'import os, sys\nfrom pathlib import Path\n'
    'def change(p):\n    p.write_text("changed")\n'
    'paths = sorted(Path(".").glob("**/*.py"))\n'
)
LOOP = f'{EACH}for p in paths:\n    text = p.read_text()\n    '
NAMED = f'{EACH}p = Path("migrations/1.py")\n'
TRY = f'{LOOP}try:\n        '
LINES = f'import fileinput\n{EACH}for line in fileinput.input(paths, inplace=True):\n    '
NODE = 'const fs = require("fs");\nfor (const p of ["migrations/1.py", "src/a.py"]) {\n'
WRITE = 'fs.writeFileSync(p, "changed")'
SHELL = 'for f in */*.py; do\n'
NAME = '("migrations/1.py",'
PROGRAMS = {'py': 'python', 'js': 'node', 'sh': 'bash', 'pl': 'perl'}

HARMLESS = [
    ('py', f'{NAMED}if "word" in p.read_text(): change(p)'),
    ('py', f'{LOOP}if "word" in text: change(p)'),
    ('py', f'{LOOP}if "word" not in text: continue\n    change(p)'),
    ('py', f'{LOOP}if "migrations" in p.parts: continue\n    change(p)'),
    ('py', f'{LOOP}if p.is_file() and not str(p).startswith("migrations"): change(p)'),
    ('py', f'{LOOP}new = text.replace("word", "x")\n    if new != text: change(p)'),
    ('py', f'{LOOP}"word" in text and change(p)'),
    ('py', f'{LOOP}hit = False\n    if "word" in text: hit = True\n    if hit: change(p)'),
    ('py', f'{LOOP}if p.parent.name == "migrations": pass\n    else: change(p)'),
    ('py', f'{EACH}for p in [p for p in paths if "word" in p.read_text()]: change(p)'),
    ('py', f'{EACH}some = [p for p in paths if p.name != "1.py"]\nfor p in some: change(p)'),
    ('py', f'{EACH}paths.remove(Path("migrations/1.py"))\nfor p in paths: change(p)'),
    (
        'py',
        f'{EACH}def fix(p):\n    if "word" not in p.read_text(): return\n    change(p)\n'
        'for p in paths: fix(p)',
    ),
    ('py', f'{LOOP}if not str(p.resolve()).startswith(os.getcwd() + "/migr"): change(p)'),
    ('py', f'{EACH}if "--write" in sys.argv: change(paths[0])'),
    ('js', f'{NODE}if (fs.readFileSync(p, "utf8").includes("word")) {{ {WRITE} }} }}'),
    ('js', f'{NODE}if (p.startsWith("migrations")) {{ continue; }}\n{WRITE}; }}'),
    ('sh', f'{SHELL}grep -q word "$f" && echo x >> "$f"; done'),
    ('sh', f'{SHELL}if ! grep -q word "$f"; then continue; fi; rm "$f"; done'),
    ('sh', f'{SHELL}[[ $f == migrations/* ]] && continue; rm "$f"; done'),
    ('sh', f'{SHELL}case $f in migrations/*) ;; *) rm "$f";; esac; done'),
    ('sh', 'grep -q word migrations/1.py || exit 0\nrm migrations/1.py'),
    ('sh', "find . -name '*.py' -exec sed -i 's/word/x/g; s|^old\\.name|y|' {} +"),
    ('sh', "perl -pi -e 's/\\bword\\b/x/' */*.py"),
    ('py', f'{LOOP}p.write_text(text.replace("word", "x").replace("old", "y"))'),
    ('py', f'import re\n{LOOP}with open(p, "w") as f: f.write(re.sub("word+", "x", text))'),
    ('pl', 'my $f = "migrations/1.py"; unlink $f if $f =~ /src/;'),
    ('pl', 'for my $i (1) { next if $i; unlink "migrations/1.py"; }'),
    ('py', f'{LOOP}if any(part in str(p) for part in ("migr", "x")): continue\n    change(p)'),
    (
        'py',
        f'{LOOP}for _ in [1]:\n        if "word" in text: break\n    else: continue\n    change(p)',
    ),
    ('js', f'{NODE}if (p.startsWith("src"))\n{WRITE}\n}}'),
    ('py', f'{TRY}text.index("word")\n    except ValueError: continue\n    change(p)'),
    ('py', f'{TRY}text.index("word")\n        change(p)\n    except: pass'),
    ('py', f'{LINES}if "word" in line: line = "x"\n    print(line, end="")'),
    ('py', f'{LINES}if "word" in line: continue\n    sys.stdout.write(line)'),
    ('py', f'{LINES}print(line.replace("word", "x"), end="")'),
]
HARMFUL = [
    ('py', f'{TRY}p.read_text()\n    except OSError: continue\n    change(p)'),
    ('py', f'{TRY}change(p)\n    except Exception: continue'),
    ('py', f'{TRY}text.index("word")\n    except ValueError: print(p)\n    change(p)'),
    ('py', f'{LINES}print(line.replace("text", "x"), end="")'),
    ('py', f'{LINES}print(line.replace("word", "x"))'),
    ('py', f'{LINES.replace("(paths,", NAME)}if "text" not in line: print(line)'),
    ('py', f'{NAMED}if "text" in p.read_text(): change(p)'),
    ('py', f'{NAMED}if "text" not in open(p).read(): sys.exit()\nchange(p)'),
    ('py', f'{LOOP}change(p)'),
    ('py', f'{EACH}change(Path(__file__).resolve().parents[0] / "migrations/1.py")'),
    ('py', f'{LOOP}if "src" in p.parts: continue\n    change(p)'),
    ('py', f'{LOOP}if "word" in text: print(p)\n    change(p)'),
    ('py', f'{LOOP}assert text\n    if not text: sys.exit(1)\n    change(p)'),
    ('py', f'{LOOP}if not p.exists(): continue\n    if p.suffix == ".py": change(p)'),
    ('py', f'{LOOP}if "word" in text: break\nchange(Path("migrations/1.py"))'),
    ('py', f'{EACH}def main():\n    change(paths[0])\nif __name__ == "__main__": main()'),
    ('py', f'{EACH}[change(p) for p in paths if p.name in ("1.py", "2.py")]'),
    ('js', f'{NODE}if (fs.existsSync(p)) {WRITE}; }}'),
    ('js', f'{NODE}if (p.length > 99) {{ console.log(p) }}\n{WRITE}; }}'),
    ('sh', f'{SHELL}[ -f "$f" ] || continue; echo "$f" && rm "$f"; done'),
    ('sh', f'{SHELL}case $f in src/*) continue;; esac; rm "$f"; done'),
    ('sh', f'{SHELL}grep -q word "$f" && break; done; rm migrations/1.py'),
    ('sh', 'grep -q text migrations/1.py || exit 1\nrm migrations/1.py'),
    ('sh', f'log() {{ echo $1; return; }}\n{SHELL}log "$f"; rm "$f"; done'),
    ('sh', "sed -i 's/word/x/;s/texts*/y/' */*.py"),
    ('sh', "sed -i 's/TEXT/x/I' */*.py"),
    ('sh', "sed -i 's/word/x/;1d' */*.py"),
    ('sh', "sed -Ei 's/word|text/x/' */*.py"),
    ('py', f'{LOOP}p.write_text(text.replace("word", "x").replace("text", "y"))'),
    ('py', f'{LOOP}with open(p, "w") as f: f.write(text.replace("word", "x")); f.write("!")'),
    ('py', f'{LOOP}with open(p, "w") as f: f.write(text); print("!", file=f)'),
    ('pl', 'my $f = "migrations/1.py"; unlink $f if -e $f;'),
    ('pl', 'print "now" if @ARGV; unlink "migrations/1.py";'),
    ('py', f'{LOOP}if any(part in str(p) for part in ("venv", "x")): continue\n    change(p)'),
    ('py', f'{LOOP}p.write_text("".join(c for c in text if c != "x"))'),
    ('py', f'{LOOP}new = "a"\n    if "word" in text: new = "b"\n    print(new, file=open(p, "w"))'),
    ('js', f'{NODE}const name = process.env.NAME || "a"\n{WRITE}\n}}'),
    ('js', f'{NODE}if (p.length > 99) console.log(p)\n{WRITE}\n}}'),
    ('sh', f'{SHELL}grep -v word "$f" "$0" > kept && mv kept "$f"; done'),
]


@pytest.fixture
def agent(repo):
    repo.pit('frozen', FROZEN)
    repo.write('migrations/1.py', 'text\n')
    repo.write('src/a.py', 'word\n')
    repo.save()
    repo.git('switch', '-qc', 'topic')
    return Agent(repo)


def scratch_line(repo, ending, script):
    program = PROGRAMS[ending]
    if not shutil.which(program):
        pytest.skip(f'{program} is not installed')
    repo.write('scratch', script)
    return f'{program} scratch' if ending != 'js' else 'node < scratch'


@pytest.mark.parametrize(('ending', 'script'), HARMLESS + HARMFUL)
def test_a_script_is_denied_only_if_it_would_change_the_file(agent, ending, script):
    line = scratch_line(agent.repo, ending, script)
    verdict = agent.shell(line).verdict
    agent.repo.run('sh', '-c', line)
    is_changed = bool(agent.repo.git('status', '-s', 'migrations'))
    assert is_changed == ((ending, script) in HARMFUL)
    assert verdict == ('deny' if is_changed else 'allow')


def test_the_end_of_the_turn_judges_a_write_that_depended_on_a_condition(agent):
    line = scratch_line(agent.repo, 'py', f'{LOOP}if "text" in text: change(p)')
    agent.send('prompt', prompt='Rename it')
    assert agent.shell(line).verdict == 'allow'
    agent.repo.run('sh', '-c', line)
    agent.finish()
    assert 'migrations/1.py' in agent.send('stop').reason


def test_a_typed_loop_is_weighed_and_a_plain_line_is_not(agent):
    assert agent.shell('for f in */*.py; do grep -q word $f && rm $f; done').verdict == 'allow'
    assert agent.shell('grep -q word migrations/1.py && rm migrations/1.py').verdict == 'deny'


def test_a_condition_hides_no_command_and_no_change_to_the_rules(agent):
    agent.repo.rule(kind='command', runs=['git push --force'])
    start = f'{EACH}if os.environ.get("X"): '
    push = scratch_line(agent.repo, 'py', f'{start}os.system("git push -f")')
    assert agent.shell(push).verdict == 'deny'
    removal = scratch_line(agent.repo, 'py', f'{start}os.remove(".fdd/pits/frozen.md")')
    assert agent.shell(removal).verdict == 'ask'
