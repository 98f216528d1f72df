# The functions that user-hook.sh and plugin-hook.sh share.
# shellcheck shell=sh disable=SC2154,SC2249,SC2250,SC2312,SC3013

has_copy() {
    [ -x "$python" ] && [ -f "$entry" ]
}

# PATH may lack cat.
read_payload() {
    payload=$(cat 2>/dev/null) ||
        while IFS= read -r line || [ -n "$line" ]; do payload=$payload$line; done
}

# Sets `member` to a text near the start of the payload, unless that has an escape in it.
read_member() {
    member=$payload
    [ "${#member}" -lt 4000 ] || member=$(printf '%.4000s' "$member") # a shell is slow to search more
    case $member in *"\"$1\":"*) member=${member#*\""$1"\":} ;; *) return 1 ;; esac
    member=${member# }
    case $member in \"*\"*) member=${member#\"} ;; *) return 1 ;; esac
    member=${member%%\"*}
    case $member in *\\*) return 1 ;; esac
}

# In this folder, above it, or in a repository directly inside it.
has_pits_around() {
    [ -d "$1" ] || return
    set +f
    for folder in "$1"/*/.fdd; do
        [ ! -d "$folder" ] || return 0
    done
    folder=$1
    until [ -d "$folder/.fdd" ] || [ -f "$folder/.git/info/sparse-checkout" ]; do
        [ -d "$folder/.." ] && [ ! "$folder" -ef "$folder/.." ] || return
        folder=$folder/..
    done
}

# Elsewhere no Python starts. In doubt, it does.
may_meet_pits() {
    personal=${XDG_CONFIG_HOME:-$HOME/.config}/fdd
    if [ -n "${FDD_PROBE-}${FDD_JUDGE_ALL-}" ] || [ -d "$personal/pits" ] || [ -d "$personal/packs" ]; then
        return 0
    fi
    read_member cwd || return 0
    for start in "$member" "${CLAUDE_PROJECT_DIR-}" "${COPILOT_PROJECT_DIR-}" "${CURSOR_PROJECT_DIR-}"; do
        ! has_pits_around "$start" || return 0
    done
    return 1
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
