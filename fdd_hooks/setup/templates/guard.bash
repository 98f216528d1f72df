# Passes each command typed in an FDD repository through `fdd guard`.
# `fdd install-hook` rewrites this block, and `fdd install-hook --uninstall` removes it.

# Whether bash will ask for another line before it runs this text.
__fdd_is_unfinished() {
  case $(LC_ALL=C "$BASH" -O extglob -n 2>&1 <<<"$1") in
    *'unexpected end of file'* | *'unexpected EOF'* | *'by end-of-file'*) return 0 ;;
  esac
  [[ $1 == *\\ ]] && ! "$BASH" -O extglob -n 2>/dev/null <<<"$1"$'\nif :; then :; fi'
}

# $1 is 1 if the line continues earlier ones. A blocked line gives 1, or 2 if it continues.
__fdd_allows() {
  set +eux
  local folder=$PWD text='' expanded index
  until [[ -d $folder/.fdd ]]; do
    [[ $folder == */* ]] || return 0
    folder=${folder%/*}
  done
  type -P fdd >/dev/null || return 0
  for ((index = __fdd_first; $1 && index <= __fdd_last; index++)); do
    text+=${__fdd_lines[index]}$'\n'
  done
  text+=$READLINE_LINE
  [[ $text == *[![:space:]]* ]] || return 0
  # Of several lines pasted at once, the first may run while the last is still open.
  [[ $READLINE_LINE != *$'\n'* ]] && __fdd_is_unfinished "$text" && return 0
  if [[ $- == *H* && $text == *[\!^]* ]]; then
    # `history -p` drops the newest entry, unless `history -s` came last. This one adds none.
    HISTIGNORE='*'
    history -s none
    expanded=$(history -p -- "$text" 2>/dev/null) && text=$expanded
  fi
  command fdd guard --person -- "$text" </dev/null
  (($? != 1)) || return $((1 + $1))
}

__fdd_discard() {
  if (($1 == 1)); then
    [[ -o history ]] && history -s -- "$READLINE_LINE"
  elif [[ -z $(trap -p INT) ]] && ((__fdd_bash >= 501)); then
    kill -INT $$ # bash holds the earlier lines, and only an interrupt makes it drop them
  else
    echo 'fdd: change this line, or press Ctrl-C to drop the command.' >&2
    __fdd_rebind -x '"\e[7102~": __fdd_rebind "\"\\e[7102~\": accept-line"' # skips one Enter
    return 0
  fi
  READLINE_LINE='' READLINE_POINT=0
}

__fdd_rebind() {
  local keymap
  for keymap in emacs vi-insert vi-command; do
    bind -m "$keymap" "$@"
  done
}

__fdd_install() {
  local keymap bound key
  __fdd_lines=() __fdd_first=0 __fdd_last=0 __fdd_follows=0 __fdd_asked_at=-9 __fdd_status=0
  # Any plain command would set off the DEBUG trap, which other tools' preexec hooks take for
  # the typed command. So the check is a subshell, and the notes are kept by expansions.
  # A line continues the one before if PS2 asked for it. Ctrl-C in between moves LINENO or $?.
  local follows='LINENO >= __fdd_asked_at && LINENO <= __fdd_asked_at + 1'
  local asked='${__fdd_lines[__fdd_first = __fdd_follows && __fdd_status == $? ? __fdd_first'
  asked+=' : __fdd_last, __fdd_status = $?, __fdd_asked_at = LINENO, 0]-}'
  shopt -q promptvars && [[ ${PS2-} != *"$asked"* ]] && PS2=$asked${PS2-}
  local check='(__fdd_allows "$(('$follows' && __fdd_status == $?))")'
  local index="__fdd_follows = $follows, __fdd_asked_at = -9, ++__fdd_last"
  local keep='{ __fdd_kept() { :; }; } <<<"$(('$index'))${__fdd_lines[__fdd_last]:=$READLINE_LINE}"'
  __fdd_rebind -x '"\e[7101~": '"$check && $keep"' || __fdd_discard "$?" "$_"'
  __fdd_rebind '"\e[7102~": accept-line'
  __fdd_rebind '"\e[7103~": operate-and-get-next'
  for keymap in emacs vi-insert vi-command; do
    bound=$(bind -m "$keymap" -p)
    for key in '"\C-m"' '"\C-j"'; do
      [[ $bound == *$'\n'"$key: accept-line"* ]] && bind -m "$keymap" "$key"': "\e[7101~\e[7102~"'
    done
    [[ $bound == *$'\n"\\C-o": operate-and'* ]] && bind -m "$keymap" '"\C-o": "\e[7101~\e[7103~"'
  done
  return 0
}

if [[ $- == *i* ]]; then
  __fdd_bash=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
  if ((__fdd_bash < 404)); then
    echo 'fdd: typed commands are not guarded, as that needs bash 4.4 or zsh.' >&2
  elif [[ -o emacs || -o vi ]]; then
    __fdd_install
  fi
fi
