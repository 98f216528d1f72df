"""The cmdlets that the reader knows, and how arguments bind to their parameters."""

from __future__ import annotations

from fdd_hooks.shell.interpret.powershell.values import text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fdd_hooks.shell.interpret.powershell.values import Value

    # A parameter's name, its value, or both as in `-Name:value`.
    Argument = tuple[str, Value | None]

_PATHS = 'LiteralPath|LP|PSPath= Filter= Include= Exclude= Force Credential='
_CONTENT = f'Path# Value# {_PATHS} Encoding= NoNewline PassThru AsByteStream Stream='
_LOCATION = 'Path|LiteralPath|LP# PassThru StackName='
_WEB = 'Uri# OutFile= InFile= Method= Headers= Body= ContentType= UseBasicParsing *'
_EXPORT = 'Path|LiteralPath# InputObject= Append NoClobber Force Encoding= Delimiter= *'
_COMMON = (
    'ErrorAction|EA= WarningAction|WA= InformationAction|InfA= ProgressAction= ErrorVariable|EV= '
    'WarningVariable|WV= InformationVariable|IV= OutVariable|OV= PipelineVariable|PV= '
    'OutBuffer|OB= Verbose|VB Debug|DB WhatIf|WI Confirm|CF'
)

# Each with its aliases, its function and its parameters. After a parameter, `=` says that it takes
# a value, and `#` that the value may also be given by position. `*` takes any further arguments.
CMDLETS = {
    'Remove-Item ri rm rmdir del erase rd': ('files.remove', f'Path# {_PATHS} Recurse'),
    'Copy-Item cpi cp copy': ('files.copy', f'Path# Destination# {_PATHS} Recurse PassThru'),
    'Move-Item mi mv move': ('files.move', f'Path# Destination# {_PATHS} PassThru'),
    'Rename-Item rni ren': ('files.rename', 'Path# NewName# LiteralPath|LP= Force PassThru'),
    'New-Item ni': ('files.new', 'Path# Name= ItemType|Type= Value|Target= Force'),
    'mkdir md': ('files.new_folder', 'Path# Name= Force'),
    'Set-Item si': ('files.set_item', f'Path# Value# {_PATHS}'),
    'Set-Content sc': ('files.write', _CONTENT),
    'Add-Content ac': ('files.append', _CONTENT),
    'Clear-Content clc': ('files.clear', f'Path# {_PATHS}'),
    'Out-File': (
        'files.write',
        'FilePath|Path# Encoding# LiteralPath|LP= Append Force NoClobber NoNewline Width= '
        'InputObject=',
    ),
    'Tee-Object tee': (
        'files.tee',
        'FilePath|Path# LiteralPath|LP= Append Variable= Encoding= InputObject=',
    ),
    'Export-Csv epcsv': ('files.export', _EXPORT),
    'Export-Clixml': ('files.export', _EXPORT),
    'Start-Transcript': ('files.export', _EXPORT),
    'Invoke-WebRequest iwr curl wget': ('files.download', _WEB),
    'Invoke-RestMethod irm': ('files.download', _WEB),
    'Expand-Archive': ('files.unzip', 'Path# DestinationPath# LiteralPath= Force PassThru'),
    'Compress-Archive': (
        'files.zip_files',
        'Path# DestinationPath# LiteralPath= CompressionLevel= Update Force',
    ),
    'Get-Content gc cat type': (
        'reads.content',
        f'Path# {_PATHS} Raw TotalCount|First|Head= Tail|Last= Encoding= ReadCount= Delimiter= '
        'Wait AsByteStream',
    ),
    'Import-Csv ipcsv': ('reads.parsed', 'Path|LiteralPath# Delimiter# Header= Encoding='),
    'Format-Hex fhx': ('reads.parsed', 'Path|LiteralPath# Count= Offset='),
    'Select-String sls': (
        'reads.search',
        'Pattern# Path# LiteralPath= Include= Exclude= SimpleMatch CaseSensitive Quiet List Raw '
        'NotMatch AllMatches NoEmphasis Context= Encoding= InputObject=',
    ),
    'Get-ChildItem gci ls dir': (
        'reads.children',
        f'Path# Filter# {_PATHS} Recurse|S Depth= File|AF Directory|AD Hidden Name Attributes=',
    ),
    'Get-Item gi': ('reads.item', f'Path# {_PATHS}'),
    'Resolve-Path rvpa': ('reads.item', 'Path# LiteralPath= Relative'),
    'Convert-Path cvpa': ('reads.item', 'Path# LiteralPath='),
    'Test-Path': ('reads.exists', f'Path# {_PATHS} PathType|Type= *'),
    'Join-Path': ('objects.join_path', 'Path# ChildPath# AdditionalChildPath# Resolve *'),
    'Split-Path': ('objects.split_path', 'Path|LiteralPath# Parent Leaf Resolve'),
    'Get-Location gl pwd': ('objects.location', ''),
    'Get-Command gcm': ('objects.program', 'Name# CommandType= *'),
    'Write-Output write echo': ('objects.echo', 'InputObject# NoEnumerate *'),
    'Out-String': ('objects.as_text', 'InputObject= Stream Width= NoNewline'),
    'Measure-Object measure': ('objects.measure', '*'),
    'Sort-Object sort': ('objects.sort', 'Property# Descending Unique'),
    'Select-Object select': (
        'objects.select',
        'Property# ExpandProperty= First= Last= Skip= SkipLast= Index= Unique',
    ),
    'Where-Object where ?': ('objects.where', 'Property|FilterScript# Value# In *'),
    'ForEach-Object foreach %': (
        'objects.for_each',
        'Process|Parallel|MemberName# Begin= End= InputObject= ThrottleLimit= *',
    ),
    'New-Object': ('objects.new', 'TypeName# ArgumentList|Args# Property= ComObject='),
    'Set-Variable sv set': ('objects.set_variable', 'Name# Value# Scope= Option= Force'),
    'Set-Alias sal New-Alias nal': ('objects.set_alias', 'Name# Value# Scope= Option= Force'),
    'Set-Location sl cd chdir': ('starters.go', _LOCATION),
    'Push-Location pushd': ('starters.push', _LOCATION),
    'Pop-Location popd': ('starters.pop', _LOCATION),
    'Invoke-Expression iex': ('starters.evaluate', 'Command#'),
    'Invoke-Command icm': ('starters.invoke', 'ScriptBlock# ArgumentList|Args= ComputerName= *'),
    'Start-Job sajb Start-ThreadJob': (
        'starters.job',
        'ScriptBlock# ArgumentList|Args= Name= WorkingDirectory= *',
    ),
    'Start-Process saps start': (
        'starters.start',
        'FilePath|Path# ArgumentList|Args# WorkingDirectory= Wait NoNewWindow|NNW PassThru Verb= '
        'WindowStyle= RedirectStandardOutput|RSO= RedirectStandardError|RSE= '
        'RedirectStandardInput= Environment= Credential=',
    ),
    **dict.fromkeys(
        (
            *('Write-Host', 'Write-Warning', 'Write-Error', 'Write-Verbose', 'Write-Debug'),
            *('Write-Information', 'Write-Progress', 'Read-Host', 'Get-Help help', 'Out-Null'),
            *('Out-Host oh', 'Format-Table ft', 'Format-List fl'),
            *('Set-Clipboard scb', 'ConvertTo-Json', 'ConvertFrom-Json', 'Get-FileHash'),
            *('Get-Date', 'Start-Sleep', 'Set-StrictMode'),
        ),
        ('objects.unknown', '*'),
    ),
}
_BY_NAME = {name: names for names in CMDLETS for name in names.lower().split()}


def cmdlet(name: str) -> tuple[str, str, str]:
    """Its full name, its function and its parameters. All are empty if it is not known."""
    names = _BY_NAME.get(name.lower().rpartition('\\')[2] if '-' in name else name.lower())
    return (names.split()[0], *CMDLETS[names]) if names else ('', '', '')


class Bound:
    """The arguments of one call, under each of their parameters' names in lower case."""

    def __init__(self, arguments: list[Argument], signature: str) -> None:
        self.values: dict[str, Value] = {}
        self.extra: list[Value] = []
        self.unknown: list[str] = []  # names that fit no parameter, or several
        self.words: list[str] = []  # with the names in full
        own = [each for each in dict.fromkeys(signature.split()) if each != '*']
        positional = []
        waiting = _without_dashes(arguments)[::-1]
        while waiting:
            name, value = waiting.pop()
            parameter = name and (_named(name, own) or _named(name, _COMMON.split()))
            if value is None and parameter.endswith(('=', '#')) and waiting:
                _, value = waiting.pop()
            if name:
                self.words.append('-' + (parameter.rstrip('=#').partition('|')[0] or name))
            if value is not None:
                self.words += [text_of([item]) for item in value]
            if parameter:
                self._bind(parameter, [True] if value is None else value)
            elif name:
                self.unknown.append(name)
            else:
                positional.append(value or [])
        for parameter in own:
            if parameter.endswith('#') and positional and not self._is_taken(parameter):
                self._bind(parameter, positional.pop(0))
        self.extra = positional

    def _is_taken(self, parameter: str) -> bool:
        name = _spellings(parameter)[0]
        return name in self.values or (
            name in ('path', 'filepath') and 'literalpath' in self.values
        )

    def _bind(self, parameter: str, value: Value) -> None:
        self.values |= dict.fromkeys(_spellings(parameter), value)


def _without_dashes(arguments: list[Argument]) -> list[Argument]:
    """`--` ends the parameters, so a later `-x` is a value."""
    if ('', ['--']) not in arguments:
        return arguments
    end = arguments.index(('', ['--']))
    plain = arguments[:end]
    for name, value in arguments[end + 1 :]:
        plain.append(('', [f'-{name}'] if value is None else value))
    return plain


def _spellings(parameter: str) -> list[str]:
    return parameter.rstrip('=#').lower().split('|')


def _named(name: str, parameters: list[str]) -> str:
    """The one parameter that a name spells or starts."""
    name = name.lower()
    fits = [each for each in parameters if name in _spellings(each)][:1]
    fits = fits or [p for p in parameters if any(s.startswith(name) for s in _spellings(p))]
    return fits[0] if len({_spellings(each)[0] for each in fits}) == 1 else ''
