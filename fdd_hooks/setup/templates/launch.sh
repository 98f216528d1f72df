# fdd-hooks launcher, format 4. `fdd generate` writes this file: commit it, and do not edit it.
# shellcheck shell=sh disable=SC2016,SC2249,SC2250,SC2312,SC3013
#
# It finds this machine's copy of fdd-hooks, which need not be on PATH: every run of the product
# notes where it is in the git directory. The copy that the pre-commit config pins comes first.
#
#   sh .fdd/launch.sh fdd ARGUMENT...              run the fdd command
#   sh .fdd/launch.sh CLIENT [EVENT]               judge an agent's payload
#   sh .fdd/launch.sh pre-commit [COMMAND...]      as a git hook: run COMMAND, then pre-commit
#   sh .fdd/launch.sh pre-merge-commit [COMMAND...]
#   sh .fdd/launch.sh commit-msg FILE [COMMAND...] as a git hook: run COMMAND, then check FILE
#
# An agent's hook sources this file, with its path as $0.

unset IFS
case $0 in
    */.fdd/launch.sh) root=${0%launch.sh}.. ;;
    *) root=. ;; # a sparse checkout may lack the folder
esac
no_copy='no copy of fdd-hooks was found on this machine'
get_one='Run `pre-commit run` once in this repository, or install fdd-hooks and run `fdd init`.'

read_pointer() {
    [ -r "$1" ] &&
        { IFS= read -r python && IFS= read -r entry && IFS= read -r folders; } <"$1" &&
        [ -x "$python" ] && [ -f "$entry" ]
}

# Sets `folder` to the one that a worktree's `.git` or `commondir` file names.
follow_link() {
    [ -f "$1" ] && IFS= read -r folder <"$1" || return
    folder=${folder#gitdir: }
    case $folder in /* | ?:*) ;; *) folder=${1%/*}/$folder ;; esac
}

# Git is asked last: it costs a process, and it may refuse the repository.
follow_pointer() {
    folder=$root/.git
    follow_link "$folder" && follow_link "$folder/commondir"
    if [ ! -f "$folder/fdd/product" ]; then
        folder=$(git -C "$root" rev-parse --git-common-dir 2>/dev/null) || return
        case $folder in /* | ?:*) ;; *) folder=$root/$folder ;; esac
    fi
    read_pointer "$folder/fdd/pinned" || read_pointer "$folder/fdd/product"
}

search_path() {
    program=fdd-hooks
    command -v "$program" >/dev/null && return
    program=fdd # fdd-cli, from npm, has this name too
    case $(fdd --version 2>/dev/null </dev/null) in 'fdd-hooks '*) ;; *) return 1 ;; esac
}

# The hook before a call leaves a pass if the hook after it will have no work. Reads `payload`.
# The stamp gets $1, the name of the event, which tells a failed call from one that ran.
take_pass() {
    for slot in 0 1 2 3 4 5 6 7; do
        slot=$folder/fdd/idle/$slot
        [ -s "$slot" ] || continue
        read -r session call stamp 2>/dev/null <"$slot" || continue
        payload=${payload-$(cat)}
        [ "${#payload}" -lt 1000000 ] || return # a shell is slow to search more
        has_member tool_use_id "$call" || continue
        has_member session_id "$session" || continue
        true 2>/dev/null >"$slot" || return
        [ -z "$stamp" ] || echo "$1" 2>/dev/null >"$folder/fdd/$stamp"
        return
    done
    return 1
}

has_member() {
    case $payload in *"\"$1\":\"$2\""* | *"\"$1\": \"$2\""*) ;; *) return 1 ;; esac
}

run_hook() {
    exec "$python" -I -S -X utf8 "$entry" "$folders" "$1"
}

# Always exits 0: clients take some other codes for a denial, which would wedge the agent.
intercept() {
    fault='fdd-hooks failed to run'
    if follow_pointer; then
        unset payload
        case ${2-} in PostToolUse*) take_pass "$2" && exit 0 ;; esac
        if [ -n "${payload-}" ]; then
            reply=$(printf '%s' "$payload" | run_hook "$1")
        else
            reply=$(run_hook "$1")
        fi
    elif search_path; then
        reply=$("$program" intercept "$1")
    else
        fault=$no_copy
        false
    fi && case $reply in
        '') exit 0 ;;
        '{'*) printf '%s\n' "$reply" && exit 0 ;;
    esac
    [ -t 0 ] || cat >/dev/null 2>&1 # the client may still be writing its payload
    notice="fdd: $fault, so the rules in .fdd/pits are not enforced. $get_one"
    # Cursor and Copilot show no systemMessage, and they run Claude Code's config too.
    case $1:${CURSOR_PROJECT_DIR:+cursor}${COPILOT_PROJECT_DIR:+copilot} in
        cursor:* | claude:cursor) printf '{"additional_context":"Tell the user: %s",' "$notice" ;;
        copilot:*copilot | claude:*copilot)
            printf '{"type":"progress","message":"%s"}\n' "$notice"
            printf '{"additionalContext":"Tell the user: %s",' "$notice"
            ;;
        *) printf '{' ;;
    esac
    printf '"systemMessage":"%s"' "$notice"
    # At other events, context would send the agent back or spoil the reply.
    case ${2-} in
        SessionStart | UserPromptSubmit | PreToolUse | PostToolUse* | BeforeAgent | AfterTool)
            printf ',"hookSpecificOutput":{"hookEventName":"%s","additionalContext":"%s"}' "$2" "$notice"
            ;;
    esac
    printf '}\n'
    exit 0
}

run_module() {
    exec "$python" -I -X utf8 -c 'import os, runpy, sys
sys.path += sys.argv.pop(1).split(os.pathsep)
runpy.run_module(sys.argv.pop(1), run_name="__main__")' "$folders" "$@"
}

run_fdd() {
    follow_pointer && run_module fdd_hooks "$@"
    search_path && exec "$program" "$@"
    printf 'fdd: %s. Install it, then run `fdd init`.\n' "$no_copy" >&2
    exit 1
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

find_config() {
    config=.pre-commit-config.yaml
    [ -f "$config" ] || config=.pre-commit-config.yml
    if [ -f prek.toml ] && { [ ! -f "$config" ] || command -v prek >/dev/null; }; then
        config=prek.toml
    fi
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
    follow_pointer && run_module pre_commit "$@"
    echo 'fdd: pre-commit was not found. Install it, or install fdd-hooks and run `fdd init`.' >&2
    exit 1
}

# A probe judges nothing. Given a file, the runner stashes nothing, so jobs beside ours are safe.
probe_runner() {
    unset SKIP PREK_SKIP
    export FDD_PROBE=install
    start_runner "$1" --files "$config"
}

# Only a runner installs the copy that the config pins.
install_copy() {
    [ -z "${PRE_COMMIT-}${FDD_PROBE-}" ] || return
    find_config
    if follow_pointer; then
        [ -f "$folder/fdd/pinned" ] && [ "$config" -nt "$folder/fdd/pinned" ] || return
    elif search_path; then
        return
    fi
    listed=$(sed -n 's/^[^#]*id[^a-z]*\(fdd-[a-z-]*\).*/\1/p' "$config" 2>/dev/null | head -n 1)
    [ -n "$listed" ] || return
    said=$(probe_runner "$listed" 2>&1)
    case $said in
        *'fdd-probe install'*) follow_pointer && touch -c "$folder/fdd/pinned" ;;
        *) printf '%s\n' "$said" >&2 ;;
    esac
}

run_hook_id() {
    leave_to_successor
    install_copy
    run_fdd hook "$@"
}

run_pre_commit() {
    stage=$1
    shift
    run_own_hook "$@"
    leave_to_successor
    find_config
    grep -qs '^[^#]*fdd' "$config" && start_runner --hook-stage "$stage"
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
    run_hook_id "$id" "$message"
}

case ${1-} in
    fdd)
        [ "$*" != 'fdd hook fdd-all' ] || run_hook_id fdd-all
        shift && run_fdd "$@"
        ;;
    pre-commit | pre-merge-commit) run_pre_commit "$@" ;;
    commit-msg) shift && check_message "$@" ;;
    '') run_fdd --help ;;
    *) intercept "$@" ;;
esac
