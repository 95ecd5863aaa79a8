# shellcheck shell=bash
# The program itself knows what may follow. Where nothing fits, bash offers files.
_sadvise() {
  local words
  words=$("$1" complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
  # An option's name is offered once a dash is typed, and its value straight after the '='.
  [[ $2 == -* ]] || words=$(grep -v '^-' <<<"$words")
  [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || set -- "$1" ""
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _sadvise sadvise
