# Passes each command typed in an FDD repository through `fdd guard`.
# `fdd install-hook` rewrites this block, and `fdd install-hook --uninstall` removes it.
__fdd_preexec() {
  emulate -L zsh
  local folder=$PWD verdict=0
  until [[ -d $folder/.fdd ]]; do
    [[ $folder == */* ]] || return 0
    folder=${folder%/*}
  done
  whence -p fdd >/dev/null || return 0
  command fdd guard --person -- "${1:-$3}" </dev/null || verdict=$?
  if (( verdict == 1 )); then
    # Only an interrupt makes zsh drop a command that it has read. The trap is local.
    trap - INT
    kill -INT $$
  fi
  return 0
}
# First in line, so that the other hooks hear only of commands that run.
typeset -ga preexec_functions
preexec_functions=(__fdd_preexec "${(@)preexec_functions:#__fdd_preexec}")
