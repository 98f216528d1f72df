# fdd-hooks launcher, format 5. `fdd generate` writes this file: commit it, and do not edit it.
# shellcheck shell=sh disable=SC1007,SC2016,SC2249,SC2250,SC2310,SC2312,SC3013
#
# It starts the copy of fdd-hooks that the pre-commit config pins, and has .fdd/installer install
# that when the config changes. Failing that, it starts any other copy on this machine.
#
#   sh .fdd/launch.sh fdd ARGUMENT...              run the fdd command
#   sh .fdd/launch.sh install                      install the pinned copy, or repair it
#   sh .fdd/launch.sh CLIENT [EVENT]               judge an agent's payload
#   sh .fdd/launch.sh pre-commit [COMMAND...]      as a git hook: run COMMAND, then pre-commit
#   sh .fdd/launch.sh pre-merge-commit [COMMAND...]
#   sh .fdd/launch.sh commit-msg FILE [COMMAND...] as a git hook: run COMMAND, then check FILE
#
# It may be sourced, with its path as $0. It needs no program but git and Python.

unset IFS payload
case $0 in
    */.fdd/launch.sh) root=${0%launch.sh}.. ;;
    *) root=. ;; # a sparse checkout may lack the folder
esac
repair='sh .fdd/launch.sh install'
repair_anywhere='sh $(git rev-parse --show-cdup).fdd/launch.sh install'
no_python='no copy of fdd-hooks can be installed without Python 3.10 or later. Put that on PATH, or have pre-commit run once'
newline='
'
fault= # what is wrong, and how to fix it
program= # a copy on PATH

# Finding a copy

# Sets `folder` to the one that a worktree's `.git` or `commondir` file names.
follow_link() {
    [ -f "$1" ] && IFS= read -r folder <"$1" || return
    folder=${folder#gitdir: }
    case $folder in /* | ?:*) ;; *) folder=${1%/*}/$folder ;; esac
}

# Git is asked last: it costs a process, and it may refuse the repository.
find_git_dirs() {
    folder=$root/.git
    follow_link "$folder"
    [ -d "$folder" ] || folder=$(git -C "$root" rev-parse --absolute-git-dir 2>/dev/null)
    git_dir=${folder:-/dev/null}
    follow_link "$git_dir/commondir"
    common_dir=${folder:-/dev/null}
}

find_config() {
    for config in .pre-commit-config.yaml .pre-commit-config.yml none; do
        [ ! -f "$root/$config" ] || break
    done
    if [ -f "$root/prek.toml" ] && { [ "$config" = none ] || command -v prek >/dev/null; }; then
        config=prek.toml
    fi
}

# Fails if the config does not mention us.
find_our_id() {
    our_id=
    [ -f "$root/$config" ] || return
    while read -r line || [ -n "$line" ]; do
        line=${line%%#*}
        case $line in
            *id*[!a-z/]fdd-*)
                line=${line##*id*[!a-z/]fdd-}
                our_id=fdd-${line%%[!a-z-]*}
                return 0
                ;;
            *fdd*) our_id=fdd-all ;;
        esac
    done <"$root/$config"
    [ -n "$our_id" ]
}

# The installer's stamp has a fourth line: the config that it read.
read_pointer() {
    python= entry= watched=
    [ -r "$1" ] || return
    { read -r python && read -r entry && read -r folders && read -r watched; } <"$1"
    [ -x "$python" ] && [ -f "$entry" ]
}

# Every run of fdd-hooks leaves a pointer to itself, so it need not be on PATH.
follow_pointer() {
    read_pointer "$common_dir/fdd/pinned" || read_pointer "$common_dir/fdd/product" ||
        read_pointer "${XDG_CONFIG_HOME:-${HOME-}/.config}/fdd/.product"
}

find_any_copy() {
    follow_pointer && return
    program=fdd-hooks
    command -v "$program" >/dev/null && return
    program=fdd # fdd-cli, from npm, has this name too
    case $(fdd --version 2>/dev/null </dev/null) in 'fdd-hooks '*) return ;; esac
    program=
    return 1
}

# Sets `copy` without the installer, if the config's time is still that of the installer's stamp.
# A stamp with no Python says that the config pins nothing.
recall_copy() {
    stamp=$git_dir/fdd/pin/$config
    copy=pinned
    read_pointer "$stamp" || [ -z "$python" ] || return
    if [ -n "$watched" ]; then
        watched=$root/$watched
        [ -f "$watched" ] && [ ! "$watched" -nt "$stamp" ] && [ ! "$watched" -ot "$stamp" ] || return
        [ -z "$python" ] || return 0
    elif [ "$config" != none ] || [ "${1-}" = SessionStart ]; then
        return 1 # a config in another folder is looked for once a session
    fi
    copy=other
    find_any_copy
}

find_python() {
    # A copy on PATH has a Python, and leaves a pointer to it.
    if find_any_copy && [ -n "$program" ]; then
        "$program" intercept </dev/null >/dev/null 2>&1
        follow_pointer
    fi
    for python in python3 python python3.14 python3.13 python3.12 python3.11 python3.10 py "$python"; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' </dev/null >/dev/null 2>&1 &&
            return
    done
    return 1
}

# A runner may have a Python that is not on PATH. A probe has it install, and judges nothing.
probe_runner() {
    [ -z "${PRE_COMMIT-}${FDD_PROBE-}" ] && find_our_id || return
    unset SKIP PREK_SKIP
    export FDD_PROBE=install
    cd "$root" && start_runner "$our_id" --files "$config"
}

run_installer() {
    set -- "$1" "$root" "$git_dir" "$common_dir" "$config"
    if [ -f "$root/.fdd/installer" ]; then
        "$python" -I -X utf8 "$root/.fdd/installer" "$@" </dev/null
    else
        git -C "$root" show :.fdd/installer | "$python" -I -X utf8 - "$@"
    fi
}

# Sets `copy` to pinned, other or none, and `fault`. $1 is the installer's mode.
install_copy() {
    if [ "$1" != once ] && ! find_python; then
        (probe_runner) </dev/null >/dev/null 2>&1
    fi
    said="failed$newline$no_python"
    ! find_python || said=$(run_installer "$1" 2>/dev/null)
    case $said in
        '') fault='.fdd/installer gave no answer. If it is missing or damaged, restore it with git' ;;
        *"$newline"*) fault=${said#*"$newline"} ;;
    esac
    copy=pinned program=
    case $said in /* | ?:*) read_pointer "${said%%"$newline"*}" && return ;; esac
    copy=other
    find_any_copy && return
    copy=none
    : "${fault:=no copy of fdd-hooks was found, and the pre-commit config names no URL to get one from. Put fdd-hooks on PATH}"
}

# Prints $1 without blanks, quotes and byte order marks. It changes IFS, so call it within `$(...)`.
squeeze() {
    set -f
    LC_ALL=C
    IFS=$(printf ' \t\r"\047\357\273\277\377\376')
    # shellcheck disable=SC2086 # splitting drops them
    printf %s $1
}

is_required() {
    [ -r "$root/.fdd/config.yaml" ] || return
    while IFS= read -r line || [ -n "$line" ]; do
        case $line in ' '* | '#'*) continue ;; *required*) ;; *) continue ;; esac
        case $(squeeze "${line%%#*}") in
            required:[Tt][Rr][Uu][Ee] | required:[Yy][Ee][Ss] | required:[Oo][Nn]) return 0 ;;
        esac
    done <"$root/.fdd/config.yaml"
    return 1
}

# Under `required`, no other copy may stand in for the pinned one.
is_refused() {
    [ "$copy" = other ] && [ -n "$fault" ] && is_required
}

# An agent's hook

read_payload() {
    [ -z "${payload+read}" ] || return 0
    payload=
    [ -t 0 ] || payload=$(cat 2>/dev/null) ||
        while IFS= read -r line || [ -n "$line" ]; do payload=$payload$line; done
}

# Prints each text that the payload has under the key $1, at any depth, on a line of its own.
# It changes IFS, so call it within `$(...)`.
member() {
    set -f
    IFS='"'
    last= before_last=
    for word in $payload; do
        case $before_last$last in "$1:" | "$1: ") printf '%s\n' "$word" ;; esac
        before_last=$last last=$word
    done
}

has_member() {
    case $payload in *"\"$1\":\"$2\""* | *"\"$1\": \"$2\""*) ;; *) return 1 ;; esac
}

# The hook before a call leaves a pass if the hook after it will have no work.
# The pass's file gets $1, the name of the event, which tells a failed call from one that ran.
take_pass() {
    for slot in 0 1 2 3 4 5 6 7; do
        slot=$common_dir/fdd/idle/$slot
        [ -s "$slot" ] || continue
        read -r session call file 2>/dev/null <"$slot" || continue
        read_payload
        [ "${#payload}" -lt 1000000 ] || return # a shell is slow to search more
        has_member tool_use_id "$call" || continue
        has_member session_id "$session" || continue
        true 2>/dev/null >"$slot" || return
        [ -z "$file" ] || echo "$1" 2>/dev/null >"$common_dir/fdd/$file"
        return
    done
    return 1
}

# True once a session for each $1. It leaves an empty file, which even a full disk takes.
is_first() {
    session=$(member session_id)
    session=${session%%[!A-Za-z0-9._-]*}
    [ -z "${FDD_PROBE-}" ] || session=
    [ -n "$session" ] || return 0
    for place in "$git_dir/fdd/" "$git_dir/fdd-" "${TMPDIR:-/tmp}/fdd-"; do
        mark=told-$session-$1
        [ ! -e "$git_dir/fdd-$mark" ] && [ ! -e "$place$mark" ] || return
        (set -C && : >"$place$mark") 2>/dev/null && return
        [ ! -e "$place$mark" ] || return # a parallel hook was quicker
    done
    [ "$event" = SessionStart ]
}

start_copy() {
    [ -z "$program" ] || exec "$program" intercept "$client"
    exec "$python" -I -S -X utf8 "$entry" "$folders" "$client"
}

# Sets `reply`, unless the copy fails to run.
ask_copy() {
    if [ -n "${payload-}" ]; then
        reply=$(printf '%s' "$payload" | start_copy)
    else
        reply=$(start_copy)
    fi && case $reply in '' | '{'*) return ;; esac
    reply=
    return 1
}

add_member() {
    case $reply in '{}') reply="{$1}" ;; *) reply="${reply%\}},$1}" ;; esac
}

# Puts $2 first in the reply's text under the key $1.
add_text() {
    key="\"$1\":\""
    case $reply in
        *"$key"*) reply="${reply%%"$key"*}$key$2\\n${reply#*"$key"}" ;;
        *) add_member "$key$2\"" ;;
    esac
}

tell() {
    case $dialect:$reply in
        cursor:*) add_text additional_context "Tell the user: $1" ;;
        copilot:*)
            add_text additionalContext "Tell the user: $1"
            # VS Code would lose a reply that starts with this.
            [ -z "${COPILOT_PROJECT_DIR-}" ] || printf '{"type":"progress","message":"%s"}\n' "$1"
            ;;
        *'"additionalContext"'*) add_text additionalContext "$1" ;;
    esac
    add_text systemMessage "$1"
    case $reply in *'"hookSpecificOutput"'*) return ;; esac
    # At other events, context would send the agent back or spoil the reply.
    case $event in
        SessionStart | UserPromptSubmit | PreToolUse | PostToolUse* | BeforeAgent | AfterTool)
            add_member "\"hookSpecificOutput\":{\"hookEventName\":\"$event\",\"additionalContext\":\"$1\"}"
            ;;
    esac
}

deny() {
    verdict="\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"$1\""
    case $dialect in
        gemini) add_member "\"decision\":\"deny\",\"reason\":\"$1\"" && return ;;
        cursor) add_member "\"permission\":\"deny\",\"user_message\":\"$1\",\"agent_message\":\"$1\"" ;;
        copilot) add_member "$verdict" ;;
    esac
    add_member "\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",$verdict}"
}

is_repair() {
    case $(member tool_name) in [Bb]ash | [Ss]hell | PowerShell | run_shell_command) ;; *) return 1 ;; esac
    case $(member command) in "$repair" | "$repair_anywhere") ;; *) return 1 ;; esac
}

report_fault() {
    read_payload
    : "${reply:="{}"}" "${event:=$(member hook_event_name)}"
    # Cursor and Copilot run Claude Code's config too.
    dialect=$client
    if [ "$client" = claude ]; then
        [ -z "${CURSOR_PROJECT_DIR-}" ] || dialect=cursor
        [ -z "${COPILOT_PROJECT_DIR-}" ] || dialect=copilot
        [ -z "$(member cursor_version)" ] || dialect=cursor
    fi
    cwd=$(member cwd)
    command=$repair
    [ ! -d "$cwd" ] || [ "$cwd" -ef "$root" ] || command=$repair_anywhere
    notice="fdd: $fault, then run \`$command\`."
    if [ "$copy" = other ]; then
        notice="$notice Until then another copy judges, which may not know every pit."
    elif [ "$copy" = none ] && is_required; then
        notice="$notice Until then every other call is denied, since .fdd/config.yaml has required: true."
        case $event in
            [Pp]reToolUse | BeforeTool | beforeMCPExecution | '' | *"$newline"*) is_repair || deny "$notice" ;;
        esac
    elif [ "$copy" = none ]; then
        notice="$notice Until then the rules in .fdd/pits are not enforced."
    fi
    # Another rev, or another cause, is news.
    digest=$(printf %s "$fault" | git hash-object --stdin 2>/dev/null)
    ! is_first "$digest" || tell "$notice"
}

# Always exits 0: clients take some other codes for a denial, which would wedge the agent.
intercept() {
    client=$1 event=${2-} reply=
    if recall_copy "$event"; then
        case $event in PostToolUse*) take_pass "$event" && exit 0 ;; esac
    elif [ "$event" = SessionEnd ] || [ "$event" = sessionEnd ]; then # too short for an install
        copy=other
        find_any_copy || { echo '{}' && exit 0; }
    else
        read_payload
        mode=once
        is_first install && [ -n "$session" ] && mode=retry
        install_copy "$mode"
        ! is_refused || copy=none
    fi
    if [ "$copy" != none ] && ! ask_copy; then
        true 2>/dev/null >"$stamp" # so that the installer checks the copy at the next call
        copy=none
        : "${fault:=fdd-hooks failed to run. Check its Python}"
    fi
    [ -z "$fault" ] || report_fault
    [ -z "$reply" ] || printf '%s\n' "$reply"
    exit 0
}

# The command line and the git hooks

install_aloud() {
    install_copy "$1"
    [ -z "$fault" ] || printf 'fdd: %s, then run `%s`.\n' "$fault" "$repair" >&2
}

# With nothing else to run, an install that has failed is worth another try.
choose_copy() {
    recall_copy SessionStart && return
    mode=once
    find_any_copy || mode=retry
    install_aloud "$mode"
    [ "$copy" != none ]
}

run_module() {
    exec "$python" -I -X utf8 -c 'import os, runpy, sys
sys.path += sys.argv.pop(1).split(os.pathsep)
runpy.run_module(sys.argv.pop(1), run_name="__main__")' "$folders" "$@"
}

run_copy() {
    [ -z "$program" ] || exec "$program" "$@"
    run_module fdd_hooks "$@"
}

run_fdd() {
    choose_copy || exit
    [ "${1-}" != hook ] || ! is_refused || exit 1
    run_copy "$@"
}

# A team's git hook hands itself over as COMMAND, so that it may exit, exec or cd as it likes.
# FDD_HOOKED tells it not to hand itself over again. `fdd doctor` leaves it out.
run_own_hook() {
    [ $# = 0 ] || [ -n "${FDD_PROBE-}" ] || FDD_HOOKED=$PWD "$@" || exit
}

# Called as the hook that pre-commit's own has replaced: that one checks the pits next.
leave_to_successor() {
    [ -z "${PRE_COMMIT_RUNNING_LEGACY-}${PREK_RUNNING_LEGACY-}" ] || exit 0
}

start_runner() {
    set -- run --config "$config" "$@"
    if [ "$config" = prek.toml ]; then
        command -v prek >/dev/null && exec prek "$@"
        echo 'fdd: prek.toml needs prek. Put it on PATH.' >&2
        exit 1
    fi
    # prek stands in where pre-commit is missing, or cannot load a config that was written for prek.
    command -v prek >/dev/null && ! pre-commit validate-config "$config" >/dev/null 2>&1 &&
        exec prek "$@"
    command -v pre-commit >/dev/null && exec pre-commit "$@"
    choose_copy && [ -z "$program" ] && run_module pre_commit "$@"
    echo 'fdd: pre-commit was not found. Install it, or install fdd-hooks and run `fdd init`.' >&2
    exit 1
}

run_hook_id() {
    leave_to_successor
    run_fdd hook "$@"
}

run_pre_commit() {
    stage=$1
    shift
    run_own_hook "$@"
    leave_to_successor
    find_our_id && start_runner --hook-stage "$stage"
    # Our ids are in a config in another folder, or in one that a sparse checkout lacks.
    [ ! -f "$config" ] || (start_runner --hook-stage "$stage") || exit
    run_fdd hook fdd-all
}

check_message() {
    message=$1
    shift
    run_own_hook "$@"
    IFS=', '
    set -f
    id=fdd-commit-message
    for skipped in ${SKIP-} ${PREK_SKIP-}; do
        case ${skipped#*:} in
            fdd-all) exit 0 ;;
            fdd-commit-message) id=fdd-all ;; # which leaves it out, and judges the other kinds
        esac
    done
    unset IFS
    run_hook_id "$id" "$message"
}

find_git_dirs
find_config
case ${1-} in
    install)
        install_aloud repair
        [ -z "$fault" ] || exit 1
        run_copy --version
        ;;
    fdd)
        [ "$*" != 'fdd hook fdd-all' ] || run_hook_id fdd-all
        shift && run_fdd "$@"
        ;;
    pre-commit | pre-merge-commit) run_pre_commit "$@" ;;
    commit-msg) shift && check_message "$@" ;;
    '') run_fdd --help ;;
    *) intercept "$@" ;;
esac
