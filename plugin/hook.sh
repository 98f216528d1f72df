# The plugin's launcher. `python -m testing.generate` writes plugin/hook.sh from its template.
# shellcheck shell=sh disable=SC2016,SC2154,SC2249,SC2250,SC2312,SC3013
#
#   sh plugin/hook.sh CLIENT EVENT    judge an agent's payload
#   sh plugin/hook.sh install         install this checkout now, or repair its copy
#   sh plugin/hook.sh fdd ARGUMENT... run that copy's fdd command
#
# It runs nothing of the repository that the agent works in.

unset IFS
here=$PWD
client=${1:-install}
event=${2-}
root=$(CDPATH='' cd -P -- "${0%hook.sh}.." && pwd) || exit
case ${XDG_CACHE_HOME-} in
    /* | ?:*) cache=$XDG_CACHE_HOME/fdd-hooks/plugin ;;
    *) cache=$HOME/.cache/fdd-hooks/plugin ;;
esac
cd / || exit # a folder on PATH may be relative
no_python='the plugin needs Python 3.10 or later on PATH. Install that, then start a new session.'

has_copy() {
    [ -x "$python" ] && [ -f "$entry" ]
}

# PATH may lack cat.
read_payload() {
    payload=$(cat 2>/dev/null) ||
        while IFS= read -r line || [ -n "$line" ]; do payload=$payload$line; done
    opening=$payload # a shell is slow to search more
    [ "${#opening}" -lt 4000 ] || opening=$(printf '%.4000s' "$opening")
}

# Sets `member` to a text near the start of the payload, unless that has an escape in it.
read_member() {
    case $opening in *"\"$1\":"*) member=${opening#*\""$1"\":} ;; *) return 1 ;; esac
    member=${member# }
    case $member in \"*\"*) member=${member#\"} ;; *) return 1 ;; esac
    member=${member%%\"*}
    case $member in *\\*) return 1 ;; esac
}

# The path need not exist.
is_under_pits() {
    folder=$1
    until [ -d "$folder" ]; do
        case $folder in ?*/*) folder=${folder%/*} ;; *) return 1 ;; esac
    done
    until [ -d "$folder/.fdd" ] || [ -f "$folder/.git/info/sparse-checkout" ]; do
        [ -d "$folder/.." ] && [ ! "$folder" -ef "$folder/.." ] || return
        folder=$folder/..
    done
}

is_above_pits() {
    set +f
    for folder in "$1"/*/.fdd; do
        [ ! -d "$folder" ] || return 0
    done
    return 1
}

# $1 is the agent's folder. The payload is cut into JSON's texts, then into a shell line's words.
names_path_under_pits() {
    set -f
    for IFS in \"\\ \"\\\' \"\\\'' ;&|()<>='; do
        for word in $opening; do
            case $word in
                /*) ;;
                \~/*) word=$HOME${word#?} ;;
                *?/?*) word=$1/$word ;;
                *) continue ;;
            esac
            is_under_pits "$word" && unset IFS && return
        done
    done
    unset IFS
    return 1
}

# Elsewhere no Python starts. In doubt, it does.
may_meet_pits() {
    personal=${XDG_CONFIG_HOME:-$HOME/.config}/fdd
    if [ -n "${FDD_PROBE-}${FDD_JUDGE_ALL-}" ] || [ -d "$personal/pits" ] || [ -d "$personal/packs" ]; then
        return 0
    fi
    read_member cwd || return 0
    for start in "$member" "${CLAUDE_PROJECT_DIR-}" "${COPILOT_PROJECT_DIR-}" "${CURSOR_PROJECT_DIR-}"; do
        [ -n "$start" ] || continue
        if is_under_pits "$start" || is_above_pits "$start"; then
            return 0
        fi
    done
    names_path_under_pits "$member"
}

start_python() {
    exec "$python" -I -S -X utf8 "$entry" "$folders" "$1"
}

# Prints the reply, unless fdd-hooks fails to run.
ask_copy() {
    if [ -n "$payload" ]; then
        reply=$(printf '%s' "$payload" | start_python "$1")
    else
        reply=$(start_python "$1")
    fi && case $reply in
        '') ;;
        '{'*) printf '%s\n' "$reply" ;;
        *) false ;;
    esac
}

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11 python3.10 py; do
        "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 10))' </dev/null >/dev/null 2>&1 &&
            return
    done
    return 1
}

run_installer() {
    "$python" -I -B -X utf8 "$root/plugin/install.py" "$cache" "$@" </dev/null
}

# What the session's first hook found: a pointer to a copy, the plugin's folder, and any fault.
read_outcome() {
    IFS= read -r python && IFS= read -r entry && IFS= read -r folders &&
        IFS= read -r checked && IFS= read -r fault
}

is_settled() {
    [ "$event" != SessionStart ] && [ -z "${FDD_PROBE-}" ] && [ -r "$outcome" ] &&
        read_outcome <"$outcome" && [ "$checked" = "$root" ] &&
        { [ -z "$python" ] || has_copy; }
}

settle() {
    if ! find_python; then
        python='' fault=$no_python
        return
    fi
    read_outcome <<END && return
$(run_installer "$outcome" "$root" 2>/dev/null && printf '\n.')
END
    python='' fault='the plugin cannot install itself. Install it again in this client.'
}

is_first_notice() {
    [ -z "${FDD_PROBE-}" ] || return 0
    mkdir -p "$cache/sessions" 2>/dev/null
    for mark in "$outcome.told" "${TMPDIR:-/tmp}/fdd-plugin-$session.told"; do
        (set -C && : >"$mark") 2>/dev/null && return
        [ ! -e "$mark" ] || return
    done
    [ "$event" = SessionStart ]
}

tell() {
    if [ "$client" = copilot ]; then # which shows no systemMessage
        printf '{"type":"progress","message":"%s"}\n{"additionalContext":"Tell the user: %s",' "$1" "$1"
    else
        printf '{'
    fi
    printf '"systemMessage":"%s"}\n' "$1"
}

install_now() {
    find_python || {
        printf 'fdd: %s\n' "$no_python" >&2
        exit 1
    }
    run_installer || exit
}

case $client in
    install) install_now && echo 'The plugin is installed.' && exit ;;
    fdd)
        install_now && IFS= read -r python <"$cache/latest" && cd "$here" && shift &&
            exec "$python" -I -X utf8 -m fdd_hooks "$@"
        exit 1
        ;;
esac

read_payload
may_meet_pits || exit 0
session=unknown
read_member session_id && session=${member%%[!A-Za-z0-9_-]*}
outcome=$cache/sessions/$client-$session
if ! is_settled; then
    [ "$event" != SessionEnd ] || exit 0
    settle
fi
if has_copy && ask_copy "user-plugin-$client"; then
    [ -z "$reply" ] || exit 0
    notice="fdd: $fault Until then an earlier version of it judges."
else
    fault=${fault:-"the plugin's copy failed to run. Start a new session, which repairs it."}
    notice="fdd: $fault Until then only a repository's own hook enforces its pits."
fi
if [ -n "$fault" ] && is_first_notice; then
    tell "$notice"
fi
exit 0
