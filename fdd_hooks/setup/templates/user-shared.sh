# The functions that user-hook.sh and plugin-hook.sh share.
# shellcheck shell=sh disable=SC2154,SC2249,SC2250,SC2312,SC3013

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
