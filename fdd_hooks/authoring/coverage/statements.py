"""What an instruction file holds."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(eq=False)
class Statement:
    file: str
    heading: str
    line: int
    end_line: int
    parts: list[str] = field(default_factory=list)  # its paragraphs and code blocks
    words: str = ''  # of those, as `words.of` gives them

    @property
    def text(self) -> str:
        return '\n'.join(self.parts)

    @property
    def place(self) -> str:
        return f'{self.file}:{self.line}'


@dataclass(frozen=True)
class Import:
    target: str  # as written after the `@`
    line: int
    stands_alone: bool  # then it is surely no mention of a person or a package


@dataclass
class Parsed:
    statements: list[Statement] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
