# fdd-hooks user-level launcher, format 2. `fdd generate --user` writes this file: do not edit it.
# shellcheck shell=sh disable=SC2154,SC2249,SC2250,SC2312,SC3013
#
# An agent's user-level hook starts it outside the repository. It follows the pointer to this
# machine's copy of fdd-hooks, and runs nothing of a repository. Unless it exits 0, the hook lets
# the step go ahead and tells the person.

unset IFS
# A client that is started from the desktop may lack the variables of the person's shell.
case $0 in
    /* | ?:*) XDG_CONFIG_HOME=${0%/fdd/*} ;;
    *) XDG_CONFIG_HOME=$PWD/${0%/fdd/*} ;;
esac
export XDG_CONFIG_HOME

# user-shared.sh goes here.

payload=
level=$1
if [ -f "${0%/*}/.team-${1#user-}" ]; then
    level=user-team-${1#user-}
    read_payload
    may_meet_pits || exit 0
fi
pointer=${0%/*}/.product
[ -r "$pointer" ] &&
    { IFS= read -r python && IFS= read -r entry && IFS= read -r folders; } <"$pointer" &&
    has_copy && ask_copy "$level" && exit 0
[ -t 0 ] || cat >/dev/null 2>&1 # the client may still be writing its payload
exit 1
